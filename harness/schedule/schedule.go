// Package schedule turns a trace into alerts.
//
// Every kind of schedule is the same race: a signal, made from the scores so far, against a
// threshold that may move with time. The alert is the first round in which the signal reaches the
// threshold. A kind only says what its signal and threshold are, so none can be tuned differently
// from how it is applied.
package schedule

import (
	"fmt"
	"slices"
	"strings"

	"earlymark/harness/trace"
)

var kinds = []*Kind{&constant, &exponential, &average, &historic, &cusum, &relative, &own}

// A Kind is a family of schedules.
type Kind struct {
	Name       string
	Definition string
	// params are its own parameters; every kind also has wait.
	params []Param
	// signal gives each subject's signal by round. Nil means the scores themselves.
	signal func(Values) extender
	// threshold fills in the threshold of each round, from the first.
	threshold func(Values, []float64)
	// check refuses values that do not go together. It may be nil.
	check func(Values) error
}

// Kinds lists every kind.
func Kinds() []*Kind { return slices.Clone(kinds) }

// Find picks a kind by name.
func Find(name string) (*Kind, error) {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		if strings.EqualFold(kind.Name, name) {
			return kind, nil
		}
		names[i] = kind.Name
	}
	return nil, fmt.Errorf("unknown schedule kind %q (choose from: %s)", name, strings.Join(names, ", "))
}

// Params lists the kind's parameters, wait last.
func (k *Kind) Params() []Param { return append(slices.Clone(k.params), wait) }

// A Schedule is a kind with a value for each of its parameters. Make one with [New].
type Schedule struct {
	Kind   *Kind
	Values Values
}

// Values are parameters by name.
type Values map[string]float64

// Signal gives, for each subject, the number compared with the threshold in each round.
func (s Schedule) Signal(t *trace.Trace) [][]float64 {
	signal := make([][]float64, len(t.Subjects))
	s.extender()(t.Head(), signal)
	return signal
}

func (s Schedule) extender() extender {
	if s.Kind.signal != nil {
		return s.Kind.signal(s.Values)
	}
	return func(t *trace.Trace, signal [][]float64) {
		for i, h := range t.Subjects {
			signal[i] = h.Scores
		}
	}
}

// Thresholds fills in the threshold of each round, from the first.
func (s Schedule) Thresholds(into []float64) { s.Kind.threshold(s.Values, into) }

// Wait is the number of first posts on which there is no alert.
func (s Schedule) Wait() int { return int(s.Values[wait.Name]) }

// Alerts gives the round of each subject's alert, or 0. The trace must have no gaps.
func (s Schedule) Alerts(t *trace.Trace) []int { return s.Watch(t).Alerts() }

// An extender lengthens each subject's signal to the scores that one growing trace has by now.
type extender func(t *trace.Trace, signal [][]float64)

// A rule fills in one subject's signal from an index on. It may keep what it needs of the earlier
// scores, since the next call starts where the last one ended.
type rule func(h trace.History, signal []float64, from int)

// bySubject makes a signal of a rule that looks at one subject at a time.
func bySubject(newRule func(Values) rule) func(Values) extender {
	return func(v Values) extender {
		var rules []rule
		return func(t *trace.Trace, signal [][]float64) {
			for i, h := range t.Subjects {
				if i == len(rules) {
					rules = append(rules, newRule(v))
				}
				from := len(signal[i])
				signal[i] = append(signal[i], make([]float64, len(h.Scores)-from)...)
				rules[i](h, signal[i], from)
			}
		}
	}
}

// level makes a threshold that stays at a parameter's value.
func level(name string) func(Values, []float64) {
	return func(v Values, thresholds []float64) { fill(thresholds, v[name]) }
}

func fill(list []float64, value float64) {
	for i := range list {
		list[i] = value
	}
}
