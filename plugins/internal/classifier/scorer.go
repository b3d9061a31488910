package classifier

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/encoder"
)

// Load implements [sdk.Plugin]. A score is a probability: of each class, or in early detection of
// the positive one.
func (p Plugin) Load(_ context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	o, err := p.options(setup.Config)
	if err != nil {
		return nil, err
	}
	if o.Epochs > 0 {
		o.Model, o.Labels = setup.ModelDir, nil // training saved the classes' names
	}
	model, inputs, err := o.Open(o.Model)
	if err != nil {
		return nil, err
	}
	outputs, err := outputsOf(setup, model.Labels, o.Labels)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Model, err)
	}
	if setup.Task == sdk.Early {
		outputs = outputs[1:]
	}
	network, err := model.Logits(o.Runtime, setup.Threads)
	if err != nil {
		return nil, err
	}
	return sdk.ScorerFunc(func(ctx context.Context, round sdk.Round) (answer sdk.Answer, err error) {
		texts := inputs.Next(round.Posts)
		if round.CatchUp {
			return answer, nil
		}
		logits, err := network.Encode(ctx, texts)
		for _, row := range logits {
			logs := encoder.LogSoftmax(row)
			for _, output := range outputs {
				answer.Scores = append(answer.Scores, math.Exp(logs[output]))
			}
		}
		return answer, err
	}), nil
}

// outputsOf gives the model's output for each class. It goes by the given labels or else the model's
// own, never by position, except that the second of two outputs is the positive one by convention.
func outputsOf(setup sdk.Setup, own, given []string) ([]int, error) {
	names := own
	if len(given) > 0 {
		names = given
	}
	var outputs []int
	for _, class := range setup.Classes {
		output := slices.Index(names, class)
		if output < 0 {
			output = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, class) })
		}
		if output >= 0 && !slices.Contains(outputs, output) {
			outputs = append(outputs, output)
		}
	}
	switch {
	case len(outputs) == len(setup.Classes) && len(outputs) == len(own) && len(own) > 0:
		return outputs, nil
	case setup.Task == sdk.Early && len(own) == 2 && len(given) == 0:
		return []int{0, 1}, nil
	}
	return nil, fmt.Errorf(`the model's outputs are %q, but the classes are %q; set the option "labels" to a different class for each output, or fine-tune a new classifier`, names, setup.Classes)
}
