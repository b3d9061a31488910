package stats

import (
	"flag"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"earlymark/harness/metrics"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// earlyMeasures are the official ones at one checkpoint.
func earlyMeasures() []metrics.Measure {
	params := metrics.Official()
	params.Checkpoints = []int{1}
	return params.Early()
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
		return m.Class(metrics.Confuse(s.Labels, run.Answers, max(s.Classes, slices.Max(run.Answers)+1)).Totals())
	case m.Ranking != nil:
		return m.Ranking(metrics.Rank(s.Labels, run.Scores))
	}
	out := metrics.Tally(s.Labels, run.Answers)
	out.NegativeWeight = s.NegativeWeight
	return m.Decision(out)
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

func drawStudy(t *rapid.T) (Study, []Entrant, []metrics.Measure) {
	n := rapid.SampledFrom([]int{30, 150, 7, 2, 1}).Draw(t, "subjects")
	ints := func(most int) []int { return rapid.SliceOfN(rapid.IntRange(0, most), n, n).Draw(t, "values") }
	s := Study{Labels: ints(1), Classes: 2, NegativeWeight: rapid.SampledFrom([]float64{0, 2.5}).Draw(t, "weight")}
	measures, most := earlyMeasures(), rapid.SampledFrom([]int{1, 9, 3000}).Draw(t, "latest")
	if rapid.Bool().Draw(t, "classify") {
		s, measures, most = Study{Classify: true, Labels: ints(2), Classes: 3}, metrics.Classify(), 4
	}
	s.Labels[0] = 1
	var entrants []Entrant
	for range 2 {
		run := Run{Answers: ints(most), Rounds: most}
		for _, score := range ints(rapid.SampledFrom([]int{0, 3, 1000}).Draw(t, "highest")) {
			run.Scores = append(run.Scores, float64(score))
		}
		entrants = append(entrants, Entrant{run})
	}
	return s, entrants, measures
}

func TestEverySampleIsMeasuredAsTheBoardWouldMeasureIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, entrants, measures := drawStudy(t)
		pool, random := s.newPool(), s.generator(rapid.IntRange(0, 1000).Draw(t, "block"))
		drawn := pool.newSample()
		for draw := range 6 {
			run := entrants[draw%2][0]
			pool.draw(drawn, random, draw < 3)
			pool.newLoader(run, measures)(drawn)
			var subjects []int
			for subject, times := range drawn.times {
				subjects = append(subjects, slices.Repeat([]int{subject}, int(times))...)
			}
			whole := s
			whole.Labels, run = pool.extend(run, 100)
			for _, m := range measures {
				if got, want := drawn.value(&m), plainlyDrawn(whole, run, m, subjects); !near(got, want) {
					t.Fatalf("%s: got %v, want %v", m.Name, got, want)
				}
			}
		}
	})
}

func TestAVerdictAgreesWithItsInterval(t *testing.T) {
	verdicts := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		s, entrants, measures := drawStudy(t)
		// A lead of any size: the first run is right on so many subjects.
		copy(entrants[0][0].Answers, s.Labels[:rapid.IntRange(0, len(s.Labels)).Draw(t, "right")])
		values := s.bootstrap(entrants, measures, block)
		for i, m := range measures {
			observed := plainly(s, entrants[0][0], m) - plainly(s, entrants[1][0], m)
			if math.IsNaN(observed) {
				continue
			}
			d := s.Subtract(observed, values[0][i], values[1][i])
			p, in := d.P(), d.Interval()
			if verdicts[p <= Alpha]++; p <= Alpha != (in[0] > 0 || in[1] < 0) || !(p > 0 && p <= 1) ||
				observed < in[0]-1e-12 || observed > in[1]+1e-12 {
				t.Fatalf("%s differs by %v, with p = %v and the interval %v", m.Name, observed, p, in)
			}
		}
	})
	if min(verdicts[true], verdicts[false]) < 30 {
		t.Errorf("too few verdicts of a kind: %v", verdicts)
	}
}

func TestRecallIsDrawnFromTwoBinomials(t *testing.T) {
	// Of 10 positives 8 are found. The easy phantom makes that 9 of 11, and the hard ones 9 of 12.
	s := Study{Labels: slices.Repeat([]int{1}, 10), Classes: 2}
	run := Run{Answers: []int{1, 1, 1, 1, 1, 1, 1, 1, 0, 0}, Rounds: 5}
	var shares [11]float64
	for _, recall := range s.Bootstrap([]Entrant{{run}}, []metrics.Measure{named(t, "recall")})[0][0] {
		shares[int(math.Round(10*recall))] += 1.0 / Draws
	}
	for hits, got := range shares {
		want := (distuv.Binomial{N: 10, P: 9.0 / 11}.Prob(float64(hits)) + distuv.Binomial{N: 10, P: 9.0 / 12}.Prob(float64(hits))) / 2
		if math.Abs(got-want) > 4*math.Sqrt(want/Draws)+1.0/Draws {
			t.Errorf("%d hits in %v of the draws, exactly %v", hits, got, want)
		}
	}
}

func TestAnIntervalEqualsSorting(t *testing.T) {
	s := Study{Labels: slices.Repeat([]int{1}, 10_000), Classes: 2}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 30), func(n int) float64 { return float64(n) }), 1, 200).Draw(t, "values")
		sorted, outside := slices.Sorted(slices.Values(values)), (len(values)-1)/40
		got := s.Interval(sorted[len(sorted)/2], append(values, math.NaN()))
		if want := (Interval{sorted[outside], sorted[len(sorted)-1-outside]}); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAnEntrantIsTheMeanOfItsReplicates(t *testing.T) {
	s, entrants := world{sizes: few, systems: twice(usual)}.draw(1)
	values := s.bootstrap(append(entrants, slices.Concat(entrants...)), earlyMeasures(), block)
	for i, means := range values[2] {
		for draw, mean := range means {
			if x, y := values[0][i][draw], values[1][i][draw]; !near(mean, (x+y)/2) {
				t.Fatalf("the mean of %v and %v is not %v", x, y, mean)
			}
		}
	}
}

func TestResultsDependOnTheSeedAlone(t *testing.T) {
	s, entrants := world{sizes: few, systems: twice(usual)}.draw(1)
	with := func(threads int, entrants []Entrant) [][][]float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return s.Bootstrap(entrants, []metrics.Measure{named(t, "flatency")})
	}
	one := with(1, entrants)
	if !reflect.DeepEqual(one, with(7, entrants)) {
		t.Error("seven threads give other results than one")
	}
	if !reflect.DeepEqual(one[1:], with(1, entrants[1:])) {
		t.Error("a run's draws depend on the other runs")
	}
	if s.Seed++; reflect.DeepEqual(one, with(1, entrants)) {
		t.Error("another seed gives the same results")
	}
}
