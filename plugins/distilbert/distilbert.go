// Package distilbert is the fine-tuned model of Säuberli, Cho and Stahlhut (eRisk 2022).
//
// It scores a post with the probability of the positive class, and leaves alerts to a schedule.
package distilbert

import (
	"earlymark/plugins/internal/classifier"
	"earlymark/plugins/internal/finetune"
	"earlymark/plugins/internal/pretrained"
)

// Plugin is the distilbert plugin.
//
// What the paper leaves open is as in the Trainer of transformers, which its authors used.
var Plugin = classifier.Plugin{Name: "distilbert", Defaults: classifier.Options{
	Options:  pretrained.Defaults("distilbert/distilbert-base-uncased", 512),
	Settings: finetune.Settings{Epochs: 3, Batch: 16, LearningRate: 5e-5, Dropout: true},
}}
