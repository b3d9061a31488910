package stats

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"earlymark/harness/metrics"
)

// A world makes test sets, and runs of one and the same system on them. Subjects differ in how
// plain their label is, so that runs agree more than by chance, as real ones do.
type world struct {
	sizes  []int // of the classes
	answer func(random *rand.Rand, label int, plainness float64) int
}

var (
	earlyWorld = world{[]int{300, 100}, func(random *rand.Rand, label int, plainness float64) int {
		if (plainness+random.NormFloat64() > -1.2) != (label == 1) {
			return 0
		}
		return 1 + int(random.ExpFloat64()*20)
	}}
	classWorld = world{[]int{200, 100, 60}, func(random *rand.Rand, label int, plainness float64) int {
		if plainness+random.NormFloat64() > 0 {
			return label
		}
		return random.IntN(3)
	}}
	simulated = map[string]world{"f1": earlyWorld, "erde5": earlyWorld, "erde50": earlyWorld, "flatency": earlyWorld, "weighted_f1": classWorld}
)

func (w world) draw(seed, scale, runs int) (Study, []Run) {
	random := rand.New(rand.NewPCG(uint64(seed), 7))
	s, list := Study{Classes: len(w.sizes), Seed: int64(seed)}, make([]Run, runs)
	for label, size := range w.sizes {
		for range size * scale {
			s.Labels = append(s.Labels, label)
			plainness := random.NormFloat64()
			for i := range list {
				list[i].Answers = append(list[i].Answers, w.answer(random, label, plainness))
				list[i].Scores = append(list[i].Scores, float64(label)+plainness+random.NormFloat64())
			}
		}
	}
	return s, list
}

// trials gives a rate of 5% a standard error of 0.7 points.
const trials = 1000

func TestIntervalsCoverTheTruth(t *testing.T) {
	for name, w := range simulated {
		m := named(t, name)
		population, runs := w.draw(-1, 1000, 1)
		truth, covered := plainly(population, runs[0], m), 0
		for trial := range trials {
			s, runs := w.draw(trial, 1, 1)
			if in := Percentile(s.bootstrap(runs, []metrics.Measure{m}, 500)[0][0]); in[0] <= truth && truth <= in[1] {
				covered++
			}
		}
		t.Logf("%s: %d of %d intervals cover", name, covered, trials)
		if covered < 920 || covered > 975 {
			t.Errorf("%s: want about 950", name)
		}
	}
}

func TestEqualSystemsAreCalledDifferentOneTimeInTwenty(t *testing.T) {
	check := func(name string, w world) {
		m, different := named(t, name), 0
		for trial := range trials {
			if s, runs := w.draw(trial, 1, 2); s.test(runs, m, 199)[0][1] <= Alpha {
				different++
			}
		}
		t.Logf("%s: %d of %d pairs differ", name, different, trials)
		if different < 28 || different > 72 {
			t.Errorf("%s: want about 50", name)
		}
	}
	for name, w := range simulated {
		check(name, w)
	}
	check("ndcg@100/1", earlyWorld)
}

func TestHolmHoldsTheLevelOverAWholeBoard(t *testing.T) {
	m, boards := named(t, "flatency"), 0
	for trial := range trials {
		s, runs := earlyWorld.draw(trial, 1, 5)
		var raw []float64
		for i, p := range s.test(runs, m, 999) {
			raw = append(raw, p[:i]...)
		}
		if slices.Min(Holm(raw)) <= Alpha {
			boards++
		}
	}
	t.Logf("%d of %d boards of five equal systems show any difference", boards, trials)
	if boards < 15 || boards > 65 {
		t.Error("want a little under 50")
	}
}

func TestOnlyTestsThatAreStillOpenGoOn(t *testing.T) {
	s, runs := earlyWorld.draw(1, 1, 2)
	runs = append(runs, Run{Answers: make([]int, len(s.Labels))})
	m := named(t, "f1")
	p, alone := s.test(runs, m, 12_345), s.Test(runs[:2], m)
	if p[0][2] != 1.0/12_346 || p[0][1] != alone[0][1] {
		t.Errorf("p = %v; the first two alone give %v", p, alone)
	}
}

func TestResultsDependOnTheSeedAlone(t *testing.T) {
	s, runs := earlyWorld.draw(1, 1, 3)
	measures := []metrics.Measure{named(t, "flatency")}
	with := func(threads int) []any {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return []any{s.Bootstrap(runs, measures), s.Test(runs, measures[0])[2][:2]}
	}
	one := with(1)
	if !reflect.DeepEqual(one, with(7)) {
		t.Error("seven threads give other results than one")
	}
	if !reflect.DeepEqual(s.Bootstrap(runs[2:], measures)[0], s.Bootstrap(runs, measures)[2]) {
		t.Error("a run's draws depend on the other runs")
	}
	s.Seed++
	if other := with(1); reflect.DeepEqual(one[0], other[0]) || reflect.DeepEqual(one[1], other[1]) {
		t.Error("another seed gives the same results")
	}
}
