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
	}
	text, err := os.ReadFile("testdata/scipy.json")
	if err == nil {
		err = json.Unmarshal(text, &reference)
	}
	if err != nil || len(reference.Means) != 2 {
		t.Fatal("cannot read the reference: ", err)
	}
	for _, c := range reference.Means {
		s, m := Study{Classify: c.Measure == "accuracy", Labels: c.Labels, Classes: slices.Max(c.Labels) + 1, Seed: 1}, named(t, c.Measure)
		a, b := Run{Answers: c.Answers[0], Rounds: 9}, Run{Answers: c.Answers[1], Rounds: 9}
		values := s.Bootstrap([]Entrant{{a}, {b}}, []metrics.Measure{m})
		difference := s.Subtract(plainly(s, a, m)-plainly(s, b, m), values[0][0], values[1][0])
		for _, pair := range [][2]Interval{{s.Interval(plainly(s, a, m), values[0][0]), c.Interval}, {difference.Interval(), c.Difference}} {
			got, want := pair[0], pair[1]
			// SciPy has no phantoms, and accuracy moves in steps of 3% of the width.
			if slack := 0.07 * (want[1] - want[0]); math.Abs(got[0]-want[0]) > slack || math.Abs(got[1]-want[1]) > slack {
				t.Errorf("%s: interval %v, SciPy's %v", c.Measure, got, want)
			}
			t.Logf("%s: interval %.4f, SciPy's %.4f", c.Measure, got, want)
		}
		p := difference.P()
		if math.Abs(p-c.P) > 0.03 {
			t.Errorf("%s: p = %v, SciPy's %v", c.Measure, p, c.P)
		}
		t.Logf("%s: p = %.4f, SciPy's %.4f", c.Measure, p, c.P)
	}
	if got := Tau(reference.Tau.X, reference.Tau.Y); !near(got, reference.Tau.Tau) {
		t.Errorf("tau = %v, SciPy's %v", got, reference.Tau.Tau)
	}
}

func TestIntervalOfF1AtERiskSize(t *testing.T) {
	s, run := Study{Labels: make([]int, 1400), Classes: 2, Seed: 1}, Run{Answers: make([]int, 1400)}
	copy(s.Labels, slices.Repeat([]int{1}, 98))
	copy(run.Answers[98-73:], slices.Repeat([]int{1}, 73+34))
	got := s.Interval(146.0/205, s.Bootstrap([]Entrant{{run}}, []metrics.Measure{named(t, "f1")})[0][0])
	if math.Abs(got[0]-0.644) > 0.008 || math.Abs(got[1]-0.777) > 0.008 {
		t.Errorf("73 true and 34 false positives give %v, want about 0.644 to 0.777", got)
	}
}

func TestHolm(t *testing.T) {
	got, want := Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6, 0.7}), []float64{0.05, 0.12, 0.12, 0.03, 1, 1}
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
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
