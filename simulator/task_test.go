package simulator_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/submission"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/leaderboard"
)

// alarm is a made-up third task, and all that there is to it: histories on which any score over
// one half is an alert, handed in as scores alone, and ranked by a measure of its own.
var alarm = task.Task{Kind: &task.Kind{
	Name: "alarm", Rounds: true, Classes: collection.Binary(), CheckTruth: task.Early.CheckTruth,
	Decide: func(t *trace.Trace, _ *schedule.Schedule, _ []string) (d task.Decisions) {
		for _, h := range t.Subjects {
			d.Alerts = append(d.Alerts, 1+slices.IndexFunc(h.Scores, func(score float64) bool { return score > 0.5 }))
		}
		return d
	},
	Measures: func(metrics.Params) []metrics.Measure {
		return []metrics.Measure{{Name: "waited", Title: "Posts waited", LowerIsBetter: true, Decision: func(out metrics.Outcomes) (sum float64) {
			for _, delay := range out.Delays {
				sum += float64(delay)
			}
			return sum
		}}}
	},
	RankBy: "waited", Read: submission.ReadScores, Write: task.Early.Write, Separator: ';',
}}

func TestANewTaskIsOneDefinitionAndOneLine(t *testing.T) {
	usual := task.All
	task.All = append(slices.Clip(usual), alarm)
	t.Cleanup(func() { task.All = usual })

	if c := must(campaign.Parse("c.toml", `task = "alarm"`)); c.RankBy != "waited" {
		t.Errorf("a campaign is ranked by %s", c.RankBy)
	}
	dir := t.TempDir()
	must(simulator.Score(simulator.Scoring{Truth: truth, Task: alarm, Out: dir}, "testdata/eager.csv", "testdata/patient.csv"))
	results := must(simulator.Open(simulator.Selection{}, dir))
	boards := must(results.Rank(simulator.Ranking{}))
	if rows := boards[0].Rows; rows[0].Name != "eager" || rows[0].Values["waited"] != 2 || rows[1].Values["waited"] != 3 {
		t.Errorf("%s has %v, and the other %v", rows[0].Name, rows[0].Values, rows[1].Values)
	}
	if c := must(results.Compare("patient", "eager", simulator.Ranking{})); c.Difference != 1 {
		t.Errorf("the difference is %v", c.Difference)
	}
	var out strings.Builder
	must(0, leaderboard.Write(&out, boards, leaderboard.Layout{}))
	must(0, simulator.Export(&out, simulator.Exporting{Dir: dir, Run: "patient"}))
	out.Write(must(os.ReadFile(must(results.Report(simulator.Ranking{}, simulator.Reporting{Out: dir})))))
	if text := out.String(); !strings.Contains(text, "ann;1;1;0.7") || strings.Count(text, "Posts waited") < 3 {
		t.Errorf("got:\n%.2000s", text)
	}
}
