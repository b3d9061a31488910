// Package lrbert is logistic regression on frozen BERT embeddings, the model behind four of the
// five runs of Säuberli, Cho and Stahlhut (eRisk 2022).
//
// A text's features are the mean over its tokens of the sum of the last four layers, or else what
// a sentence-transformers model was trained to give. The encoder learns nothing, so embeddings outlast
// the run: a second seed, split or penalty costs only the fit.
package lrbert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"earlymark/harness/logreg"
	"earlymark/harness/sdk"
	"earlymark/plugins/internal/modelfile"
	"earlymark/plugins/internal/pretrained"
	"earlymark/plugins/internal/sentence"
)

// version changes whenever this package changes a score.
const version = "2"

const paperModel = "google-bert/bert-base-uncased"

// Plugin is the lr-bert plugin.
type Plugin struct{}

type options struct {
	pretrained.Options
	// C weakens the penalty.
	C       float64 `json:"c"`
	Pooling string  `json:"pooling"`
}

func decode(config sdk.Config) (options, error) {
	o := options{Options: pretrained.Defaults(paperModel, 512), C: 1, Pooling: auto}
	if err := config.Options.Decode(&o); err != nil {
		return o, err
	}
	if o.Pooling != auto && o.Pooling != lastFour {
		return o, fmt.Errorf(`option "pooling" takes %q or %q, not %q`, auto, lastFour, o.Pooling)
	}
	return o, cmp.Or(o.Check(), logreg.CheckC(o.C))
}

// A head is the trained part, and says which encoder it belongs on.
type head struct {
	Encoder       string `json:"encoder"`
	WeightsSHA256 string `json:"encoder_sha256"`
	// Recipe is missing in format 1, where it was always the plain one.
	Recipe sentence.Recipe `json:"recipe"`
	logreg.Model
}

var headFile = modelfile.File[head]{Name: "lr-bert.json", Format: 2}

// Describe implements [sdk.Plugin].
func (Plugin) Describe(config sdk.Config) (sdk.Description, error) {
	o, err := decode(config)
	if err != nil {
		return sdk.Description{}, err
	}
	model, files, err := o.Inspect()
	if model != nil && !config.Trained {
		files = append(files, o.recipeFiles(model.Dir)...)
	}
	logits := []float64{-5, -4, -3, -2, -1, 0, 1, 2, 3, 4}
	return sdk.Description{
		Name: "lr-bert", Version: version + "." + pretrained.Version, Options: o,
		Trains: true, TrainingOptions: []string{"c", "pooling"}, Files: files, Independent: true, IgnoresSeed: true,
		// The paper's schedule for ERDE5, and its grid.
		Schedule: sdk.Schedule{Kind: "exponential", Values: map[string]float64{"min": -3, "max": 3, "c": 8}},
		Grid:     map[string][]float64{"min": logits, "max": logits, "c": {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 30, 40, 50}},
	}, err
}

// Prepare implements [sdk.Preparer].
func (Plugin) Prepare(ctx context.Context, config sdk.Config, progress sdk.Progress) error {
	o, err := decode(config)
	if err != nil {
		return err
	}
	if err := o.Prepare(ctx, progress, o.Model); err != nil || config.Trained {
		return err
	}
	return o.fetchRecipe(ctx, progress)
}

// Train implements [sdk.Trainer].
func (Plugin) Train(ctx context.Context, t sdk.Training) error {
	o, err := decode(t.Config)
	if err != nil {
		return err
	}
	recipe, err := o.recipe()
	if err != nil {
		return err
	}
	e, err := o.openEmbedder(t.Setup, recipe)
	if err != nil {
		return err
	}
	defer e.close() //nolint:errcheck // Only the cache is left to close, and losing that costs only time.
	samples := e.inputs.Samples(t.Subjects)
	vectors, err := e.cache.Vectors(ctx, len(samples), func(i int) []int32 { return samples[i].Tokens() }, t.Progress)
	if err := errors.Join(err, e.stop()); err != nil {
		return err
	}
	problem := logreg.Problem{Rows: logreg.Dense(vectors), Classes: t.Classes, C: e.C, Threads: t.Threads, Progress: t.Progress}
	for _, sample := range samples {
		problem.Labels = append(problem.Labels, sample.Label)
	}
	debug.FreeOSMemory() // The fit wants the room for the vectors, which it maps from the cache.
	model, err := problem.Fit(ctx)
	if err != nil {
		return err
	}
	return headFile.Write(t.ModelDir, head{e.Model, e.digest, recipe, model})
}

// Load implements [sdk.Plugin].
func (Plugin) Load(_ context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	o, err := decode(setup.Config)
	if err != nil {
		return nil, err
	}
	h, err := headFile.Read(setup.ModelDir, func(h head) bool { return h.Recipe == sentence.Recipe{} || h.Recipe.Check() == nil })
	if err != nil {
		return nil, err
	}
	e, err := o.openEmbedder(setup, cmp.Or(h.Recipe, sentence.Plain))
	if err != nil {
		return nil, err
	}
	if !e.hasWeights(h.WeightsSHA256) {
		err = fmt.Errorf("the model was trained on %s with SHA-256 %.12s, but %s has %.12s; name that encoder, or train again",
			h.Encoder, h.WeightsSHA256, e.Model, e.digest)
	} else if !h.Fits(e.model.Width, setup.Classes) {
		err = headFile.Damaged(setup.ModelDir)
	}
	if err != nil {
		return nil, errors.Join(err, e.close())
	}
	return sdk.ScorerFunc(func(ctx context.Context, round sdk.Round) (answer sdk.Answer, err error) {
		inputs := e.inputs.Next(round.Posts)
		if round.CatchUp {
			return answer, nil
		}
		vectors, err := e.cache.Vectors(ctx, len(inputs), func(i int) []int32 { return inputs[i] }, nil)
		for i := range vectors {
			answer.Scores = append(answer.Scores, logreg.Scores(setup.Width(), h.Logits(logreg.Dense(vectors), i))...)
		}
		return answer, err
	}), nil
}
