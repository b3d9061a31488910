package host_test

import (
	"context"
	"fmt"
	"testing"

	"earlymark/harness/host"
	"earlymark/harness/sdk"
)

// stopper reports the subjects that it is given.
type stopper struct{ trivial }

func (stopper) Describe(config sdk.Config) (sdk.Description, error) {
	share, _ := config.Options["share"].(float64)
	return sdk.Description{Name: "stopper", Options: config.Options, Trains: true, ValidationShare: share}, nil
}

func (stopper) Train(_ context.Context, t sdk.Training) error {
	last := t.Validation[len(t.Validation)-1]
	t.Progress(0, 0, fmt.Sprint(len(t.Subjects), len(t.Validation), last.Label, last.Posts[0].Subject, last.Posts[0].Text))
	return nil
}

func TestValidationSubjectsComeApart(t *testing.T) {
	launch := rogue(t)
	launch.Args[1], launch.Phase = "stopper", host.Training
	p, note := start(t, launch), ""
	d, err := p.Describe(t.Context(), sdk.Config{Options: sdk.Options{"share": 0.25}})
	must(t, err)
	must(t, p.Train(t.Context(), sdk.Training{
		Setup: early(nil), Subjects: make([]sdk.Subject, 3), Validation: []sdk.Subject{{Label: 1, Posts: []sdk.Post{{Text: "x"}}}},
		Progress: func(_, _ int64, text string) { note = text },
	}))
	if d.ValidationShare != 0.25 || note != "3 1 1 3x" {
		t.Errorf("the share is %v, and the plugin saw %q", d.ValidationShare, note)
	}
	_, err = p.Describe(t.Context(), sdk.Config{Options: sdk.Options{"share": 10}})
	wantError(t, err, "validation share", "below 1")
}

func TestAnObjectNeedsItsCaller(t *testing.T) {
	_, err := host.Start(t.Context(), host.Launch{Args: []string{"object:0", "Mine"}})
	wantError(t, err, "earlymark.run")
}
