package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

// sceneOf is a board with one run, which alerts when the mean of two scores reaches 5, after a wait
// of one post.
func sceneOf(t *testing.T, opt leaderboard.Options) (Scene, leaderboard.Row) {
	t.Helper()
	subjects := []struct {
		label  int
		scores []float64
	}{
		{1, []float64{0, 0, 0}}, {1, []float64{9, 0, 0}}, {1, []float64{0, 2, 4}}, {1, []float64{1, 1}}, {1, nil},
		{1, []float64{5, 5}}, {1, []float64{0, 4, 6}}, {1, []float64{6, 6, 0}},
		{0, []float64{0, 0, 0, 20}}, {0, []float64{6, 6}}, {0, []float64{0}}, {0, []float64{0}},
	}
	scores, truth := trace.New(len(subjects), nil), collection.Truth{Classes: collection.Binary()}
	scores.Rounds, scores.Finished = 4, true
	for i, s := range subjects {
		scores.Subjects[i].Scores, truth.IDs, truth.Labels = s.scores, append(truth.IDs, fmt.Sprint(i)), append(truth.Labels, s.label)
	}
	rule, err := schedule.New("average", schedule.Values{"threshold": 5, "n": 2, "wait": 1})
	if err != nil {
		t.Fatal(err)
	}
	opt.NoStatistics = true
	b, err := leaderboard.Rank(result.Board{
		Task: task.Early, Truth: truth, Params: metrics.Official(), Runs: []result.Entry{{Name: "run", Trace: scores, Schedule: &rule}},
	}, opt)
	if err != nil {
		t.Fatal(err)
	}
	return Scene{Board: b, Featured: b.Rows}, b.Rows[0]
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func outcomes(cases []Case) (list []string) {
	for _, c := range cases {
		list = append(list, fmt.Sprintf("%d: %s (%d)", c.Subject, c.Outcome, c.Round))
	}
	return list
}

func TestMistakesAreTheNarrowestTheMiddleAndTheWidest(t *testing.T) {
	s, r := sceneOf(t, leaderboard.Options{})
	cases := s.Cases(r, nil)
	equal(t, outcomes(cases), []string{"1: missed (2)", "3: missed (2)", "0: missed (2)", "9: false alarm at post 2 (2)", "8: false alarm at post 4 (4)"})
	equal(t, cases[0].signal, []float64{9, 4.5, 0})
	equal(t, cases[0].threshold, []float64{math.Inf(1), 5, 5})
	equal(t, outcomes(s.Cases(r, []int{6, 10, 4})), []string{"6: found at post 3 (3)", "10: rightly no alert (0)", "4: missed (0)"})
}

func TestADeadlineEndsTheCurves(t *testing.T) {
	s, r := sceneOf(t, leaderboard.Options{Deadline: 2})
	c := s.Cases(r, []int{6})[0]
	equal(t, c.Outcome, "missed")
	equal(t, c.signal, []float64{0, 2})
	rounds, _ := s.alerted(r, 1)
	equal(t, slices.Max(rounds), 2)
}

func TestAlertsAddUpToTheBoardsRecall(t *testing.T) {
	s, r := sceneOf(t, leaderboard.Options{})
	rounds, shares := s.alerted(r, 1)
	equal(t, rounds, []float64{1, 2, 2, 3, 3, 4})
	equal(t, shares, []float64{0, 0, 0.25, 0.25, r.Values["recall"], r.Values["recall"]})
	equal(t, s.counts(r, 2), [][]int{{3, 5}, {2, 2}})
}

func TestOnlyACorrectedPValueGivesAVerdict(t *testing.T) {
	for adjusted, want := range map[float64][2]colour{0.01: {better, worse}, 0.06: {undecided, undecided}} {
		first, second := verdict(leaderboard.Pair{P: 0.01, Adjusted: adjusted})
		equal(t, [2]colour{first, second}, want)
	}
}

func TestAThinnedCurveKeepsItsSpikesAndGaps(t *testing.T) {
	ys := make([]float64, 100_000)
	ys[31_415], ys[50_000], ys[77_777] = 100, math.Inf(-1), -100
	p := panel{across: axis{low: 1, high: 100_000}, up: axis{low: -100, high: 100}, Figure: &Figure{}, box: box{0, 0, 100, 200}}
	p.curve(signalLine, counting(len(ys)), ys)
	lines := p.marks[0].(shape).lines
	var heights []float64
	for _, at := range slices.Concat(lines...) {
		heights = append(heights, at.y)
	}
	if len(lines) != 2 || len(heights) > 20 {
		t.Errorf("%d pieces of %d points", len(lines), len(heights))
	}
	equal(t, slices.Compact(heights), []float64{100, 0, 100, 200, 100})
}

func TestALongNameKeepsItsPartsAndItsMarks(t *testing.T) {
	r := leaderboard.Row{Entry: result.Entry{Name: "lr-bert/concat2/exponential/erde50", Replay: result.Cost{Unconfined: true}}}
	equal(t, body.label(r.Label(), 300), "lr-bert/concat2/exponential/erde50 (unconfined)")
	equal(t, body.label(r.Label(), 160), "lr-bert/concat2/exp…tial/erde50 (unconfined)")
}

func TestShortenedNamesDifferAndFit(t *testing.T) {
	var crossed, alike []string
	for i := range 12 {
		settings := []string{"distilbert", fmt.Sprint("concat", i%3), []string{"constant", "exponential"}[i/6], []string{"erde5", "erde50"}[i%2]}
		crossed = append(crossed, strings.Join(settings, "/"))
		alike = append(alike, fmt.Sprintf("a long start that all share %d and a long end that all share", i))
	}
	for _, names := range [][]string{crossed, alike, {"abcdefghijklmnopqrstuvwxyz", "abcdefgHijklmnopqrstuvwxyz"}} {
		for width := 50.0; width < 250; width += 7 {
			seen := map[string]bool{}
			for _, name := range names {
				short := body.fit(name, width, names...)
				if seen[short] || body.width(short) > width {
					t.Errorf("in %g points, %q is taken or too wide", width, short)
				}
				seen[short] = true
			}
		}
	}
}

func TestAMissWithinTheWaitSaysSo(t *testing.T) {
	s, r := sceneOf(t, leaderboard.Options{})
	r.Trace.Subjects[1].Scores = []float64{9}
	equal(t, s.Cases(r, []int{1})[0].Outcome, "missed: ends within the wait")
}
