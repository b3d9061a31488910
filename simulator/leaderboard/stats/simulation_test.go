package stats

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"earlymark/harness/metrics"
)

var (
	eRisk, few, positivesOnly = []int{1302, 98}, []int{300, 23}, []int{1, 98}
	small, texts              = []int{300, 98}, []int{200, 100, 60}
	usual                     = detector(0.8, 0.1, 0.7, logNormal(14, 1))
)

func twice(s system) []system { return []system{s, s} }

// Each pair has the same true value.
var equals = []world{
	{"the same alerts, delays 18 to 22 or log-normal", "flatency", small, []system{
		detector(0.75, 0.1, 1, uniform(18, 22)), detector(0.75, 0.1, 1, logNormal(20, 1))}},
	{"the same, each straying on 1% of subjects", "flatency", eRisk, []system{
		straying(0.01, detector(0.75, 0.03, 1, uniform(18, 22)), uniform(18, 22)),
		straying(0.01, detector(0.75, 0.03, 1, logNormal(20, 1)), logNormal(20, 1))}},
	{"delays 45 to 55 or 1 to 99", "latency", positivesOnly, []system{
		detector(0.8, 0.1, 1, uniform(45, 55)), detector(0.8, 0.1, 1, uniform(1, 99))}},
	{"the same, with recall 0.9 or 0.25", "latency", positivesOnly, []system{
		detector(0.9, 0.1, 0, uniform(45, 55)), detector(0.25, 0.1, 0, uniform(1, 99))}},
	{"the same, with recall 0.9 or 0.04", "latency", positivesOnly, []system{
		detector(0.9, 0.1, 0, uniform(45, 55)), detector(0.04, 0.1, 0, uniform(1, 99))}},
	{"always post 20, or log-normal", "speed", []int{1, 23}, []system{
		detector(0.8, 0.1, 0, uniform(20, 20)), detector(0.8, 0.1, 0, logNormal(20, 1))}},
	{"recall 0.15 or 0.9", "precision", eRisk, []system{
		detector(0.15, 0.005, 0, uniform(1, 9)), detector(0.9, 0.03, 0, uniform(1, 9))}},
	{"recall 0.04 or 0.8", "precision", small, []system{
		detector(0.04, 0.004, 0, uniform(1, 9)), detector(0.8, 0.08, 0, uniform(1, 9))}},
	{"recall 0.5 or 0.9", "f1", small, []system{
		detector(0.5, 0.01, 0, uniform(1, 9)), detector(0.9, 0.2780, 0, uniform(1, 9))}},
	{"rare disagreements", "recall", positivesOnly, twice(detector(0.8, 0.1, 0.995, uniform(1, 9)))},
	{"rare disagreements", "f1", few, twice(detector(0.8, 0.1, 0.995, uniform(1, 9)))},
	{"one system, 10 positives", "erde50", []int{90, 10}, twice(usual)},
	{"one system, 100 classes of 2", "accuracy", slices.Repeat([]int{2}, 100), twice(classifier(100, 1))},
	{"one system, 5 positives", "flatency", []int{20, 5}, twice(usual)},
	{"one system, 23 positives", "flatency", few, twice(usual)},
	{"one system", "flatency", small, twice(usual)},
	{"one system", "f1", small, twice(usual)},
	{"one system", "erde5", small, twice(usual)},
	{"one system", "erde50", small, twice(usual)},
	{"one system", "p@10/1", few, twice(usual)},
	{"one system", "ndcg@100/1", small, twice(usual)},
	{"one system", "weighted_f1", texts, twice(classifier(3, 0))},
	{"one system, 30 classes", "macro_f1", slices.Repeat([]int{10}, 30), twice(classifier(30, 1))},
	{"any pair of 8 runs of one system", "flatency", few, slices.Repeat([]system{usual}, 8)},
	{"any pair of 8 runs that rarely disagree", "recall", positivesOnly, slices.Repeat([]system{detector(0.8, 0.1, 0.98, uniform(1, 9))}, 8)},
}

var (
	better   = detector(0.87, 0.07, 0.7, logNormal(14, 1))
	unequals = []world{
		{"more hits and fewer false alarms", "flatency", small, []system{usual, better}},
		{"the same alerts, sooner", "flatency", small, []system{
			detector(0.8, 0.1, 1, logNormal(14, 1)), detector(0.8, 0.1, 1, logNormal(21, 1))}},
		{"more hits and fewer false alarms, 23 positives", "flatency", few, []system{usual, detector(0.9, 0.055, 0.7, logNormal(14, 1))}},
		{"sooner", "latency", positivesOnly, []system{usual, detector(0.8, 0.1, 0.7, logNormal(22, 1))}},
		{"more hits and fewer false alarms", "f1", small, []system{usual, better}},
		{"more hits and fewer false alarms", "erde50", small, []system{usual, better}},
		{"sooner", "erde5", small, []system{usual, detector(0.8, 0.1, 0.7, logNormal(9, 1))}},
		{"a better order", "ndcg@100/1", small, []system{usual, better}},
		{"a better order", "p@10/1", few, []system{detector(0.5, 0.15, 0.7, uniform(1, 9)), better}},
		{"more skill", "weighted_f1", texts, []system{classifier(3, 0), classifier(3, 0.4)}},
	}
)

