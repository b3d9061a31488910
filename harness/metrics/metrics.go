// Package metrics holds the official measures of eRisk and TRAC, each in a file with its
// definition, direction and source.
//
// A measure is a pure function of a small summary of a run, so that tuning and resampling can
// afford to call the very code that prints the leaderboard. A value that is undefined is NaN.
// A change in the value of any measure is a breaking change.
package metrics

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Measure is one column of a leaderboard. Exactly one of its three functions is set.
type Measure struct {
	Name          string // as in JSON and on the command line
	Title         string // as in a table's heading
	Definition    string
	Source        string
	LowerIsBetter bool

	Decision func(Outcomes) float64
	Class    func(Confusion) float64
	Ranking  func(Ranking) float64
	// Checkpoint is the round after which a Ranking measure looks at the scores.
	Checkpoint int
}

// Better reports whether a is strictly better than b. Any value is better than an undefined one.
func (m Measure) Better(a, b float64) bool {
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		return !math.IsNaN(a)
	case m.LowerIsBetter:
		return a < b
	default:
		return a > b
	}
}

// Decision lists the measures of alerts.
func (p Params) Decision() []Measure {
	list := []Measure{precision, recall, f1}
	for _, o := range p.O {
		list = append(list, erde(o, p.FalseAlarmCost))
	}
	return append(list, latency, speed(p.P), flatency(p.P))
}

// Early lists the measures of early detection: those of alerts, then those of rankings.
func (p Params) Early() []Measure {
	list := p.Decision()
	for _, round := range p.Checkpoints {
		list = append(list, precisionAt(10, round), ndcgAt(10, round), ndcgAt(100, round))
	}
	return list
}

// Classify lists the measures of classification.
func Classify() []Measure { return []Measure{weightedF1, macroF1, accuracy} }

// Find picks a measure by name or title, in any letter case.
func Find(list []Measure, name string) (Measure, error) {
	names := make([]string, len(list))
	for i, m := range list {
		if plain(name) == plain(m.Name) || plain(name) == plain(m.Title) {
			return m, nil
		}
		names[i] = m.Name
	}
	return Measure{}, fmt.Errorf("unknown measure %q (choose from: %s)", name, strings.Join(names, ", "))
}

// plain makes "ERDE_50" and "F-latency" equal to "erde50" and "flatency".
func plain(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
}

// Including returns the parameters with the deadline that a name such as "erde30" asks for.
func (p Params) Including(name string) Params {
	digits, isERDE := strings.CutPrefix(plain(name), "erde")
	if o, err := strconv.Atoi(digits); isERDE && err == nil && o > 0 && !slices.Contains(p.O, o) {
		p.O = append(slices.Clone(p.O), o)
		slices.Sort(p.O)
	}
	return p
}

// ratio is a/b, and 0 where there is nothing to count.
func ratio(a, b int) float64 {
	if a == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
