package classifier

import (
	"cmp"
	"errors"
	"fmt"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/concat"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/finetune"
	"earlymark/plugins/internal/socialtext"
)

// These names let Options embed three types that are all called Options.
type (
	// Runtime is where and how precisely the model runs.
	Runtime = encoder.Options
	// Concatenation is which posts it reads together.
	Concatenation = concat.Options
	// Cleaning is what happens to a post first.
	Cleaning = socialtext.Options
)

// Options are the options of a run.
type Options struct {
	// Model is a Hugging Face name or a folder.
	Model string `json:"model"`
	// MaxTokens cuts longer inputs, as does the model's own limit.
	MaxTokens int `json:"max_tokens"`
	// Labels gives the class of each output of a classifier whose own names are not the classes.
	Labels []string `json:"labels"`
	// Ensemble names further classifiers, used as they are, whose probabilities are averaged in.
	Ensemble []string `json:"ensemble"`
	// KeepEpochs also saves the model after each earlier epoch.
	KeepEpochs bool `json:"keep_epochs"`
	finetune.Settings
	Runtime
	Concatenation
	Cleaning
}

func (p Plugin) options(config sdk.Config) (Options, error) {
	o := p.Defaults
	o.Runtime, o.Concatenation = encoder.Defaults(), concat.Defaults()
	o.Labels, o.Ensemble = []string{}, []string{}
	if err := config.Options.Decode(&o); err != nil {
		return o, err
	}
	if o.MaxTokens < 3 {
		return o, errors.New(`option "max_tokens" must be 3 or more, since [CLS] and [SEP] count`)
	}
	return o, cmp.Or(o.Settings.Check(), o.Runtime.Check(), o.Concatenation.Check())
}

// models lists all the models that the options name, Model first.
func (o Options) models() []string { return append([]string{o.Model}, o.Ensemble...) }

// fit refuses options that ask for a classifier which model i of [Options.models] does not hold.
func (o Options) fit(i int, model *encoder.Model) error {
	switch {
	case i > 0 && len(model.Labels) == 0:
		return fmt.Errorf(`option "ensemble": %s is not a sequence classifier; fine-tune it first`, o.models()[i])
	case i > 0:
		return nil
	case o.Epochs == 0 && len(model.Labels) == 0:
		return fmt.Errorf(`%s is not a sequence classifier; set the option "epochs" to 1 or more to train one`, o.Model)
	case len(o.Labels) > 0 && len(o.Labels) != len(model.Labels):
		return fmt.Errorf(`option "labels" names %d classes, but %s has %d outputs; give a class for each`, len(o.Labels), o.Model, len(model.Labels))
	}
	return nil
}
