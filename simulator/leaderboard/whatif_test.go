package leaderboard

import (
	"math"
	"slices"
	"testing"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/result"
)

func threeStyles() result.Board {
	return earlyBoard([]int{1, 1, 0, 0},
		alerting("patient", 30, 30, 0, 0), alerting("eager", 1, 1, 1, 1), alerting("late", 200, 0, 0, 0))
}

func TestTheOfficialBoardIsNoWhatIf(t *testing.T) {
	params := metrics.Official()
	if b := rank(t, threeStyles(), Options{RankBy: "F-latency", Params: &params}); b.WhatIf != nil {
		t.Errorf("got %+v", b.WhatIf)
	}
}

func TestOtherRulesShowWhoMoves(t *testing.T) {
	steep, dear := metrics.Official(), metrics.Official()
	steep.P, dear.FalseAlarmCost = 0.1, new(5.0)
	for _, c := range []struct {
		opt          Options
		change, want string
		tau          float64
	}{
		{Options{RankBy: "erde10"}, "ranked by ERDE10, not Flatency", "eager:2 patient:1 late:3", 1.0 / 3},
		{Options{Params: &steep}, "p = 0.1", "eager:2 patient:1 late:3", 1.0 / 3},
		{Options{Params: &dear, RankBy: "erde50"}, "a false-positive cost of 5", "patient:1 late:3 eager:2", 1.0 / 3},
		{Options{Deadline: 29}, "a deadline after post 29", "eager:2 late:3 patient:1", 0},
		{Options{Deadline: 30}, "a deadline after post 30", "patient:1 eager:2 late:3", 1},
		{Options{Prevalence: 0.01}, "a prevalence of 1%", "patient:1 late:3 eager:2", 1.0 / 3},
	} {
		b := rank(t, threeStyles(), c.opt)
		expect(t, b, func(r Row) any { return r.OfficialRank }, c.want)
		if !slices.Contains(b.WhatIf.Changes, c.change) || math.Abs(b.WhatIf.Tau-c.tau) > 1e-12 {
			t.Errorf("%s: got %+v, want tau %v", c.change, b.WhatIf, c.tau)
		}
	}
}

func TestABoardRankedByERDEFollowsAnotherO(t *testing.T) {
	stored, params := threeStyles(), metrics.Official()
	stored.RankBy, params.O = "erde50", []int{10}
	expect(t, rank(t, stored, Options{Params: &params}), func(r Row) any { return r.OfficialRank }, "eager:2 patient:1 late:3")
}

func TestADeadlineEndsTheRankingsToo(t *testing.T) {
	stored := field(task.Early, 1)
	got := rank(t, stored, Options{Deadline: 100, NoStatistics: true}).Rows[0].Values
	if math.IsNaN(got["p@10/100"]) || !math.IsNaN(got["p@10/500"]) || math.IsNaN(Measure(stored, stored.Runs[0])["p@10/500"]) {
		t.Errorf("got %v", got)
	}
}

func TestAPrevalenceIsLikeATestSetWithMoreNegatives(t *testing.T) {
	weighed := rank(t, earlyBoard([]int{1, 1, 0, 0}, alerting("a", 4, 0, 2, 0)), Options{Prevalence: 0.25})
	larger := earlyBoard(firstPositive(2, 8), alerting("a", 4, 0, 2, 0, 2, 0, 2, 0))
	want := Measure(larger, larger.Runs[0])
	for _, m := range larger.Params.Decision() {
		if got := weighed.Rows[0].Values[m.Name]; !(math.Abs(got-want[m.Name]) < 1e-15) {
			t.Errorf("%s = %v, want %v", m.Name, got, want[m.Name])
		}
	}
	if in := weighed.Rows[0].Intervals["precision"]; in != [2]float64{0, 1} || len(weighed.Measures) != 8 {
		t.Errorf("interval %v, %d measures", in, len(weighed.Measures))
	}
}

func TestParetoSet(t *testing.T) {
	pareto := func(r Row) any { return r.Pareto }
	expect(t, rank(t, threeStyles(), Options{}), pareto, "patient:true eager:true late:false")

	stored := classBoard("NNO", classifying("slow", "NNO"), classifying("quick", "NNN"), classifying("poor", "OON"))
	if b := rank(t, stored, Options{}); b.Tradeoff != "" {
		t.Errorf("submitted files have no speed, yet: %s", b.Tradeoff)
	}
	for i, seconds := range []float64{60, 1, 2} {
		stored.Runs[i].Replay.Wall = seconds
	}
	expect(t, rank(t, stored, Options{}), pareto, "slow:true quick:true poor:false")
}

func TestCompare(t *testing.T) {
	stored := earlyBoard([]int{1, 1, 1, 1, 0, 0, 0},
		alerting("a", 3, 3, 2, 0, 1, 4, 0), alerting("b", 4, 9, 0, 7, 2, 0, 0), alerting("none", 0, 0, 0, 0, 0, 0, 0), result.Entry{Name: "x", Error: "crashed"})
	c, err := Compare(stored, "a", "b", Options{RankBy: "f1"})
	if err != nil {
		t.Fatal(err)
	}
	want := []Disagreement{{2, "only A"}, {3, "only B"}, {5, "only B"}, {1, "both"}, {0, "both"}, {4, "neither"}}
	if math.Abs(c.Difference-(6.0/9-6.0/8)) > 1e-15 || !slices.Equal(c.Disagreements, want) || c.Significant() {
		t.Errorf("difference %v, p %v, disagreements %v", c.Difference, c.P, c.Disagreements)
	}
	back, _ := Compare(stored, "b", "a", Options{RankBy: "f1"})
	if back.P != c.P || math.Abs(back.Interval[0]+c.Interval[1]) > 1e-12 || c.Interval[0] >= 0 || c.Interval[1] <= 0 {
		t.Errorf("a against b: %v, p %v; b against a: %v, p %v", c.Interval, c.P, back.Interval, back.P)
	}
	if b := rank(t, stored, Options{RankBy: "f1"}); b.Pairs[0].P != c.P {
		t.Errorf("the board's p is %v, the comparison's %v", b.Pairs[0].P, c.P)
	}
	if c, _ = Compare(stored, "a", "none", Options{RankBy: "latency"}); !math.IsNaN(c.P) || c.Significant() {
		t.Errorf("an undefined latency was tested: p = %v", c.P)
	}
	_, err = Compare(stored, "a", "x", Options{})
	refused(t, err, `run "x" failed`)
	_, err = Compare(stored, "c", "a", Options{})
	refused(t, err, `no run "c" (it has: a, b, none, x)`)
}
