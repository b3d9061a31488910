package stats

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"earlymark/harness/metrics"
)

// testdata/scipy_reference.py wrote the file.
func TestAgreesWithSciPy(t *testing.T) {
	var reference struct {
		Means []struct {
			Measure              string
			Labels               []int
			Answers              [2][]int
			Interval, Difference Interval
			P                    float64
		}
		Tau struct {
			X, Y []int
			Tau  float64
		}
		Percentile struct {
			Values   []float64
			Interval Interval
		}
	}
	text, err := os.ReadFile("testdata/scipy.json")
	if err == nil {
		err = json.Unmarshal(text, &reference)
	}
	if err != nil || len(reference.Means) != 2 {
		t.Fatal("cannot read the reference: ", err)
	}
	for _, c := range reference.Means {
		s, m := Study{Labels: c.Labels, Classes: 3, Seed: 1}, named(t, c.Measure)
		runs := []Run{{Answers: c.Answers[0]}, {Answers: c.Answers[1]}}
		values := s.Bootstrap(runs, []metrics.Measure{m})
		differences := make([]float64, Draws)
		for i := range differences {
			differences[i] = values[0][0][i] - values[1][0][i]
		}
		for _, pair := range [][2]Interval{{Percentile(values[0][0]), c.Interval}, {Percentile(differences), c.Difference}} {
			got, want := pair[0], pair[1]
			// A bound's standard error is 0.7% of the width, and accuracy moves in steps of 3% of it.
			if slack := 0.04 * (want[1] - want[0]); math.Abs(got[0]-want[0]) > slack || math.Abs(got[1]-want[1]) > slack {
				t.Errorf("%s: interval %v, SciPy's %v", c.Measure, got, want)
			}
			t.Logf("%s: interval %.4f, SciPy's %.4f", c.Measure, got, want)
		}
		p := s.Test(runs, m)[0][1]
		if !agrees(p, c.P) {
			t.Errorf("%s: p = %v, SciPy's %v", c.Measure, p, c.P)
		}
		t.Logf("%s: p = %.4f, SciPy's %.4f", c.Measure, p, c.P)
	}
	if got := Tau(reference.Tau.X, reference.Tau.Y); !near(got, reference.Tau.Tau) {
		t.Errorf("tau = %v, SciPy's %v", got, reference.Tau.Tau)
	}
	if got, want := Percentile(reference.Percentile.Values), reference.Percentile.Interval; !near(got[0], want[0]) || !near(got[1], want[1]) {
		t.Errorf("percentiles %v, NumPy's %v", got, want)
	}
}

func TestIntervalOfF1AtERiskSize(t *testing.T) {
	s, run := Study{Labels: make([]int, 1400), Seed: 1}, Run{Answers: make([]int, 1400)}
	copy(s.Labels, slices.Repeat([]int{1}, 98))
	copy(run.Answers[98-73:], slices.Repeat([]int{1}, 73+34))
	got := Percentile(s.Bootstrap([]Run{run}, []metrics.Measure{named(t, "f1")})[0][0])
	if math.Abs(got[0]-0.644) > 0.004 || math.Abs(got[1]-0.777) > 0.004 {
		t.Errorf("73 true and 34 false positives give %v, want about 0.644 to 0.777", got)
	}
}

func TestHolm(t *testing.T) {
	got, want := Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6, 0.7}), []float64{0.05, 0.12, 0.12, 0.03, 1, 1}
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThereAreAlwaysEnoughSwapsToPassHolm(t *testing.T) {
	for _, tests := range []int{1, 499, 500, 501, 1891, 11175} {
		if swaps := Swaps(tests); swaps < Draws || float64(tests)*(1/float64(swaps+1)) > Alpha {
			t.Errorf("%d tests get %d swaps", tests, swaps)
		}
	}
}

func TestRanksAndStability(t *testing.T) {
	nan, lowest := math.NaN(), metrics.Measure{LowerIsBetter: true}
	if got := Ranks([]float64{2, nan, 1, 2, nan}, lowest); !slices.Equal(got, []int{2, 4, 1, 2, 4}) {
		t.Errorf("ranks %v", got)
	}
	got := Stability([][]float64{{1, 1, 1, nan}, {2, 2, 1, 2}}, lowest)
	if want := [][]float64{{0.75, 0.25}, {0.5, 0.5}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("stability %v, want %v", got, want)
	}
}
