// Package pretrained is what every plugin on a pretrained encoder has in common: the options that
// name the model and shape its inputs, and the way from those to files on this machine.
//
// An option means the same in each of these plugins because it is read in one place.
package pretrained

import (
	"cmp"
	"context"
	"errors"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/concat"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/hub"
	"earlymark/plugins/internal/ortlib"
	"earlymark/plugins/internal/socialtext"
	"earlymark/plugins/internal/tokenizer"
)

// Version is the part of a plugin's version that the encoder and its runtime decide.
const Version = encoder.Version + "+onnxruntime." + ortlib.Version

// These names let Options embed three types that are all called Options.
type (
	// Runtime is where and how precisely the model runs.
	Runtime = encoder.Options
	// Concatenation is which posts it reads together.
	Concatenation = concat.Options
	// Cleaning is what happens to a post first.
	Cleaning = socialtext.Options
)

// Options are embedded in a plugin's own.
type Options struct {
	// Model is a Hugging Face name or a folder.
	Model string `json:"model"`
	Runtime
	Inputs
}

// Defaults reads single posts as they are, in full precision on the CPU.
func Defaults(model string, maxTokens int) Options {
	return Options{Model: model, Runtime: encoder.Defaults(), Inputs: Inputs{MaxTokens: maxTokens, Concatenation: concat.Defaults()}}
}

// Check says what is wrong with the options.
func (o Options) Check() error { return cmp.Or(o.Runtime.Check(), o.Inputs.Check()) }

// Inspect returns the model and its files for a Description, or neither before Prepare.
func (o Options) Inspect() (*encoder.Model, []string, error) {
	dir, err := hub.Find(o.Model)
	if errors.Is(err, hub.ErrNotFetched) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	model, err := encoder.ReadModel(dir)
	if err != nil {
		return nil, nil, err
	}
	files, err := hub.Files(dir)
	return model, append(files, o.savedInputs()...), err
}

// Prepare downloads the runtime, and the models of these names.
func (o Options) Prepare(ctx context.Context, progress sdk.Progress, models ...string) error {
	if _, err := ortlib.Fetch(ctx, o.Device, progress); err != nil {
		return err
	}
	for _, model := range models {
		if _, err := hub.Fetch(ctx, model, progress); err != nil {
			return err
		}
	}
	return nil
}

// Open reads a model, by name or folder, and returns with it the builder of its inputs.
func (o Options) Open(name string) (*encoder.Model, *concat.Builder, error) {
	dir, err := hub.Find(name)
	if err != nil {
		return nil, nil, err
	}
	model, err := encoder.ReadModel(dir)
	if err != nil {
		return nil, nil, err
	}
	words, err := tokenizer.Load(dir)
	if err != nil {
		return nil, nil, err
	}
	clean := o.Preprocess.Cleaner(words.Words()).Clean
	return model, concat.New(o.Concatenation, words, concat.Shape{Clean: clean, Prefix: o.Prefix, MaxTokens: min(o.MaxTokens, model.MaxTokens)}), nil
}
