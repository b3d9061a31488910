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
	// Ensemble must be empty. It is read because the manifests of stored models hold it.
	Ensemble []string `json:"ensemble,omitzero"`
	// KeepEpochs also saves the model after each earlier epoch.
	KeepEpochs bool `json:"keep_epochs"`
}

func (p Plugin) options(config sdk.Config) (Options, error) {
	o := p.Defaults
	o.Labels = []string{}
	if err := config.Options.Decode(&o); err != nil {
		return o, err
	}
	if len(o.Ensemble) > 0 {
		return o, fmt.Errorf(`option "ensemble" names %q, but a run has one model; give each a run with epochs = 0, average them in a run `+
			`with combine = [their names] and method = "mean", and set ensemble = [] here`, o.Ensemble)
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

// fit refuses options that ask for a classifier which the model does not hold.
func (o Options) fit(model *encoder.Model) error {
	switch {
	case o.Epochs == 0 && len(model.Labels) == 0:
		return fmt.Errorf(`%s is not a sequence classifier, so it cannot be used with "epochs" = 0; fine-tune it first`, o.Model)
	case len(o.Labels) > 0 && len(o.Labels) != len(model.Labels):
		return fmt.Errorf(`option "labels" must name a class for each output of a classifier, but it has %d and %s has %d`, len(o.Labels), o.Model, len(model.Labels))
	}
	return nil
}
