// Package baseline holds the systems that any other should beat.
//
// Five are trivial, and show what a measure gives for nothing. The others count words or
// characters, and are meant to be hard to beat: systems of their kind have won eRisk. None needs a download.
package baseline

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"earlymark/harness/logreg"
	"earlymark/harness/sdk"
	"earlymark/plugins/internal/socialtext"
)

// Plugin is the baseline plugin.
type Plugin struct{}

type options struct {
	Model string `json:"model"`
	// Words are those that keywords counts.
	Words []string `json:"words"`
	// C weakens a regression's penalty.
	C float64 `json:"c"`
	socialtext.Options
}

// A model is one value of the option "model".
type model struct {
	// version changes whenever a score does.
	version  string
	classify bool    // it can score each class too
	c        float64 // the default of the option, or 0 for the usual one
	schedule sdk.Schedule
	grid     map[string][]float64
	check    func(options) error                                // may be nil
	train    func(context.Context, options, sdk.Training) error // may be nil
	load     func(options, sdk.Setup) (scoreFunc, error)
}

// A scoreFunc takes in a post, and appends its score, or one for each class.
type scoreFunc func(scores []float64, round int, post sdk.Post) []float64

var models = map[string]model{
	"never":      fixed(0),
	"always":     fixed(1),
	"random":     random,
	"majority":   majority,
	"keywords":   keywords,
	"bow":        bow,
	"post-words": postWords,
	"post-chars": postChars,
}

func constant(threshold float64) sdk.Schedule {
	return sdk.Schedule{Kind: "constant", Values: map[string]float64{"threshold": threshold}}
}

func choose(config sdk.Config) (model, options, error) {
	o := options{Model: "bow", Words: []string{}, C: 2}
	if err := config.Options.Decode(&o); err != nil {
		return model{}, o, err
	}
	o.Model = strings.ToLower(o.Model)
	m, ok := models[o.Model]
	if m.c > 0 && config.Options["c"] == nil {
		o.C = m.c
	}
	switch {
	case !ok:
		names := strings.Join(slices.Sorted(maps.Keys(models)), ", ")
		return m, o, fmt.Errorf(`option "model" is %q; choose one of: %s`, o.Model, names)
	case config.Task.ScorePerClass() && !m.classify:
		return m, o, fmt.Errorf("model %q only does early detection; to classify, choose bow, majority or random", o.Model)
	case len(o.Words) > 0 && config.Options["model"] == nil:
		return m, o, fmt.Errorf(`option "words" means nothing to %s; add model = "keywords"`, o.Model)
	case m.check != nil:
		return m, o, m.check(o)
	}
	return m, o, logreg.CheckC(o.C)
}

// Describe implements [sdk.Plugin].
func (Plugin) Describe(config sdk.Config) (sdk.Description, error) {
	m, o, err := choose(config)
	return sdk.Description{
		Name: "baseline", Version: o.Model + "." + m.version, Options: o,
		Trains: m.train != nil, TrainingOptions: []string{"model", "c"},
		Schedule: m.schedule, Grid: m.grid, Independent: true, IgnoresSeed: o.Model != "random",
	}, err
}

// Train implements [sdk.Trainer].
func (Plugin) Train(ctx context.Context, t sdk.Training) error {
	m, o, err := choose(t.Config)
	if err != nil || m.train == nil {
		return err
	}
	return m.train(ctx, o, t)
}

// Load implements [sdk.Plugin].
func (Plugin) Load(_ context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	m, o, err := choose(setup.Config)
	if err != nil {
		return nil, err
	}
	score, err := m.load(o, setup)
	if err != nil {
		return nil, err
	}
	return sdk.ScorerFunc(func(_ context.Context, round sdk.Round) (sdk.Answer, error) {
		scores := make([]float64, 0, len(round.Posts))
		for _, post := range round.Posts {
			scores = score(scores, round.Number, post)
		}
		return sdk.Answer{Scores: scores}, nil
	}), nil
}
