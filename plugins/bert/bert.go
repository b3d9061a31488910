// Package bert is the aggression classifier of Ramiandrisoa and Mothe (TRAC 2020): BERT, fine-tuned
// with one linear layer on top.
//
// Its default is the base model, not the paper's large one, so that a CPU can train it.
package bert

import (
	"earlymark/plugins/internal/classifier"
	"earlymark/plugins/internal/finetune"
	"earlymark/plugins/internal/pretrained"
)

// Plugin is the bert plugin.
//
// The paper gives no schedule; the warm-up is that of Devlin et al. (2019).
var Plugin = classifier.Plugin{Name: "bert", Defaults: classifier.Options{
	Options:  pretrained.Defaults("google-bert/bert-base-uncased", 40),
	Settings: finetune.Settings{Epochs: 3, Batch: 8, LearningRate: 2e-5, Warmup: 0.1, Dropout: true},
}}
