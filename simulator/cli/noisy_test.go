package cli

import (
	"context"
	"math/rand/v2"

	"earlymark/harness/sdk"
)

// noisy is a plugin that never gives the same scores twice.
type noisy struct{}

func init() { programs["noisy"] = func() { sdk.Serve(noisy{}) } }

func (noisy) Describe(sdk.Config) (sdk.Description, error) {
	return sdk.Description{Name: "noisy", Version: "1", Schedule: sdk.Schedule{Kind: "constant", Values: map[string]float64{"threshold": 0.5}}}, nil
}

func (noisy) Load(context.Context, sdk.Setup) (sdk.Scorer, error) {
	return sdk.ScorerFunc(func(_ context.Context, round sdk.Round) (answer sdk.Answer, _ error) {
		for range round.Posts {
			answer.Scores = append(answer.Scores, rand.Float64())
		}
		return answer, nil
	}), nil
}
