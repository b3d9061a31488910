package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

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
	for adjusted, want := range map[float64][2]color.RGBA{0.01: {better, worse}, 0.06: {undecided, undecided}} {
		first, second := verdict(leaderboard.Pair{P: 0.01, Adjusted: adjusted})
		equal(t, [2]color.RGBA{first, second}, want)
	}
}

func TestAThinnedCurveKeepsItsSpikesAndGaps(t *testing.T) {
	ys := make([]float64, 100_000)
	ys[31_415], ys[50_000], ys[77_777] = 100, math.Inf(-1), -100
	var canvas recorder.Canvas
	area := surface{draw.NewCanvas(&canvas, 100, 200), newAxis("", 1, 100_000, nil), newAxis("", -100, 100, nil)}
	area.curve(signalLine, counting(len(ys)), ys)
	path := canvas.Actions[len(canvas.Actions)-1].(*recorder.Stroke).Path
	var heights []vg.Length
	pieces := 0
	for _, part := range path {
		if heights = append(heights, part.Pos.Y); part.Type == vg.MoveComp {
			pieces++
		}
	}
	equal(t, slices.Compact(heights), []vg.Length{100, 200, 100, 0, 100})
	if pieces != 2 || len(path) > 20 {
		t.Errorf("%d pieces of %d points", pieces, len(path))
	}
}

func TestALongNameKeepsItsEndAndItsMarks(t *testing.T) {
	r := leaderboard.Row{Entry: result.Entry{Name: "lr-bert/concat2/exponential/erde50", Replay: result.Cost{Unconfined: true}}}
	equal(t, body.label(r.Label(), 300), "lr-bert/concat2/exponential/erde50 (unconfined)")
	equal(t, body.label(r.Label(), 110), "lr-bert/…l/erde50 (unconfined)")
}
