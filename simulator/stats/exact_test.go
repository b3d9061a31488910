package stats

import (
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"earlymark/harness/metrics"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// earlyMeasures are the official ones at one checkpoint, and one that promises no shape.
func earlyMeasures() []metrics.Measure {
	params := metrics.Official()
	params.Checkpoints = []int{1}
	return append(params.Early(), metrics.Measure{Name: "first third", Decision: func(out metrics.Outcomes) float64 {
		if out.Hits() == 0 {
			return 0
		}
		return float64(out.Delays[out.Hits()/3])
	}})
}

func named(t testing.TB, name string) metrics.Measure {
	t.Helper()
	m, err := metrics.Find(append(earlyMeasures(), metrics.Classify()...), name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// plainly measures a run as the leaderboard does.
func plainly(s Study, run Run, m metrics.Measure) float64 {
	switch {
	case m.Class != nil:
		return m.Class(metrics.Confuse(s.Labels, run.Answers, s.Classes))
	case m.Ranking != nil:
		return m.Ranking(metrics.Rank(s.Labels, run.Scores))
	}
	out := metrics.Tally(s.Labels, run.Answers)
	out.NegativeWeight = s.NegativeWeight
	return m.Decision(out)
}

// plainlySwapped is the difference of two runs after they have exchanged some subjects' answers and ranks.
func plainlySwapped(s Study, a, b Run, m metrics.Measure, swapped mask) float64 {
	byRank := func(run Run) Run {
		ranks := make([]float64, len(run.Scores))
		for i, score := range run.Scores {
			for _, other := range run.Scores {
				if other < score {
					ranks[i]++
				} else if other == score {
					ranks[i] += 0.5
				}
			}
		}
		return Run{slices.Clone(run.Answers), ranks}
	}
	a, b = byRank(a), byRank(b)
	for i := range s.Labels {
		if swapped.bit(i) == 1 {
			a.Answers[i], b.Answers[i] = b.Answers[i], a.Answers[i]
			a.Scores[i], b.Scores[i] = b.Scores[i], a.Scores[i]
		}
	}
	return plainly(s, a, m) - plainly(s, b, m)
}

// plainlyDrawn measures a run on a list of subjects with repeats.
func plainlyDrawn(s Study, run Run, m metrics.Measure, subjects []int) float64 {
	drawn, labels := Run{}, []int{}
	for _, i := range subjects {
		labels = append(labels, s.Labels[i])
		drawn.Answers, drawn.Scores = append(drawn.Answers, run.Answers[i]), append(drawn.Scores, run.Scores[i])
	}
	s.Labels = labels
	return plainly(s, drawn, m)
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 || math.IsNaN(a) && math.IsNaN(b) }

func drawStudy(t *rapid.T) (Study, [2]Run, []metrics.Measure) {
	n := rapid.SampledFrom([]int{1, 2, 7, 64, 65, 150, 300}).Draw(t, "subjects")
	ints := func(most int) []int { return rapid.SliceOfN(rapid.IntRange(0, most), n, n).Draw(t, "values") }
	s, measures := Study{Labels: ints(1), NegativeWeight: rapid.SampledFrom([]float64{0, 2.5}).Draw(t, "weight")}, earlyMeasures()
	most := rapid.SampledFrom([]int{1, 9, 3000}).Draw(t, "latest")
	if rapid.Bool().Draw(t, "classify") {
		s, measures, most = Study{Labels: ints(2), Classes: 4}, metrics.Classify(), 3
	}
	s.Labels[0] = 1
	var runs [2]Run
	for i := range runs {
		runs[i].Answers = ints(most)
		for _, score := range ints(rapid.SampledFrom([]int{0, 3, 1000}).Draw(t, "highest")) {
			runs[i].Scores = append(runs[i].Scores, float64(score))
		}
	}
	return s, runs, measures
}

func TestEverySwapIsMeasuredAsTheBoardWouldMeasureIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, runs, measures := drawStudy(t)
		random, swapped := s.generator(swapStream, rapid.IntRange(0, 1000).Draw(t, "block")), newMask(len(s.Labels))
		for _, m := range measures {
			sw := s.swapper(runs[:], m)
			for range 3 {
				for i := range swapped {
					swapped[i] = random.Uint64()
				}
				sw.cut(0, swapped)
				sw.cut(1, swapped)
				if got, want := sw.difference(0, 1), plainlySwapped(s, runs[0], runs[1], m, swapped); !near(got, want) {
					t.Fatalf("%s: got %v, want %v", m.Name, got, want)
				}
			}
		}
	})
}

func TestAScreenNeverRulesOutAnExtremeSwap(t *testing.T) {
	ruledOut := 0
	rapid.Check(t, func(t *rapid.T) {
		s, runs, measures := drawStudy(t)
		random, swapped := s.generator(swapStream, 0), newMask(len(s.Labels))
		for _, m := range measures {
			if m.Shape != metrics.OfCounts && m.Shape != metrics.OfMedian {
				continue
			}
			// Any level must do, and one that some swap reaches exactly is the hardest.
			sw, pair := s.swapper(runs[:], m), &test{a: 0, b: 1}
			var screen *screen
			for draw := range 200 {
				for i := range swapped {
					swapped[i] = random.Uint64()
				}
				sw.cut(0, swapped)
				sw.cut(1, swapped)
				difference := math.Abs(sw.difference(0, 1))
				if draw%20 == 0 {
					pair.observed = difference
					screen = &newScreens(sw, []*test{pair})[0]
				}
				if screen.rulesOut() {
					if ruledOut++; !(difference < pair.observed-rounding) {
						t.Fatalf("%s: ruled out %v against %v", m.Name, difference, pair.observed)
					}
				}
			}
		}
	})
	if ruledOut < 1000 {
		t.Errorf("only %d swaps were ruled out", ruledOut)
	}
}

