package host

import (
	"context"
	"os"
	"testing"

	"earlymark/harness/sdk"
)

type length struct{}

func (length) Describe(sdk.Config) (sdk.Description, error) { return sdk.Description{Name: "l"}, nil }
func (length) Load(context.Context, sdk.Setup) (sdk.Scorer, error) {
	return sdk.ScorerFunc(func(_ context.Context, r sdk.Round) (a sdk.Answer, _ error) {
		for _, p := range r.Posts {
			a.Scores = append(a.Scores, float64(len(p.Text)))
		}
		return a, nil
	}), nil
}

func TestMain(m *testing.M) {
	Init()
	if len(os.Args) == 2 && os.Args[1] == "plugin" {
		sdk.Serve(length{})
		return
	}
	m.Run()
}

func TestRound(t *testing.T) {
	p, err := Start(t.Context(), Launch{Args: []string{os.Args[0], "plugin"}})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if err := p.Load(t.Context(), sdk.Setup{}); err != nil {
		t.Fatal(err)
	}
	a, err := p.Score(t.Context(), sdk.Round{Number: 1, Posts: []sdk.Post{{Text: "abc"}}})
	if err != nil || a.Scores[0] != 3 {
		t.Fatal(a, err)
	}
	t.Log(p.Close())
}
