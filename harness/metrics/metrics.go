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
	Class    func([]ClassTotal) float64
	Ranking  func(Ranking) float64
	// Checkpoint is the round after which a Ranking measure looks at the scores.
	Checkpoint int
	// Depth is how many ranks it looks at.
	Depth int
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
	delay := newDelayPenalty(p.P)
	return append(list, latency, speed(delay), flatency(delay))
}

// Early lists the measures of early detection: those of alerts, then those of rankings.
func (p Params) Early() []Measure {
	list := p.Decision()
	if p.Chunks {
		list = list[:slices.IndexFunc(list, func(m Measure) bool { return m.Name == latency.Name })]
	}
	if p.ByClass {
		for _, m := range slices.Backward(OfClasses()) {
			list = slices.Insert(list, 0, ofAlerts(m))
		}
	}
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
	if rankingName.MatchString(plain(name) + "/1") {
		return Measure{}, fmt.Errorf("unknown measure %q; a measure of a ranking needs its round, as in %s/100", name, plain(name))
	}
	return Measure{}, fmt.Errorf("unknown measure %q (choose from: %s)", name, strings.Join(names, ", "))
}

// plain makes "ERDE_50" and "F-latency" equal to "erde50" and "flatency".
func plain(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
}

// Including returns the parameters with the deadline that a name such as "erde30" asks for, or the
// checkpoint that "p@10/20" does.
func (p Params) Including(name string) Params {
	if digits, isERDE := strings.CutPrefix(plain(name), "erde"); isERDE {
		p.O = withRound(p.O, digits)
	} else if _, digits, isRanking := strings.Cut(name, "/"); isRanking {
		p.Checkpoints = withRound(p.Checkpoints, digits)
	}
	return p
}

func withRound(rounds []int, digits string) []int {
	if round, err := strconv.Atoi(digits); err == nil && round > 0 && !slices.Contains(rounds, round) {
		rounds = append(slices.Clone(rounds), round)
		slices.Sort(rounds)
	}
	return rounds
}

// ratio is a/b, and 0 where there is nothing to count.
func ratio[N int | float64](a, b N) float64 {
	if a == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
