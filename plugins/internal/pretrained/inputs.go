package pretrained

import (
	"errors"
	"os"
	"path/filepath"

	"earlymark/plugins/internal/modelfile"
)

// Inputs are the options that turn posts into what a model reads.
type Inputs struct {
	// MaxTokens cuts longer inputs, as does the model's own limit.
	MaxTokens int `json:"max_tokens"`
	// Prefix stands before every input, as some models expect.
	Prefix string `json:"prefix"`
	Concatenation
	Cleaning
}

// A fine-tuned model keeps its Inputs in its folder, since it scores worse on any others.
var inputsFile = modelfile.File[Inputs]{Name: "inputs.json", Format: 1}

// Save writes the inputs into a model's folder.
func (in Inputs) Save(dir string) error { return inputsFile.Write(dir, in) }

// Recall takes over the Inputs that Model was fine-tuned on, if it is a folder that has them.
func (o *Options) Recall() (err error) {
	if len(o.savedInputs()) > 0 {
		o.Inputs, err = inputsFile.Read(o.Model, func(in Inputs) bool { return in.Check() == nil })
	}
	return err
}

// savedInputs lists the file of Model's own Inputs, or nothing.
func (o Options) savedInputs() []string {
	path := filepath.Join(o.Model, inputsFile.Name)
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	return []string{path}
}

// Check says what is wrong with the inputs.
func (in Inputs) Check() error {
	if in.MaxTokens < 3 {
		return errors.New(`option "max_tokens" must be 3 or more, since the two tokens that enclose a text count`)
	}
	return in.Concatenation.Check()
}
