package leaderboard

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// underSeeds makes one run of some, under the seeds from 1 on.
func underSeeds(runs ...result.Entry) result.Entry {
	for i := range runs {
		runs[i].Seed = int64(i + 1)
	}
	return result.Replicated(runs)
}

func TestARowIsTheMeanOfItsSeedsInEveryFormat(t *testing.T) {
	axis := result.Axis{Name: "n", Value: "1"}
	run := underSeeds(oneAlert("a/1", 2, axis), oneAlert("a/1", 4, axis), oneAlert("a/1", 9, axis))
	run.Replay, run.Repeats[1].Replay = result.Cost{Wall: 1, ScoredPosts: 30}, result.Cost{Wall: 5, ScoredPosts: 60, Unconfined: true}
	only := func(format render.Format, pivot *Pivot) string {
		return written(t, Layout{Format: format, Pivot: pivot, Measures: []string{"latency"}}, "", run)
	}
	holdsAll(t, only(render.Terminal, nil), "a/1 (unconfined) 5.0 ± 3.6", "deviation of 3 seeds", "not further seeds", "2.00 s")
	holdsAll(t, only(render.LaTeX, nil), `5.0 $\pm$ 3.6`)
	holdsAll(t, only(render.Terminal, &Pivot{}), "1 5.0 ± 3.6")
	holdsAll(t, only(render.CSV, nil), ",latency_sd,seeds ", ",3.605551275463989,3")
	holdsAll(t, only(render.CSV, &Pivot{}), "n,latency,latency_sd,marks 1,5,3.605551275463989,unconfined")

	type figures struct {
		Seed            int
		Metrics, Spread map[string]float64
		ReplayCost      result.Cost `json:"replay_cost"`
		Replicates      []figures
	}
	var doc struct{ Boards []struct{ Runs []figures } }
	if err := json.Unmarshal([]byte(only(render.JSON, nil)), &doc); err != nil {
		t.Fatal(err)
	}
	got := doc.Boards[0].Runs[0]
	if last := got.Replicates[2]; got.Metrics["latency"] != 5 || got.Spread["latency"] != math.Sqrt(13) || got.ReplayCost.ScoredPosts != 30 ||
		last.Seed != 3 || last.Metrics["latency"] != 9 || last.ReplayCost.ScoredPosts != 60 {
		t.Errorf("got %+v", got)
	}
}

func TestAMeanIsUndefinedIfAnySeedIs(t *testing.T) {
	stored := earlyBoard([]int{1, 0}, underSeeds(alerting("lucky", 1, 0), alerting("lucky", 0, 0)), alerting("slow", 90, 0))
	b := rank(t, stored, Options{RankBy: "latency"})
	expect(t, b, values("latency"), "slow:90 lucky:NaN")
	expect(t, b, values("recall"), "slow:1 lucky:0.5")
	if _, has := b.Rows[1].Intervals["latency"]; has || b.Pairs != nil {
		t.Errorf("intervals %v, tests %v", b.Rows[1].Intervals, b.Pairs)
	}
}

func TestEqualSeedsChangeNothing(t *testing.T) {
	once := counted("once", 50, 7, 3)
	b := rank(t, earlyBoard(firstPositive(13, 50), once, underSeeds(counted("thrice", 50, 7, 3), once, once)), Options{})
	expect(t, b, ranks, "once:1 thrice:1")
	if x, y := b.Rows[0], b.Rows[1]; !reflect.DeepEqual(x.Intervals, y.Intervals) || y.Stability[0] != 1 || y.Spread["erde5"] != 0 {
		t.Errorf("got %v, %v and %v; want the intervals %v", y.Intervals, y.Stability, y.Spread, x.Intervals)
	}
}

func TestTestsCompareTheMeans(t *testing.T) {
	good, poor := counted("a", 200, 58, 0), counted("a", 200, 10, 30)
	stored := earlyBoard(firstPositive(60, 200), underSeeds(good, poor), counted("b", 200, 58, 0))
	c, err := Compare(stored, "a", "b", Options{RankBy: "recall"})
	if err != nil || math.Abs(c.Difference+24.0/60) > 1e-15 || !c.Significant() || c.Interval[1] >= 0 {
		t.Fatal(c, err)
	}
	b := rank(t, stored, Options{RankBy: "recall"})
	if in := b.Rows[1].Intervals["recall"]; b.Pairs[0].P != c.P || in[0] > 34.0/60 || in[1] < 34.0/60 || in[1] > 0.7 {
		t.Errorf("p = %v, and the interval is %v", b.Pairs[0].P, in)
	}
}

func TestFiguresByClassAreMeansToo(t *testing.T) {
	b := rank(t, classBoard("NNOO", underSeeds(classifying("a", "NNOO"), classifying("a", "NNNO"))), Options{})
	if got := b.classes().Column("recall:O").Cells[0].Text; got != "0.750 ± 0.354" {
		t.Errorf("the recall of O is %s", got)
	}
	holdsAll(t, confusion(b.Rows[0]).Notes[0], "only the first, seed 1.")
}

func TestOneNoteSaysWhatEachRunWasTrainedOn(t *testing.T) {
	for want, sizes := range map[string][]int{
		"Trained on 9 subjects: every run.":                   {9, 9, 9},
		"Trained on 9 subjects: every run but b.":             {9, 0, 9},
		"Trained on 9 subjects: a. Trained on 1 subject: c. ": {9, 0, 1},
	} {
		runs := []result.Entry{oneAlert("a", 1), oneAlert("b", 2), oneAlert("c", 3)}
		for i, size := range sizes {
			runs[i].TrainedOn = size
		}
		holdsAll(t, written(t, Layout{}, "", runs...), want)
	}
}
