package leaderboard

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

func earlyBoard(labels []int, runs ...result.Entry) result.Board {
	truth := collection.Truth{Labels: labels, Classes: collection.Binary()}
	for i := range labels {
		truth.IDs = append(truth.IDs, fmt.Sprintf("s%06d", i))
	}
	return result.Board{Name: "test", Task: task.Early, Truth: truth, Params: metrics.Official(), RankBy: "flatency", Seed: 1, Runs: runs}
}

// alerting is a run with an alert round for each subject. A name such as "us#1" gives its team.
func alerting(name string, alerts ...int) result.Entry {
	t := trace.New(len(alerts), nil)
	t.Rounds, t.Finished = max(1, slices.Max(alerts)), true
	for i, round := range alerts {
		t.Subjects[i].Alert = round
	}
	run := result.Entry{Name: name, Trace: t}
	if team, _, has := strings.Cut(name, "#"); has {
		run.Team = team
	}
	return run
}

// counted is a run that alerts at once on so many of the first and of the last subjects.
func counted(name string, subjects, first, last int) result.Entry {
	ones := func(n int) []int { return slices.Repeat([]int{1}, n) }
	return alerting(name, slices.Concat(ones(first), make([]int, subjects-first-last), ones(last))...)
}

// firstPositive labels the first subjects 1.
func firstPositive(positives, subjects int) []int {
	return append(slices.Repeat([]int{1}, positives), make([]int, subjects-positives)...)
}

// classifying is a run that gives each text the class with the letter at its place.
func classifying(name, letters string) result.Entry {
	classes := slices.Compact(slices.Sorted(strings.SplitSeq(letters, "")))
	t := trace.New(len(letters), classes)
	t.Rounds, t.Finished = 1, true
	for i, letter := range strings.Split(letters, "") {
		t.Subjects[i].Scores = make([]float64, len(classes))
		t.Subjects[i].Scores[slices.Index(classes, letter)] = 1
	}
	return result.Entry{Name: name, Trace: t}
}

func classBoard(gold string, runs ...result.Entry) result.Board {
	perfect := classifying("", gold).Trace
	b := earlyBoard(perfect.Predictions(), runs...)
	b.Task, b.RankBy, b.Truth.Classes = task.Classify, "weighted_f1", perfect.Classes
	return b
}

