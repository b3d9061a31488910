package finetune

import (
	"errors"
	"math"
)

// Settings are the options of a fine-tuning. Plugins embed them in their own.
type Settings struct {
	Epochs int `json:"epochs"`
	Batch  int `json:"batch"`
	// LearningRate is the peak: the rate climbs to it during the warm-up, then falls to zero.
	LearningRate float64 `json:"learning_rate"`
	// Warmup is the share of the steps that the climb takes.
	Warmup      float64 `json:"warmup"`
	WeightDecay float64 `json:"weight_decay"`
	// Dropout applies the rates of the model's config.json.
	Dropout bool `json:"dropout"`
}

// Check refuses settings that cannot train a model.
func (s Settings) Check() error {
	switch {
	case s.Epochs < 0:
		return errors.New(`option "epochs" must be 1 or more, or 0 to use a classifier as it is`)
	case s.Batch < 1:
		return errors.New(`option "batch" must be 1 or more`)
	case s.LearningRate <= 0 || s.LearningRate >= 1:
		return errors.New(`option "learning_rate" must be between 0 and 1, such as 2e-5`)
	case s.Warmup < 0 || s.Warmup >= 1:
		return errors.New(`option "warmup" is a share of the steps, from 0 to below 1, such as 0.1`)
	case s.WeightDecay < 0:
		return errors.New(`option "weight_decay" must be 0 or more`)
	}
	return nil
}

// rate is the learning rate after done of total steps, as in the linear schedule of transformers.
func (s Settings) rate(done, total int) float64 {
	warmup := int(math.Ceil(s.Warmup * float64(total)))
	if done < warmup {
		return s.LearningRate * float64(done) / float64(warmup)
	}
	return s.LearningRate * float64(total-done) / float64(total-warmup)
}
