package tune

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"earlymark/harness/schedule"
)

// MaxSchedules is the limit on the size of a search.
const MaxSchedules = 5_000_000

// A Grid lists values to try, by parameter.
type Grid map[string][]float64

// A Space is the schedules to choose from. A parameter takes its values from the first of Fixed,
// Grid and Declared that names it, and else from the scores or its usual values. An optional limit
// on time, such as wait, is searched unasked only where there is no grid.
type Space struct {
	Kinds []string
	Fixed schedule.Values
	// Grid is the user's, and Declared the plugin's, which may name parameters of other kinds.
	Grid, Declared Grid
}

// An axis is a parameter with its rising values, which are nil until derived from the scores.
type axis struct {
	schedule.Param
	values []float64
}

// Check refuses a space that cannot be searched, before any scores exist.
func (s Space) Check() error {
	_, err := s.axes()
	return err
}

// A family is one kind's part of a space.
type family struct {
	kind *schedule.Kind
	axes []axis
	// levels is how many values a derived Level axis gets.
	levels int
}

func (s Space) axes() ([]family, error) {
	if len(s.Kinds) == 0 {
		return nil, errors.New("there is no kind of schedule to tune")
	}
	var families []family
	size := 0.0
	for _, name := range s.Kinds {
		kind, err := schedule.Find(name)
		if err != nil {
			return nil, err
		}
		f, err := s.family(kind)
		if err != nil {
			return nil, err
		}
		families, size = append(families, f), size+f.size()
	}
	if size > MaxSchedules {
		return nil, fmt.Errorf("the grid has %.0f schedules and the limit is %d; list fewer values", size, MaxSchedules)
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.Fixed)), slices.Sorted(maps.Keys(s.Grid))) {
		if !slices.ContainsFunc(families, func(f family) bool { _, err := f.kind.Param(name); return err == nil }) {
			_, err := families[0].kind.Param(name)
			return nil, err
		}
		if _, fixed := s.Fixed[name]; fixed && s.Grid[name] != nil {
			return nil, fmt.Errorf("%s is both fixed by the schedule and in the grid; remove one", name)
		}
	}
	return families, nil
}

func (s Space) family(kind *schedule.Kind) (family, error) {
	params := kind.Params()
	gridded := slices.ContainsFunc(params, func(p schedule.Param) bool { return s.Grid[p.Name] != nil }) || len(s.Declared) > 0
	f := family{kind: kind}
	derived := 0
	for _, p := range params {
		values, own := s.Grid[p.Name]
		if fixed, ok := s.Fixed[p.Name]; ok {
			values = []float64{fixed}
		} else if own && len(values) == 0 {
			return f, fmt.Errorf("the grid lists no value for %s", p.Name)
		} else if !own {
			values = s.Declared[p.Name]
		}
		if len(values) == 0 {
			values = p.Usual
			if p.Optional && !p.Shapes && gridded {
				values = []float64{0}
			}
		}
		for _, value := range values {
			if err := p.Check(value); err != nil {
				return f, err
			}
		}
		if values == nil && p.Scale == schedule.Level {
			derived++
		}
		f.axes = append(f.axes, axis{p, slices.Compact(slices.Sorted(slices.Values(values)))})
	}
	// A lone threshold can afford finer steps than a pair.
	if f.levels = 100; derived > 1 {
		f.levels = 20
	}
	return f, nil
}

// size is at most how many schedules the family has.
func (f family) size() float64 {
	size := 1.0
	for _, a := range f.axes {
		switch {
		case a.values != nil:
			size *= float64(len(a.values))
		case a.Scale == schedule.Level:
			size *= float64(f.levels)
		default:
			size *= typicalScores
		}
	}
	return size
}

// points is the number of combinations of the axes' values.
func points(axes []axis) int {
	n := 1
	for _, a := range axes {
		n *= len(a.values)
	}
	return n
}

// set writes the i-th combination of the axes into values; the last axis turns fastest.
func set(values schedule.Values, axes []axis, i int) {
	for _, a := range slices.Backward(axes) {
		values[a.Name], i = a.values[i%len(a.values)], i/len(a.values)
	}
}
