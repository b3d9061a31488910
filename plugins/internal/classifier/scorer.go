package classifier

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/concat"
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
	all, err := o.members(true)
	if err != nil {
		return nil, err
	}
	var members ensemble
	for _, options := range all {
		m, err := options.load(setup)
		if err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	return members, nil
}

// A member is a classifier ready to score.
type member struct {
	inputs  *concat.Builder
	network *encoder.Encoder
	// outputs are those of the network that make up a post's scores.
	outputs []int
}

func (o Options) load(setup sdk.Setup) (member, error) {
	model, inputs, err := o.Open(o.Model)
	if err != nil {
		return member{}, err
	}
	outputs, err := outputsOf(setup, model.Labels, o.Labels)
	if err != nil {
		return member{}, fmt.Errorf("%s: %w", o.Model, err)
	}
	if setup.Task == sdk.Early {
		outputs = outputs[1:]
	}
	network, err := model.Logits(o.Runtime, setup.Threads)
	return member{inputs, network, outputs}, err
}

// checkEnsemble finds a member of other classes before a training is spent on the run.
func (o Options) checkEnsemble(setup sdk.Setup) error {
	for _, name := range o.Ensemble {
		model, _, err := o.Open(name)
		if err != nil {
			return err
		}
		if _, err := outputsOf(setup, model.Labels, nil); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// An ensemble scores with the mean of its members' probabilities. Mostly it has just one.
type ensemble []member

func (e ensemble) Score(ctx context.Context, round sdk.Round) (sdk.Answer, error) {
	scores := make([]float64, len(round.Posts)*len(e[0].outputs))
	for _, m := range e {
		texts := m.inputs.Next(round.Posts)
		if round.CatchUp {
			continue
		}
		logits, err := m.network.Encode(ctx, texts)
		if err != nil {
			return sdk.Answer{}, err
		}
		for post, row := range logits {
			logs := encoder.LogSoftmax(row)
			for i, output := range m.outputs {
				scores[post*len(m.outputs)+i] += math.Exp(logs[output]) / float64(len(e))
			}
		}
	}
	return sdk.Answer{Scores: scores}, nil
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