var singles = []world{
	{"0.98 of 52", "recall", []int{1, 52}, []system{detector(0.98, 0.1, 0, uniform(1, 9))}},
	{"0.95 of 23", "recall", []int{1, 23}, []system{detector(0.95, 0.1, 0, uniform(1, 9))}},
	{"0.955 of 52", "recall", []int{1, 52}, []system{detector(0.955, 0.1, 0, uniform(1, 9))}},
	{"0.04 of 23", "recall", []int{1, 23}, []system{detector(0.04, 0.1, 0, uniform(1, 9))}},
	{"0.97", "precision", small, []system{detector(0.3, 0.003, 0, uniform(1, 9))}},
	{"0.95", "p@10/1", small, []system{detector(0.69, 0.13, 0, uniform(1, 9))}},
	{"near 1", "ndcg@10/1", small, []system{detector(0.62, 0.13, 0, uniform(1, 9))}},
	{"near 0", "erde50", few, []system{detector(0.96, 0.003, 0, uniform(1, 9))}},
	{"0.99", "accuracy", []int{50, 30, 20}, []system{classifier(3, 3)}},
	{"a class of 5", "macro_f1", []int{100, 100, 5}, []system{classifier(3, 2.5)}},
	{"30 classes", "macro_f1", slices.Repeat([]int{10}, 30), []system{classifier(30, 1)}},
	{"100 classes of 5", "macro_f1", slices.Repeat([]int{5}, 100), []system{classifier(100, 1)}},
	{"5 hits", "latency", []int{1, 23}, []system{detector(0.22, 0.1, 0, logNormal(20, 1))}},
	{"usual", "f1", small, []system{usual}},
	{"usual", "erde5", small, []system{usual}},
	{"usual", "erde50", small, []system{usual}},
	{"usual", "flatency", small, []system{usual}},
	{"usual", "ndcg@100/1", small, []system{usual}},
	{"usual", "weighted_f1", texts, []system{classifier(3, 0)}},
}

// The simulations use fewer draws than a board. Their trials give a rate of 5% a standard error of 1 point.
const trials, fewDraws = 500, 2 * block

// rate is the percentage of a world's test sets of which something holds.
func (w world) rate(t *testing.T, what string, holds func(Study, []Entrant, metrics.Measure) bool) float64 {
	m, n := named(t, w.measure), 0
	for trial := range trials {
		if s, entrants := w.draw(trial); holds(s, entrants, m) {
			n++
		}
	}
	percent := 100 * float64(n) / trials
	t.Logf("%5.1f%% %s: %s, %s", percent, what, w.measure, w.name)
	return percent
}

// pValues tests the pairs of runs that have a value.
func pValues(s Study, entrants []Entrant, m metrics.Measure, draws int) []float64 {
	var p, observed []float64
	values := s.bootstrap(entrants, []metrics.Measure{m}, draws)
	for i, e := range entrants {
		observed = append(observed, plainly(s, e[0], m))
		for j := range i {
			if difference := observed[i] - observed[j]; !math.IsNaN(difference) {
				p = append(p, s.Subtract(difference, values[i][0], values[j][0]).P())
			}
		}
	}
	return p
}

func anyDiffer(s Study, entrants []Entrant, m metrics.Measure) bool {
	return slices.ContainsFunc(Holm(pValues(s, entrants, m, fewDraws)), func(p float64) bool { return p <= Alpha })
}

func TestEqualSystemsAreRarelyCalledDifferent(t *testing.T) {
	for _, w := range equals {
		if w.rate(t, "differ", anyDiffer) > 8 {
			t.Error("want at most 8%")
		}
	}
}

func TestUnequalSystemsAreToldApart(t *testing.T) {
	for _, w := range unequals {
		if w.rate(t, "differ", anyDiffer) < 25 {
			t.Error("want at least 25%")
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	for _, w := range singles {
		// The truth is the mean over other test sets, since a measure such as P@10 depends on their size.
		m, values := named(t, w.measure), []float64{}
		for trial := range trials {
			if s, entrants := w.draw(-1 - trial); !math.IsNaN(plainly(s, entrants[0][0], m)) {
				values = append(values, plainly(s, entrants[0][0], m))
			}
		}
		truth := stat.Mean(values, nil)
		covers := func(s Study, entrants []Entrant, m metrics.Measure) bool {
			in := s.Interval(plainly(s, entrants[0][0], m), s.bootstrap(entrants, []metrics.Measure{m}, fewDraws)[0][0])
			if in[0] == in[1] {
				t.Errorf("%s, %s: the interval %v has no width", w.measure, w.name, in)
			}
			return in[0] <= truth && truth <= in[1]
		}
		if w.rate(t, fmt.Sprintf("cover %.3f", truth), covers) < 90 {
			t.Error("want at least 90%")
		}
	}
}
