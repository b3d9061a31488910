package tune

import (
	"flag"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/trace"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func drawTrace(t *rapid.T) (*trace.Trace, []int) {
	tr := trace.New(rapid.IntRange(1, 8).Draw(t, "subjects"), nil)
	labels := rapid.SliceOfN(rapid.IntRange(0, 1), len(tr.Subjects), len(tr.Subjects)).Draw(t, "labels")
	labels[0] = 1
	for i := range tr.Subjects {
		// Long quiet stretches with a few peaks are what the index skips over.
		scores := make([]float64, rapid.IntRange(0, 90).Draw(t, "posts"))
		for n := range scores {
			scores[n] = -3
		}
		for range rapid.IntRange(0, 12).Draw(t, "peaks") {
			if len(scores) > 0 {
				scores[rapid.IntRange(0, len(scores)-1).Draw(t, "round")] = float64(rapid.IntRange(-6, 6).Draw(t, "score")) / 2
			}
		}
		tr.Subjects[i] = trace.History{Scores: scores, Alert: rapid.IntRange(0, len(scores)).Draw(t, "own alert")}
		tr.Rounds = max(tr.Rounds, len(scores))
	}
	return tr, labels
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func TestSearchEqualsBruteForce(t *testing.T) {
	all := metrics.Official().Decision()
	for _, kind := range schedule.Kinds() {
		t.Run(kind.Name, rapid.MakeCheck(func(t *rapid.T) {
			search := Search{Measure: rapid.SampledFrom(all).Draw(t, "measure"), Report: all}
			search.Trace, search.Labels = drawTrace(t)
			// min and max are drawn alike, so half of the thresholds fall.
			grid, points := Grid{}, []schedule.Values{{}}
			for _, p := range kind.Params() {
				choices := map[schedule.Scale][]float64{
					schedule.Level: {-3, -2.5, -1, 0, 0.5, 2, 3}, schedule.Score: {-3, -1, 0},
					schedule.Span: {0.5, 1, 8, 50, 400}, schedule.Count: {p.Least(), 2, 3, 7, 40, 200},
				}[p.Scale]
				grid[p.Name] = rapid.SliceOfNDistinct(rapid.SampledFrom(choices), 1, 3, rapid.ID).Draw(t, p.Name)
				var more []schedule.Values
				for _, point := range points {
					for _, value := range grid[p.Name] {
						more = append(more, maps.Clone(point))
						more[len(more)-1][p.Name] = value
					}
				}
				points = more
			}
			outcomes, best := map[string]metrics.Outcomes{}, math.NaN()
			for _, point := range points {
				if s, err := schedule.New(kind.Name, point); err == nil {
					outcomes[s.String()] = metrics.Tally(search.Labels, s.Alerts(search.Trace))
					if value := search.Measure.Decision(outcomes[s.String()]); search.Measure.Better(value, best) {
						best = value
					}
				}
			}
			search.Space = Space{Kinds: []string{kind.Name}, Grid: grid}
			search.Visit = func(s schedule.Schedule, values []float64) {
				for i, m := range all {
					if want := m.Decision(outcomes[s.String()]); !same(values[i], want) {
						t.Fatalf("%v: %s is %v, want %v", s, m.Name, values[i], want)
					}
				}
			}
			found, err := search.Run(t.Context())
			if len(outcomes) == 0 && err != nil {
				return
			}
			if err != nil || found.Schedules != len(outcomes) || !same(found.Value, best) ||
				!same(search.Measure.Decision(outcomes[found.Best.String()]), best) {
				t.Fatalf("found %+v (%v), want %v among %d", found, err, best, len(outcomes))
			}
		}))
	}
}

func separable() Search {
	f1, _ := metrics.Find(metrics.Official().Decision(), "f1")
	return Search{Measure: f1, Labels: []int{1, 1, 0, 0}, Trace: &trace.Trace{Rounds: 2, Subjects: []trace.History{
		{Scores: []float64{0.999993, 0.99}}, {Scores: []float64{0.2, 0.999992}}, {Scores: []float64{0.999991, 0.1}}, {Scores: []float64{0.3}},
	}}}
}

func TestDerivedGridSeparatesCloseScores(t *testing.T) {
	search := separable()
	search.Space = Space{Kinds: []string{"constant"}, Fixed: schedule.Values{"wait": 0}}
	if found, err := search.Run(t.Context()); err != nil || found.Best.String() != "constant threshold=0.999992" {
		t.Errorf("found %+v, %v", found, err)
	}
}

func TestTiesAndEdges(t *testing.T) {
	search := separable()
	for _, c := range []struct {
		thresholds  []float64
		best, edges string
	}{
		{[]float64{0.7, 0.1, 0.5, 0.6, 2}, "constant threshold=0.6", ""},
		{[]float64{0.1, 0.5}, "constant threshold=0.5", "threshold=0.5"},
	} {
		search.Space = Space{Kinds: []string{"constant"}, Grid: Grid{"threshold": c.thresholds}}
		found, err := search.Run(t.Context())
		if err != nil || found.Best.String() != c.best || strings.Join(found.Edges, " ") != c.edges {
			t.Errorf("%v: found %+v, %v", c.thresholds, found, err)
		}
	}
}

func TestChoosesAmongKinds(t *testing.T) {
	search := separable()
	search.Trace.Subjects = []trace.History{{Scores: []float64{1, 1}}, {Scores: []float64{1, 1}}, {Scores: []float64{2, 0}}, {Scores: []float64{0, 2}}}
	search.Space = Space{Kinds: []string{"constant", "historic"}}
	if found, err := search.Run(t.Context()); err != nil || found.Best.Kind.Name != "historic" || found.Value != 1 {
		t.Errorf("found %+v, %v", found, err)
	}
}

func TestBadSpacesAreRefused(t *testing.T) {
	many, _ := ParseValues("1:200")
	for want, space := range map[string]Space{
		"the limit is 5000000": {Grid: Grid{"min": many, "max": many, "c": many}},
		`has no "threshold"`:   {Grid: Grid{"threshold": {1}}},
		"c must be above 0":    {Grid: Grid{"c": {0}}},
		"lists no value":       {Grid: Grid{"c": {}}},
		"both fixed":           {Grid: Grid{"c": {1}}, Fixed: schedule.Values{"c": 2}},
	} {
		space.Kinds = []string{"exponential"}
		if err := space.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestParseValues(t *testing.T) {
	if got, err := ParseValues("-1, 0.1:0.3:0.1,5:7,1:0:-1"); err != nil || !slices.Equal(got, []float64{-1, 0.1, 0.2, 0.3, 5, 6, 7, 1, 0}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{"", "a", "nan", "3:1", "1:2:0", "1:2:3:4", "0:1e18"} {
		if _, err := ParseValues(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
