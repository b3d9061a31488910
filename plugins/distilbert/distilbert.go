// Package distilbert is the fine-tuned model of Säuberli, Cho and Stahlhut (eRisk 2022).
//
// It scores a post with the probability of the positive class, and leaves alerts to a schedule.
package distilbert

import (
	"context"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/classifier"
	"earlymark/plugins/internal/finetune"
	"earlymark/plugins/internal/pretrained"
)

// What the paper leaves open is as in the Trainer of transformers, which its authors used.
var paper = classifier.Plugin{Name: "distilbert", Defaults: classifier.Options{
	Options:  pretrained.Defaults("distilbert/distilbert-base-uncased", 512),
	Settings: finetune.Settings{Epochs: 3, Batch: 16, LearningRate: 5e-5, Dropout: true},
}}

// Plugin is the distilbert plugin.
type Plugin struct{}

// Describe implements [sdk.Plugin].
func (Plugin) Describe(c sdk.Config) (sdk.Description, error) { return paper.Describe(c) }

// Prepare implements [sdk.Preparer].
func (Plugin) Prepare(ctx context.Context, c sdk.Config, p sdk.Progress) error {
	return paper.Prepare(ctx, c, p)
}

// Train implements [sdk.Trainer].
func (Plugin) Train(ctx context.Context, t sdk.Training) error { return paper.Train(ctx, t) }

// Load implements [sdk.Plugin].
func (Plugin) Load(ctx context.Context, s sdk.Setup) (sdk.Scorer, error) { return paper.Load(ctx, s) }
