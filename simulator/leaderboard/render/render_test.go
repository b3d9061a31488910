package render

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

// alerting is a run on one positive and one negative that alerts on the first, if the round is not 0.
func alerting(name string, round int, axes ...result.Axis) result.Entry {
	t := &trace.Trace{Subjects: []trace.History{{Scores: []float64{1}, Alert: round}, {Scores: []float64{0}}}, Rounds: 1000, Finished: true}
	return result.Entry{Name: name, Trace: t, Axes: axes}
}

func shown(t *testing.T, layout Layout, rankBy string, runs ...result.Entry) string {
	t.Helper()
	b, err := leaderboard.Rank(result.Board{
		Name: "test", Task: task.Early, Params: metrics.Official(), RankBy: rankBy, Runs: runs,
		Truth: collection.Truth{IDs: []string{"a", "b"}, Labels: []int{1, 0}, Classes: collection.Binary()},
	}, leaderboard.Options{})
	var out strings.Builder
	if err == nil {
		err = Write(&out, []*leaderboard.Board{b}, layout)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// holdsAll looks for each text, whatever the spaces between its words.
func holdsAll(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), text) {
			t.Errorf("no %q in\n%s", text, got)
		}
	}
}

func TestZerosNullsAndFailures(t *testing.T) {
	runs := []result.Entry{{Name: "broken", Error: "crashed in round 40\nthe end of its log"}, alerting("never", 0), alerting("right", 1)}
	holdsAll(t, shown(t, Layout{}, "erde50", runs...),
		"1 right 1.000* 1.000* 1.000* 0.0090* 0.0000* 1.0* 1.000* 1.000* "+
			"2 never 0.000 0.000 0.000 0.5000 0.5000 – 0.000 0.000 "+
			"– broken (failed) – – – – – – – –",
		`Run "broken": crashed in round 40 Certainty`)
	holdsAll(t, shown(t, Layout{Format: grid.CSV}, "erde50", runs...), "test,2,never,,ok,0,0,0,0.5,0.5,,0,0,", "test,,broken,,failed,,,")

	var doc struct {
		Boards []struct{ Runs []map[string]any }
	}
	if err := json.Unmarshal([]byte(shown(t, Layout{Format: grid.JSON}, "erde50", runs...)), &doc); err != nil {
		t.Fatal(err)
	}
	right, never, broken := doc.Boards[0].Runs[0], doc.Boards[0].Runs[1], doc.Boards[0].Runs[2]
	isNull := func(object any, key string) bool {
		value, has := object.(map[string]any)[key]
		return has && value == nil
	}
	if right["metrics"].(map[string]any)["erde50"] != 0.0 || right["status"] != "ok" ||
		!isNull(never["metrics"], "latency") || !isNull(never["intervals"], "latency") ||
		!isNull(broken, "rank") || broken["status"] != "failed" || broken["error"] != runs[0].Error {
		t.Errorf("got %v", doc)
	}
}

func TestUnconfinedAndUnfinishedRunsAreMarkedEverywhere(t *testing.T) {
	free, early := alerting("free", 1, result.Axis{Name: "seed", Value: "1"}), alerting("early", 2, result.Axis{Name: "seed", Value: "2"})
	free.Replay.Unconfined, early.Trace.Finished = true, false
	for _, layout := range []Layout{{}, {Format: grid.Markdown}, {Format: grid.LaTeX}, {Pivot: &Pivot{}}} {
		holdsAll(t, shown(t, layout, "", free, early), "free (unconfined)", "early (unfinished)", "free to read the truth")
	}
	holdsAll(t, shown(t, Layout{Format: grid.JSON}, "", free, early), `"status": "ok", "unconfined": true`, `"status": "ok", "unfinished": true`)
	holdsAll(t, shown(t, Layout{Format: grid.CSV}, "", free, early), "unfinished,unconfined", "false,true,,1", "true,false,,2")
}

func TestHostileNamesStayText(t *testing.T) {
	names := []string{"=1+1", "a_b & 50%", "a|b", "../x", "<script>", "two\nlines"}
	var runs []result.Entry
	for i, name := range names {
		runs = append(runs, alerting(name, i+1))
		runs[i].Team = name
	}
	for format, c := range map[grid.Format]struct{ want, never []string }{
		grid.Table:    {append(names[:5:5], `two\nlines`), []string{"two\n"}},
		grid.Markdown: {[]string{`| a\_b &amp; 50% |`, `| a\|b |`, "&lt;script&gt;"}, []string{"a_b", "a|b", "<script", "two\n"}},
		grid.LaTeX:    {[]string{`& a\_b \& 50\% &`, `a\textbar{}b`}, []string{"a_b", "50%", "<script", "two\n"}},
	} {
		got := shown(t, Layout{Format: format, Details: true}, "", runs...)
		holdsAll(t, got, c.want...)
		for _, text := range c.never {
			if strings.Contains(got, text) {
				t.Errorf("%q is in\n%s", text, got)
			}
		}
	}
	records, err := csv.NewReader(strings.NewReader(shown(t, Layout{Format: grid.CSV}, "", runs...))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range slices.Concat([]string{"'=1+1"}, names[1:]) {
		if got := records[i+1]; got[2] != want || got[3] != want {
			t.Errorf("CSV has %q and %q for %q", got[2], got[3], names[i])
		}
	}
}

func TestTablesFitATerminal(t *testing.T) {
	for _, length := range []int{1, 27, 35, 60, 300} {
		costly := alerting(strings.Repeat("x", length), 1)
		costly.Training, costly.Replay = result.Cost{Wall: 9000, CPU: 17000, PeakMemory: 3e9}, result.Cost{Wall: 61, CPU: 100, PeakMemory: 1e9}
		got := shown(t, Layout{Details: true}, "", costly, alerting(strings.Repeat("y", length), 1999), result.Entry{Name: "z", Error: strings.Repeat("why ", 99)})
		holdsAll(t, got, "2.5 h", "61.0 s", "4.8 h", "3.0 GB", "1999.0")
		for line := range strings.Lines(got) {
			if (&runewidth.Condition{}).StringWidth(line) > grid.Width {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

func TestAPivotKeepsEntriesWithTheSameAxesApart(t *testing.T) {
	var runs []result.Entry
	for i, name := range []string{"lr/none/erde5", "lr/all/erde5", "bert/none/erde5", "bert/all/erde5", "bert/all/f1"} {
		parts := strings.Split(name, "/")
		runs = append(runs, alerting(name, i+1, result.Axis{Name: "options.concat", Value: parts[1]}, result.Axis{Name: "tune", Value: parts[2]}))
	}
	got := shown(t, Layout{Format: grid.CSV, Pivot: &Pivot{Measures: []string{"latency"}}}, "", runs...)
	if want := "run,tune,none latency,all latency\nlr,erde5,1,2\nbert,erde5,3,4\nbert,f1,,5\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
