// Package classifier is the plugin that fine-tunes a BERT classifier and scores with it.
//
// The plugins bert and distilbert are this one with the defaults of their papers. Either does both
// tasks, on any family of model.
package classifier

import (
	"context"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/finetune"
	"earlymark/plugins/internal/pretrained"
)

// version changes whenever this package changes a score.
const version = "1"

// A Plugin is a name and the default options that go with it.
type Plugin struct {
	Name     string
	Defaults Options
}

// Describe implements [sdk.Plugin].
func (p Plugin) Describe(config sdk.Config) (sdk.Description, error) {
	o, err := p.options(config)
	if err != nil {
		return sdk.Description{}, err
	}
	d := sdk.Description{
		Name:    p.Name,
		Version: version + "." + finetune.Version + "." + pretrained.Version,
		Options: o, Trains: o.Epochs > 0, TrainingOptions: trainingOptions, Independent: true,
		ScoringOptions: []string{"precision"}, IgnoresSeed: o.Epochs == 0 || config.Trained,
		// Untuned, it alerts when the positive class is the likelier, and asks for more as time passes.
		Schedule: sdk.Schedule{Kind: "exponential", Values: map[string]float64{"min": 0.5, "max": 0.9, "c": 10}},
		// The grid of Säuberli, Cho and Stahlhut (2022).
		Grid: map[string][]float64{
			"min": twentieths(4, 20), "max": twentieths(10, 20), "c": {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 30, 40, 50},
		},
	}
	if !o.needsModel(config) {
		return d, nil
	}
	model, files, err := o.Inspect()
	if d.Files = files; err == nil && model != nil {
		err = o.fit(model)
	}
	return d, err
}

func twentieths(from, to int) (values []float64) {
	for i := from; i <= to; i++ {
		values = append(values, float64(i)/20)
	}
	return values
}

// Prepare implements [sdk.Preparer].
func (p Plugin) Prepare(ctx context.Context, config sdk.Config, progress sdk.Progress) error {
	o, err := p.options(config)
	if err != nil {
		return err
	}
	var models []string
	if o.needsModel(config) {
		models = append(models, o.Model)
	}
	return o.Prepare(ctx, progress, models...)
}

// Train implements [sdk.Trainer].
func (p Plugin) Train(ctx context.Context, t sdk.Training) error {
	o, err := p.options(t.Config)
	if err != nil || o.Epochs == 0 {
		return err
	}
	model, inputs, err := o.Open(o.Model)
	if err != nil {
		return err
	}
	job := finetune.Job{
		Settings: o.Settings, Base: model, Labels: t.Classes, Seed: t.Seed, Device: o.Device, Threads: t.Threads,
		Dir: t.ModelDir, KeepEpochs: o.KeepEpochs, Annotate: o.Save, Progress: t.Progress,
	}
	// A classifier of the same classes goes on from where it is; any other model gets a new last layer.
	outputs, err := outputsOf(t.Setup, model.Labels, o.Labels)
	if job.KeepHead = err == nil; job.KeepHead {
		job.Labels = make([]string, len(outputs))
		for class, output := range outputs {
			job.Labels[output] = t.Classes[class]
		}
	} else if len(o.Labels) > 0 {
		return err
	}
	samples := inputs.Samples(t.Subjects)
	job.Examples = len(samples)
	job.Example = func(i int) encoder.Example {
		label := samples[i].Label
		if job.KeepHead {
			label = outputs[label]
		}
		return encoder.Example{Tokens: samples[i].Tokens(), Label: label}
	}
	return job.Run(ctx)
}
