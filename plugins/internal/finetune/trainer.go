package finetune

import (
	"fmt"
	"math/rand/v2"

	"earlymark/plugins/internal/encoder"
)

// lossSteps is about how many of the latest steps the reported loss is a mean of.
const lossSteps = 50

// A trainer holds all that changes during a fine-tuning.
type trainer struct {
	*encoder.Learner
	weights   *encoder.Weights
	optimizer *adamW
	steps     int
	loss      float64 // a moving mean
}

func (j Job) start() (*trainer, error) {
	weights, err := j.Base.Classifier(j.Labels, j.KeepHead, rand.New(j.random(headStream, 0)))
	if err != nil {
		return nil, err
	}
	if !j.Dropout {
		weights.Dropout = encoder.Dropout{}
	}
	learner, err := weights.Learner(j.Device, j.Threads)
	if err != nil {
		return nil, err
	}
	return &trainer{Learner: learner, weights: weights, optimizer: newAdamW(weights, learner.Gradients, j.WeightDecay, j.Threads)}, nil
}

// step learns from one batch, and returns the loss that it had before.
func (t *trainer) step(batch []encoder.Example, rate float64, dropout rand.Source) (float64, error) {
	loss, err := t.Learn(batch, dropout)
	if err != nil {
		return 0, err
	}
	t.steps++
	if norm := t.optimizer.step(t.steps, rate, batch); !finite(norm + loss) {
		return 0, fmt.Errorf("training diverged at step %d; lower the option \"learning_rate\"", t.steps)
	}
	t.loss += (loss - t.loss) / float64(min(t.steps, lossSteps))
	return loss, nil
}
