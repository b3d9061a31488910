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
	signal func(*trace.Trace, Values) [][]float64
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
	if s.Kind.signal != nil {
		return s.Kind.signal(t, s.Values)
	}
	signal := make([][]float64, len(t.Subjects))
	for i, h := range t.Subjects {
		signal[i] = h.Scores
	}
	return signal
}

// Thresholds fills in the threshold of each round, from the first.
func (s Schedule) Thresholds(into []float64) { s.Kind.threshold(s.Values, into) }

// Wait is the number of first posts on which there is no alert.
func (s Schedule) Wait() int { return int(s.Values[wait.Name]) }

// Alerts gives the round of each subject's alert, or 0. The trace must have no gaps.
func (s Schedule) Alerts(t *trace.Trace) []int {
	thresholds := make([]float64, t.Rounds)
	s.Thresholds(thresholds)
	alerts, first := make([]int, len(t.Subjects)), s.Wait()
	for subject, signal := range s.Signal(t) {
		for i := first; i < len(signal); i++ {
			if signal[i] >= thresholds[i] {
				alerts[subject] = i + 1
				break
			}
		}
	}
	return alerts
}

// bySubject makes a signal of a rule that looks at one subject at a time.
func bySubject(rule func(h trace.History, v Values, signal []float64)) func(*trace.Trace, Values) [][]float64 {
	return func(t *trace.Trace, v Values) [][]float64 {
		signal := make([][]float64, len(t.Subjects))
		for i, h := range t.Subjects {
			signal[i] = make([]float64, len(h.Scores))
			rule(h, v, signal[i])
		}
		return signal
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
