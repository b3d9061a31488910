// Package bert is the aggression classifier of Ramiandrisoa and Mothe (TRAC 2020): BERT, fine-tuned
// with one linear layer on top.
//
// Its default is the base model, not the paper's large one, so that a CPU can train it.
package bert

import (
	"context"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/classifier"
	"earlymark/plugins/internal/finetune"
	"earlymark/plugins/internal/pretrained"
)

// The paper gives no schedule; the warm-up is that of Devlin et al. (2019).
var paper = classifier.Plugin{Name: "bert", Defaults: classifier.Options{
	Options:  pretrained.Defaults("google-bert/bert-base-uncased", 40),
	Settings: finetune.Settings{Epochs: 3, Batch: 8, LearningRate: 2e-5, Warmup: 0.1, Dropout: true},
}}

// Plugin is the bert plugin.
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
