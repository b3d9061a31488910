package classifier

import (
	"cmp"
	"fmt"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/finetune"
	"earlymark/plugins/internal/pretrained"
)

// Options are the options of a run.
type Options struct {
	pretrained.Options
	finetune.Settings
	// Labels gives the class of each output of a classifier whose own names are not the classes.
	Labels []string `json:"labels"`
	// Ensemble names further classifiers, used as they are, whose probabilities are averaged in.
	Ensemble []string `json:"ensemble"`
	// KeepEpochs also saves the model after each earlier epoch.
	KeepEpochs bool `json:"keep_epochs"`
}

func (p Plugin) options(config sdk.Config) (Options, error) {
	o := p.Defaults
	o.Labels, o.Ensemble = []string{}, []string{}
	if err := config.Options.Decode(&o); err != nil {
		return o, err
	}
	if o.needsModel(config) { // its own inputs replace the defaults, and not what the run gives
		if err := cmp.Or(o.Recall(), config.Options.Decode(&o)); err != nil {
			return o, err
		}
	}
	return o, cmp.Or(o.Options.Check(), o.Settings.Check())
}

// needsModel reports whether Model is read at all: a fine-tuned folder holds all its weights.
func (o Options) needsModel(config sdk.Config) bool { return !config.Trained || o.Epochs == 0 }

// trainingOptions are those that a fine-tuned folder has no use for.
var trainingOptions = []string{"model", "labels", "epochs", "batch", "learning_rate", "warmup", "weight_decay", "dropout", "keep_epochs"}

// members returns the options for each classifier of the ensemble, after those for Model if asked.
func (o Options) members(withModel bool) (list []Options, err error) {
	if withModel {
		list = append(list, o)
	}
	for _, name := range o.Ensemble {
		ready := Options{Options: o.Options}
		ready.Model = name
		if err := ready.Recall(); err != nil {
			return nil, err
		}
		list = append(list, ready)
	}
	return list, nil
}

// fit refuses options that ask for a classifier which the model does not hold.
func (o Options) fit(model *encoder.Model) error {
	switch {
	case o.Epochs == 0 && len(model.Labels) == 0:
		return fmt.Errorf(`%s is not a sequence classifier, so it cannot be used with "epochs" = 0 or in an "ensemble"; fine-tune it first`, o.Model)
	case len(o.Labels) > 0 && len(o.Labels) != len(model.Labels):
		return fmt.Errorf(`option "labels" must name a class for each output of a classifier, but it has %d and %s has %d`, len(o.Labels), o.Model, len(model.Labels))
	}
	return nil
}