func TestEverySampleIsMeasuredAsTheBoardWouldMeasureIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, runs, measures := drawStudy(t)
		r, drawn := s.resampler(runs[0], measures), newSample(len(s.Labels))
		for range 3 {
			// Rapid favours small numbers, so some subjects are drawn far more often than chance would have it.
			var subjects []int
			clear(drawn.times)
			for _, label := range s.Labels {
				i := rapid.IntRange(0, len(s.Labels)-1).Draw(t, "subject")
				for s.Labels[i] != label || drawn.times[i] == math.MaxUint8 {
					i = (i + 1) % len(s.Labels)
				}
				subjects = append(subjects, i)
				drawn.times[i]++
			}
			drawn.slice()
			r.load(drawn)
			for _, m := range measures {
				if got, want := r.value(&m), plainlyDrawn(s, runs[0], m, subjects); !near(got, want) {
					t.Fatalf("%s: got %v, want %v", m.Name, got, want)
				}
			}
		}
	})
}

// agrees allows a share that was estimated from Draws draws four standard errors.
func agrees(estimate, exact float64) bool {
	return math.Abs(estimate-exact) <= 4*math.Sqrt(exact*(1-exact)/Draws)+2.0/Draws
}

func TestPAgreesWithEnumerationOfAllSwaps(t *testing.T) {
	scoresA, scoresB := []float64{9, 8, 7, 7, 6, 2, 1, 7, 3, 0, 0, 1}, []float64{.1, .9, .2, .3, .3, .8, .1, .7, .6, .5, .3, .2}
	for _, c := range []struct {
		study    Study
		a, b     Run
		measures []metrics.Measure
	}{
		{
			Study{Labels: []int{1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0}},
			Run{[]int{1, 2, 4, 3, 9, 60, 0, 0, 0, 5, 0, 0}, scoresA}, Run{[]int{7, 90, 0, 3, 0, 200, 40, 1, 0, 0, 8, 2}, scoresB},
			earlyMeasures(),
		},
		{
			Study{Labels: []int{0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2}, Classes: 3},
			Run{[]int{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 0}, scoresA}, Run{[]int{0, 1, 2, 0, 0, 0, 0, 1, 0, 1, 2, 1}, scoresB},
			metrics.Classify(),
		},
	} {
		for _, m := range c.measures {
			observed, extreme, all := math.Abs(plainlySwapped(c.study, c.a, c.b, m, mask{0})), 0.0, uint64(1)<<len(c.study.Labels)
			for swapped := range all {
				if !(math.Abs(plainlySwapped(c.study, c.a, c.b, m, mask{swapped})) < observed-1e-12) {
					extreme++
				}
			}
			if got, want := c.study.Test([]Run{c.a, c.b}, m)[0][1], extreme/float64(all); !agrees(got, want) {
				t.Errorf("%s: p = %v, exactly %v", m.Name, got, want)
			}
		}
	}
}

func TestBootstrapAgreesWithEnumerationOfAllSamples(t *testing.T) {
	s := Study{Labels: []int{1, 1, 1, 1, 0, 0, 0}}
	run := Run{[]int{1, 6, 120, 0, 3, 0, 0}, []float64{4, 3, 3, 0, 3, 1, 5}}
	measures := earlyMeasures()
	values := s.Bootstrap([]Run{run}, measures)[0]
	for i, m := range measures {
		var exact []float64
		for code := range 4 * 4 * 4 * 4 * 3 * 3 * 3 {
			rest := code >> 8
			subjects := []int{code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6 & 3, 4 + rest%3, 4 + rest/3%3, 4 + rest/9}
			exact = append(exact, plainlyDrawn(s, run, m, subjects))
		}
		upTo := func(values []float64, limit float64) (share float64) {
			for _, value := range values {
				if value <= limit+1e-12 {
					share++
				}
			}
			return share / float64(len(values))
		}
		for _, limit := range slices.CompactFunc(slices.Sorted(slices.Values(exact)), near) {
			if got, want := upTo(values[i], limit), upTo(exact, limit); !agrees(got, want) {
				t.Errorf("%s is at most %v in %v of the draws, exactly %v", m.Name, limit, got, want)
			}
		}
	}
}

func TestPercentileEqualsSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 30), func(n int) float64 { return float64(n) }), 1, 200).Draw(t, "values")
		got, sorted := Percentile(append(slices.Clone(values), math.NaN())), slices.Sorted(slices.Values(values))
		for i, q := range []float64{0.025, 0.975} {
			at := q * float64(len(sorted)-1)
			low, high := sorted[int(at)], sorted[int(math.Ceil(at))]
			if want := low + (at-math.Floor(at))*(high-low); !near(got[i], want) {
				t.Fatalf("quantile %v is %v, want %v", q, got[i], want)
			}
		}
	})
}
