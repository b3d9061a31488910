// Package lrbert is logistic regression on frozen BERT embeddings, the model behind four of the
// five runs of Säuberli, Cho and Stahlhut (eRisk 2022).
//
// A text's features are the mean over its tokens of the sum of the last four layers. The encoder
// learns nothing, so embeddings outlast the run: a second seed, split or penalty costs only the fit.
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
)

// version changes whenever this package changes a score.
const version = "1"

// Plugin is the lr-bert plugin.
type Plugin struct{}

type options struct {
	pretrained.Options
	// C weakens the penalty.
	C float64 `json:"c"`
}

func decode(config sdk.Config) (options, error) {
	o := options{Options: pretrained.Defaults("google-bert/bert-base-uncased", 512), C: 1}
	if err := config.Options.Decode(&o); err != nil {
		return o, err
	}
	return o, cmp.Or(o.Check(), logreg.CheckC(o.C))
}

// A head is the trained part, and says which encoder it belongs on.
type head struct {
	Encoder       string `json:"encoder"`
	WeightsSHA256 string `json:"encoder_sha256"`
	logreg.Model
}

var headFile = modelfile.File[head]{Name: "lr-bert.json", Format: 1}

// Describe implements [sdk.Plugin].
func (Plugin) Describe(config sdk.Config) (sdk.Description, error) {
	o, err := decode(config)
	if err != nil {
		return sdk.Description{}, err
	}
	_, files, err := o.Inspect()
	logits := []float64{-5, -4, -3, -2, -1, 0, 1, 2, 3, 4}
	return sdk.Description{
		Name: "lr-bert", Version: version + "." + pretrained.Version, Options: o,
		Trains: true, TrainingOptions: []string{"c"}, Files: files, Independent: true, IgnoresSeed: true,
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
	return o.Prepare(ctx, progress, o.Model)
}

// Train implements [sdk.Trainer].
func (Plugin) Train(ctx context.Context, t sdk.Training) error {
	// The heap is nearly all vectors, gigabytes of them, and must not be left to double.
	defer debug.SetGCPercent(debug.SetGCPercent(20))

	e, err := openEmbedder(t.Setup)
	if err != nil {
		return err
	}
	samples := e.inputs.Samples(t.Subjects)
	vectors, err := e.cache.Vectors(ctx, len(samples), func(i int) []int32 { return samples[i].Tokens() }, t.Progress)
	if err := errors.Join(err, e.close()); err != nil {
		return err
	}
	problem := logreg.Problem{Rows: logreg.Dense(vectors), Classes: t.Classes, C: e.C, Threads: t.Threads, Progress: t.Progress}
	for _, sample := range samples {
		problem.Labels = append(problem.Labels, sample.Label)
	}
	model, err := problem.Fit(ctx)
	if err != nil {
		return err
	}
	return headFile.Write(t.ModelDir, head{e.Model, e.digest, model})
}

// Load implements [sdk.Plugin].
func (Plugin) Load(_ context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	e, err := openEmbedder(setup)
	if err != nil {
		return nil, err
	}
	h, err := headFile.Read(setup.ModelDir, func(h head) bool {
		return !e.hasWeights(h.WeightsSHA256) || h.Fits(e.model.Width, setup.Classes)
	})
	if err == nil && !e.hasWeights(h.WeightsSHA256) {
		err = fmt.Errorf("the model was trained on %s with SHA-256 %.12s, but %s has %.12s; name that encoder, or train again",
			h.Encoder, h.WeightsSHA256, e.Model, e.digest)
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
