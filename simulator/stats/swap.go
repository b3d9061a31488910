package stats

import (
	"math"
	"slices"
	"sync/atomic"

	"earlymark/harness/metrics"
)

// A swapper measures pairs of runs that have exchanged their outcomes on some subjects.
//
// All pairs exchange the same subjects in a draw. So each run is cut just once, into the half that
// it keeps and the half that it gives away, and a pair only has to join halves.
type swapper interface {
	cut(run int, swapped mask)
	// difference is the measure of what a keeps and b gives, less that of what b keeps and a gives.
	difference(a, b int) float64
}

// The halves of a run.
const kept, given = 0, 1

func (s Study) swapper(runs []Run, m metrics.Measure) swapper {
	switch {
	case m.Class != nil:
		return s.newClassSwapper(runs, m)
	case m.Ranking != nil:
		return s.newOrderSwapper(runs, m)
	}
	return s.newAlertSwapper(runs, m)
}

// Swaps is the number of swaps after which even the least p-value of so many tests can pass Holm's
// correction.
func Swaps(tests int) int { return max(Draws, tests*int(1/Alpha)) }

// settled is a number of extreme swaps among the first [Draws] that ends a test. Its p-value is then
// above 0.01 and known to a tenth of itself, so more swaps would tell nothing.
const settled = 100

type test struct {
	a, b     int
	observed float64
	// extreme counts the swaps that gave a difference at least as large as the observed one.
	extreme atomic.Int64
	swaps   int
}

// Test compares every pair of runs on a measure that is defined for all of them, and gives the
// two-sided p-values of paired randomisation: p[a][b], NaN where a is b.
func (s Study) Test(runs []Run, m metrics.Measure) [][]float64 {
	return s.test(runs, m, Swaps(len(runs)*(len(runs)-1)/2))
}

func (s Study) test(runs []Run, m metrics.Measure, swaps int) [][]float64 {
	p := make([][]float64, len(runs))
	unswapped := s.swapper(runs, m)
	var tests []*test
	for a := range runs {
		p[a] = slices.Repeat([]float64{math.NaN()}, len(runs))
		unswapped.cut(a, newMask(len(s.Labels)))
		for b := range a {
			tests = append(tests, &test{a: a, b: b, observed: math.Abs(unswapped.difference(a, b))})
		}
	}
	s.swap(runs, m, tests, 0, min(swaps, Draws))
	open := slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return t.extreme.Load() >= settled })
	s.swap(runs, m, open, min(swaps, Draws), swaps)
	for _, t := range tests {
		p[t.a][t.b] = float64(t.extreme.Load()+1) / float64(t.swaps+1)
		p[t.b][t.a] = p[t.a][t.b]
	}
	return p
}

// rounding is how far apart two differences may be and still count as equal, as they are on paper.
const rounding = 1e-13

// swap takes tests through the swaps in a range, which starts at a block's beginning.
func (s Study) swap(runs []Run, m metrics.Measure, tests []*test, from, to int) {
	if len(tests) == 0 || from == to {
		return
	}
	share((to-from+block-1)/block, func() func(int) {
		sw, swapped, extreme := s.swapper(runs, m), newMask(len(s.Labels)), make([]int64, len(tests))
		screens := newScreens(sw, tests)
		return func(b int) {
			random := s.generator(swapStream, from/block+b)
			for range min(block, to-from-b*block) {
				for i := range swapped {
					swapped[i] = random.Uint64()
				}
				for run := range runs {
					sw.cut(run, swapped)
				}
				for i, t := range tests {
					if screens != nil && screens[i].rulesOut() {
						continue
					}
					// An undefined difference counts as extreme, which errs towards "no difference".
					if !(math.Abs(sw.difference(t.a, t.b)) < t.observed-rounding) {
						extreme[i]++
					}
				}
			}
			for i, t := range tests {
				t.extreme.Add(extreme[i])
			}
			clear(extreme)
		}
	})
	for _, t := range tests {
		t.swaps = to
	}
}
