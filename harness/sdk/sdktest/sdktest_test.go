package sdktest

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"earlymark/harness/sdk"
)

// counter scores the length of each history so far. flaw may spoil a score.
type counter struct {
	change func(*sdk.Description)
	flaw   func(setup sdk.Setup, round sdk.Round, post sdk.Post) float64
	skips  bool // catch-up rounds, posts and all
	model  func() byte
}

func (c counter) Describe(sdk.Config) (sdk.Description, error) {
	d := sdk.Description{
		Name: "counter", Independent: true, Trains: c.model != nil,
		Schedule: sdk.Schedule{Kind: "constant", Values: map[string]float64{"threshold": 1}},
	}
	if c.change != nil {
		c.change(&d)
	}
	return d, nil
}

func (c counter) Train(_ context.Context, t sdk.Training) error {
	return os.WriteFile(filepath.Join(t.ModelDir, "bias"), []byte{c.model()}, 0o666)
}

func (c counter) Load(_ context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	bias, _ := os.ReadFile(filepath.Join(setup.ModelDir, "bias"))
	lengths := map[int]int{}
	return sdk.ScorerFunc(func(_ context.Context, round sdk.Round) (answer sdk.Answer, _ error) {
		if round.CatchUp && c.skips {
			return answer, nil
		}
		for _, post := range round.Posts {
			lengths[post.Subject] += len(post.Text)
			score := float64(lengths[post.Subject] + int(append(bias, 0)[0]))
			if c.flaw != nil {
				score += c.flaw(setup, round, post)
			}
			answer.Scores = append(answer.Scores, slices.Repeat([]float64{score}, setup.Width())...)
		}
		return answer, nil
	}), nil
}

func TestSoundPluginPasses(t *testing.T) {
	for _, task := range []sdk.Task{sdk.Early, sdk.Classify} {
		Run(t, counter{model: func() byte { return 3 }}, sdk.Config{Task: task})
	}
}

func TestEachFlawFailsItsOwnCheck(t *testing.T) {
	panicIf := func(bad func(sdk.Post) bool) counter {
		return counter{flaw: func(_ sdk.Setup, _ sdk.Round, p sdk.Post) float64 {
			if bad(p) {
				panic(errors.ErrUnsupported)
			}
			return 0
		}}
	}
	trainings := byte(0)
	for name, c := range map[string]struct {
		plugin counter
		fails  []string
	}{
		"no name":       {counter{change: func(d *sdk.Description) { d.Name = "" }}, []string{"description"}},
		"no threshold":  {counter{change: func(d *sdk.Description) { d.Schedule.Values = nil }}, []string{"schedule"}},
		"foreign grid":  {counter{change: func(d *sdk.Description) { d.Grid = map[string][]float64{"c": {1}} }}, []string{"schedule"}},
		"no own alerts": {counter{change: func(d *sdk.Description) { d.Schedule = sdk.Schedule{Kind: "plugin"} }}, []string{"replay"}},
		"divides by length": {
			counter{flaw: func(_ sdk.Setup, _ sdk.Round, p sdk.Post) float64 { return 1 / float64(len(p.Text)) }},
			[]string{"empty posts"},
		},
		"small buffer": {panicIf(func(p sdk.Post) bool { return len(p.Text) > 4<<20 }), []string{"huge posts"}},
		"cuts a character": {
			panicIf(func(p sdk.Post) bool { return !utf8.ValidString(p.Text[:min(len(p.Text), 512)]) }),
			[]string{"non-ASCII posts"},
		},
		"expects a reply": {panicIf(func(p sdk.Post) bool { return len(p.Context) == 1 }), []string{"threads and dates"}},
		"unseeded": {
			counter{flaw: func(sdk.Setup, sdk.Round, sdk.Post) float64 { return rand.Float64() }},
			[]string{"determinism", "catch-up", "independence"},
		},
		"counts threads": {
			counter{flaw: func(s sdk.Setup, _ sdk.Round, _ sdk.Post) float64 { return float64(s.Threads) }},
			[]string{"determinism"},
		},
		"unseeded training": {counter{model: func() byte { trainings++; return trainings }}, []string{"determinism"}},
		"ignores catch-up":  {counter{skips: true}, []string{"catch-up"}},
		"compares subjects": {
			counter{flaw: func(_ sdk.Setup, r sdk.Round, _ sdk.Post) float64 { return float64(len(r.Posts)) }},
			[]string{"independence"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var failed []string
			for result := range Check(t.Context(), c.plugin, sdk.Config{}, t.TempDir()) {
				if result.Err != nil && result.Remedy != "" {
					failed = append(failed, result.Check)
				}
			}
			if !slices.Equal(failed, c.fails) {
				t.Errorf("failed %q, want %q", failed, c.fails)
			}
		})
	}
}