func rank(t *testing.T, stored result.Board, opt Options) *Board {
	t.Helper()
	b, err := Rank(stored, opt)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// expect checks a board's lines, each shown by a function.
func expect(t *testing.T, b *Board, show func(Row) any, want string) {
	t.Helper()
	var rows []string
	for _, l := range b.lines() {
		rows = append(rows, fmt.Sprintf("%s:%v", l.Name, show(l.Row)))
	}
	if got := strings.Join(rows, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func ranks(r Row) any { return r.Rank }

func values(name string) func(Row) any {
	return func(r Row) any { return fmt.Sprintf("%.6g", valueOf(r.Values, metrics.Measure{Name: name})) }
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestAnERDEOfZeroLeadsAndAFailedRunIsLast(t *testing.T) {
	stored := earlyBoard(firstPositive(2, 25), result.Entry{Name: "broken", Error: "crashed"}, counted("never", 25, 0, 0), counted("right", 25, 2, 0))
	b := rank(t, stored, Options{RankBy: "erde50"})
	expect(t, b, ranks, "right:1 never:2 broken:0")
	expect(t, b, values("erde50"), "right:0 never:0.08 broken:NaN")
}

func TestAnUndefinedLatencyRanksLastButBeforeAFailure(t *testing.T) {
	stored := earlyBoard([]int{1, 0}, result.Entry{Name: "a", Error: "crashed"}, alerting("b", 0, 1), alerting("slow", 900, 0), alerting("quick", 2, 0))
	b := rank(t, stored, Options{RankBy: "latency"})
	expect(t, b, ranks, "quick:1 slow:2 b:3 a:0")
	if _, has := b.Rows[2].Intervals["latency"]; has || len(b.Pairs) != 1 || b.Pairs[0].B != 1 || b.Pairs[0].Difference >= 0 {
		t.Errorf("an undefined value must have no interval and no test: %v, %v", b.Rows[2].Intervals, b.Pairs)
	}
}

func TestRanksUseFullPrecisionAndEqualValuesShareOne(t *testing.T) {
	const n = 100_000
	stored := earlyBoard(firstPositive(n, n), counted("a", n, 61241, 0), counted("d", n, 0, 61244), counted("c", n, 61244, 0), counted("e", n, 9, 0))
	b := rank(t, stored, Options{RankBy: "recall", NoStatistics: true})
	expect(t, b, values("recall"), "c:0.61244 d:0.61244 a:0.61241 e:9e-05")
	expect(t, b, ranks, "c:1 d:1 a:3 e:4")
}

func TestATeamsBestRunByERDEIsItsLowest(t *testing.T) {
	stored := earlyBoard([]int{1, 1, 0, 0},
		alerting("us#0", 40, 40, 0, 0), alerting("us#1", 1, 1, 1, 1), result.Entry{Name: "us#2", Team: "us", Error: "crashed"},
		alerting("they#0", 1, 0, 0, 0), alerting("alone", 0, 0, 1, 0), alerting("apart", 0, 0, 1, 1), result.Entry{Name: "out#0", Team: "out", Error: "crashed"})
	expect(t, rank(t, stored, Options{RankBy: "erde50", BestPerTeam: true}), ranks, "us#0:1 they#0:2 alone:3 apart:4 out#0:0")
	b := rank(t, stored, Options{RankBy: "erde5", BestPerTeam: true})
	expect(t, b, ranks, "they#0:1 us#1:2 alone:3 apart:4 out#0:0")
	expect(t, b, func(r Row) any { return r.OfficialRank }, "they#0:2 us#1:1 alone:3 apart:3 out#0:0")
}

func TestRankRangesFollowFromTheTests(t *testing.T) {
	stored := earlyBoard(firstPositive(60, 200), counted("top", 200, 58, 0), counted("close", 200, 57, 1),
		counted("mid", 200, 25, 20), counted("twin", 200, 25, 20), counted("never", 200, 0, 0), result.Entry{Name: "x", Error: "crashed"})
	b := rank(t, stored, Options{})
	expect(t, b, func(r Row) any { return r.RankRange }, "top:[1 2] close:[1 2] mid:[3 4] twin:[3 4] never:[5 5] x:[0 0]")
	if twins := b.Pairs[7]; twins != (Pair{2, 3, 0, 1, 1}) || b.Pairs[3].P != 1e-6 || b.Pairs[3].Difference <= 0 {
		t.Errorf("pairs: %v", b.Pairs)
	}
	if !slices.Equal(b.Rows[4].Stability, []float64{0, 0, 0, 0, 1}) || b.Rows[0].Stability[0] != 1 {
		t.Errorf("stability: %v, %v", b.Rows[0].Stability, b.Rows[4].Stability)
	}
	for _, r := range b.Rows[:4] {
		for _, m := range b.Params.Decision() {
			if in := r.Intervals[m.Name]; !(in[0] <= r.Values[m.Name] && r.Values[m.Name] <= in[1]) {
				t.Errorf("%s: %s is %v, outside %v", r.Name, m.Name, r.Values[m.Name], in)
			}
		}
	}
}

func TestBoardsWithoutAPairStillHaveRanges(t *testing.T) {
	expect(t, rank(t, earlyBoard([]int{1, 0}, alerting("only", 1, 0)), Options{}), func(r Row) any { return r.RankRange }, "only:[1 1]")
	expect(t, rank(t, earlyBoard([]int{1, 0}, result.Entry{Name: "x", Error: "crashed"}), Options{RankBy: "f1"}), ranks, "x:0")
	expect(t, rank(t, earlyBoard([]int{1, 0}), Options{}), ranks, "")
}

func TestClassificationIsWeightedByTheGoldLabels(t *testing.T) {
	b := rank(t, classBoard("NNNNCO", classifying("majority", "NNNNNN"), classifying("lower", "nnnnco"),
		classifying("strayX", "NNNXCO"), classifying("strayY", "YNNNCO")), Options{})
	expect(t, b, values("weighted_f1"), "lower:1 strayX:0.904762 strayY:0.904762 majority:0.533333")
	expect(t, b, func(r Row) any { return r.Classes }, "lower:[C N O] strayX:[C N O X] strayY:[C N O Y] majority:[C N O]")
	if in := b.Rows[3].Intervals["accuracy"]; in[0] >= 4.0/6 || in[1] <= 4.0/6 {
		t.Errorf("six texts cannot make the majority's accuracy certain: %v", in)
	}
}

func TestRankingMeasuresCanRank(t *testing.T) {
	b := rank(t, field(task.Early, 3), Options{RankBy: "NDCG@100/20"})
	if b.By.Name != "ndcg@100/20" || len(b.Rows[0].Intervals) != 9 || !b.Pairs[1].Significant() {
		t.Errorf("ranked by %s, with intervals %v and tests %v", b.By.Name, b.Rows[0].Intervals, b.Pairs)
	}
}

func TestRefusals(t *testing.T) {
	early, unlabelled := earlyBoard([]int{1, 0}, alerting("a", 1, 0)), earlyBoard([]int{0})
	unlabelled.Truth.Classes = nil
	for _, c := range []struct {
		board result.Board
		opt   Options
		want  string
	}{
		{unlabelled, Options{}, "has no labels"},
		{early, Options{RankBy: "weighted_f1"}, `unknown measure "weighted_f1"`},
		{early, Options{RankBy: "p@10/100", Deadline: 50}, "after the deadline"},
		{early, Options{RankBy: "p@10/1", Prevalence: 0.1}, "cannot be weighed"},
		{earlyBoard([]int{1}), Options{Prevalence: 0.1}, "no negatives"},
		{classBoard("NO"), Options{Deadline: 3}, "do not apply"},
	} {
		_, err := Rank(c.board, c.opt)
		refused(t, err, c.want)
	}
}

func TestTooManyRunsGetIntervalsButNoTests(t *testing.T) {
	stored := earlyBoard([]int{1, 0})
	for i := range MostTested + 1 {
		stored.Runs = append(stored.Runs, alerting(fmt.Sprint(i), i+1, 0))
	}
	b := rank(t, stored, Options{RankBy: "latency"})
	if last := b.Rows[MostTested]; b.Pairs != nil || last.RankRange != [2]int{} || last.Intervals["latency"][1] != MostTested+1 || last.Stability[MostTested] == 0 {
		t.Errorf("the last run has range %v and intervals %v", last.RankRange, last.Intervals)
	}
}
