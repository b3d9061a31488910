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
	return o, cmp.Or(o.Options.Check(), o.Settings.Check())
}

// members returns the options for Model, and then for each classifier of the ensemble.
func (o Options) members() []Options {
	list := []Options{o}
	for _, name := range o.Ensemble {
		ready := Options{Options: o.Options}
		ready.Model = name
		list = append(list, ready)
	}
	return list
}

// fit refuses options that ask for a classifier which the model does not hold.
func (o Options) fit(model *encoder.Model) error {
	switch {
	case o.Epochs == 0 && len(model.Labels) == 0:
		return fmt.Errorf(`%s is not a sequence classifier, so it cannot be used with "epochs" = 0 or in an "ensemble"; fine-tune it first`, o.Model)
	case len(o.Labels) > 0 && len(o.Labels) != len(model.Labels):
		return fmt.Errorf(`option "labels" names %d classes, but %s has %d outputs; give a class for each`, len(o.Labels), o.Model, len(model.Labels))
	}
	return nil
}
