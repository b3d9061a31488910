package leaderboard

import (
	"fmt"
	"strings"
	"testing"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

func teamRun(team string, number, alert int) result.Entry {
	e := oneAlert(fmt.Sprint(team, "#", number), alert)
	e.Team = team
	return e
}

func overviewOf(t *testing.T, layout Layout, runs ...result.Entry) (string, error) {
	t.Helper()
	b, err := Rank(result.Board{
		Name: "test", Task: task.Early, Params: metrics.Official(), RankBy: "flatency", Runs: runs,
		Truth: collection.Truth{IDs: []string{"a", "b"}, Labels: []int{1, 0}, Classes: collection.Binary()},
	}, Options{NoStatistics: true})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = WriteOverview(&out, []*Board{b}, layout)
	return out.String(), err
}

func TestOverviewGroupsAndOrdersTeams(t *testing.T) {
	stalled := teamRun("Zed", 10, 1)
	stalled.Trace.Rounds, stalled.Trace.Finished, stalled.Replay.Wall = 4, false, 2*86400+3*3600+15*60+7
	stalled.Trace.Subjects[0].Scores[0] = -1
	early := teamRun("Zed", 2, 0)
	early.Trace.Rounds = 3
	runs := []result.Entry{teamRun("ann", 0, 50), stalled, early, {Name: "ann#1", Team: "ann", Error: "lacks subject7"}, oneAlert("base", 0)}

	layout := Layout{Measures: []string{"f1", "ndcg@10/1000"}}
	got, _ := overviewOf(t, layout, runs...)
	holdsAll(t, got, "ann 2 1000 – base 1 1000 – Zed 2 4 2 days 03:15:07",
		"Zed 2 0.000 10 (unfinished) 1.000* ann 0 1.000* 1 (failed) – base base 0.000", "their best Flatency",
		"ann 0 1.00* 1 (failed) – base base 1.00* Zed 2 – 10 (unfinished) –", "their best NDCG@100/1000")
	layout.Format = render.CSV
	got, _ = overviewOf(t, layout, runs...)
	holdsAll(t, got, "board,table,team,runs,rounds,elapsed_seconds,name,marks,f1,ndcg@10/1000",
		"test,participation,Zed,2,4,184507,,,,", "test,decisions,Zed,,,,Zed#10,unfinished,1,", "test,rankings,ann,,,,ann#0,,,1")
	for _, r := range render.Formats {
		if got, err := overviewOf(t, Layout{Format: r.Format}, runs...); err != nil || strings.Contains(got, "subject7") || !strings.Contains(got, "Zed") {
			t.Errorf("%s: %v\n%s", r.Format, err, got)
		}
	}
	if _, err := overviewOf(t, Layout{Tables: []string{"standings"}}, runs...); err == nil {
		t.Error("an unknown table was taken")
	}
}

func TestALongOverviewBreaksBetweenTeams(t *testing.T) {
	var runs []result.Entry
	for i := range 80 {
		runs = append(runs, teamRun(fmt.Sprintf("t%02d", i/4), i%4, 1))
	}
	got, _ := overviewOf(t, Layout{Format: render.LaTeX, Tables: []string{"decisions"}}, runs...)
	holdsAll(t, got, `\midrule t00 & 0`, `\midrule[\cmidrulewidth] t01 & 0`, `\midrule t07 & 0`, `\midrule t14 & 0`, "(continued)")
	if rows := strings.Count(got, `\\`); rows != 80+3 {
		t.Errorf("got %d rows with the headings", rows)
	}
}
