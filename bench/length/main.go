// Length is the least that an outside Go plugin can be: it scores a post by its length.
package main

import (
	"context"

	"earlymark/harness/sdk"
)

type plugin struct{}

func (plugin) Describe(sdk.Config) (sdk.Description, error) {
	schedule := sdk.Schedule{Kind: "constant", Values: map[string]float64{"threshold": 1000}}
	return sdk.Description{Name: "length", Version: "1", Schedule: schedule, Independent: true}, nil
}

func (plugin) Load(context.Context, sdk.Setup) (sdk.Scorer, error) {
	return sdk.ScorerFunc(func(_ context.Context, round sdk.Round) (answer sdk.Answer, _ error) {
		for _, post := range round.Posts {
			answer.Scores = append(answer.Scores, float64(len(post.Text)))
		}
		return answer, nil
	}), nil
}

func main() { sdk.Serve(plugin{}) }
