package schedule

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A Param is one number that a kind of schedule takes.
type Param struct {
	Name  string
	Scale Scale
	// Shapes says that the signal depends on it, and not only the threshold.
	Shapes bool
	// Optional says that it may be left out, and is then 0.
	Optional bool
	// Usual lists the values to try where no grid is given; nil if they depend on the scores.
	Usual []float64
}

// A Scale says which values a parameter takes.
type Scale int

const (
	// Level is any number, in the units of the signal.
	Level Scale = iota
	// Score is any number, in the units of the scores.
	Score
	// Span is a number of posts above 0, not always whole.
	Span
	// Count is a whole number of posts: from 1, or from 0 if the parameter is optional.
	Count
)

var wait = Param{Name: "wait", Scale: Count, Optional: true, Usual: []float64{0, 1, 2, 3, 5, 10}}

// maxCount is above any history's length, and safe to convert to an int.
const maxCount = 1e9

// Least is the lowest value that a Count takes.
func (p Param) Least() float64 {
	if p.Optional {
		return 0
	}
	return 1
}

// Check refuses a value that the parameter does not take.
func (p Param) Check(value float64) error {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return fmt.Errorf("%s must be a finite number, not %v", p.Name, value)
	case p.Scale == Span && value <= 0:
		return fmt.Errorf("%s must be above 0, not %v", p.Name, value)
	case p.Scale == Count && (value != math.Trunc(value) || value < p.Least() || value > maxCount):
		return fmt.Errorf("%s must be a whole number of posts from %v, not %v", p.Name, p.Least(), value)
	}
	return nil
}

// Param finds one of the kind's parameters by name.
func (k *Kind) Param(name string) (Param, error) {
	var names []string
	for _, p := range k.Params() {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Param{}, fmt.Errorf("the %s schedule has no %q (it takes: %s)", k.Name, name, strings.Join(names, ", "))
}

// New checks a kind's name and values, and fills in those that are optional.
func New(kindName string, values Values) (Schedule, error) {
	kind, err := Find(kindName)
	if err != nil {
		return Schedule{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if _, err := kind.Param(name); err != nil {
			return Schedule{}, err
		}
	}
	s := Schedule{Kind: kind, Values: Values{}}
	for _, p := range kind.Params() {
		value, given := values[p.Name]
		if !given && !p.Optional {
			return Schedule{}, fmt.Errorf("the %s schedule needs a value for %s; give one, or tune it", kind.Name, p.Name)
		}
		if err := p.Check(value); err != nil {
			return Schedule{}, err
		}
		s.Values[p.Name] = value
	}
	return s, s.Check()
}

// Check refuses values that are each valid but do not go together.
func (s Schedule) Check() error {
	if s.Kind.check == nil {
		return nil
	}
	return s.Kind.check(s.Values)
}
