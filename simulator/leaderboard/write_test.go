package leaderboard

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// oneAlert is a run on one positive and one negative that alerts on the first, if the round is not 0.
func oneAlert(name string, round int, axes ...result.Axis) result.Entry {
	t := &trace.Trace{Subjects: []trace.History{{Scores: []float64{1}, Alert: round}, {Scores: []float64{0}}}, Rounds: 1000, Finished: true}
	return result.Entry{Name: name, Trace: t, Axes: axes}
}

func written(t *testing.T, layout Layout, rankBy string, runs ...result.Entry) string {
	t.Helper()
	b, err := Rank(result.Board{
		Name: "test", Task: task.Early, Params: metrics.Official(), RankBy: rankBy, Runs: runs,
		Truth: collection.Truth{IDs: []string{"a", "b"}, Labels: []int{1, 0}, Classes: collection.Binary()},
	}, Options{})
	var out strings.Builder
	if err == nil {
		err = Write(&out, []*Board{b}, layout)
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
	runs := []result.Entry{{Name: "broken", Error: "crashed in round 40\nthe end of its log"}, oneAlert("never", 0), oneAlert("right", 1)}
	holdsAll(t, written(t, Layout{}, "erde50", runs...),
		"1 right 1.000* 1.000* 1.000* 0.0090* 0.0000* 1.0* 1.000* 1.000* "+
			"2 never 0.000 0.000 0.000 0.5000 0.5000 – 0.000 0.000 "+
			"– broken (failed) – – – – – – – –",
		`Run "broken": crashed in round 40 Certainty`)
	holdsAll(t, written(t, Layout{Format: render.CSV}, "erde50", runs...), "test,2,never,,ok,0,0,0,0.5,0.5,,0,0,", "test,,broken,,failed,,,")

	var doc struct {
		Boards []struct{ Runs []map[string]any }
	}
	if err := json.Unmarshal([]byte(written(t, Layout{Format: render.JSON}, "erde50", runs...)), &doc); err != nil {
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
	free, early := oneAlert("free", 1, result.Axis{Name: "seed", Value: "1"}), oneAlert("early", 2, result.Axis{Name: "seed", Value: "2"})
	free.Replay.Unconfined, early.Trace.Finished = true, false
	for _, layout := range []Layout{{}, {Format: render.Markdown}, {Format: render.LaTeX}, {Pivot: &Pivot{}}} {
		holdsAll(t, written(t, layout, "", free, early), "free (unconfined)", "early (unfinished)", "free to read the truth")
	}
	holdsAll(t, written(t, Layout{Format: render.JSON}, "", free, early), `"status": "ok", "unconfined": true`, `"status": "ok", "unfinished": true`)
	holdsAll(t, written(t, Layout{Format: render.CSV}, "", free, early), "unfinished,unconfined", "false,true,,1,", "true,false,,2,")
}

func TestOverlapCachedCostsAndTrainingAreShownInEveryFormat(t *testing.T) {
	leaky, honest := oneAlert("leaky", 1), oneAlert("honest", 2)
	leaky.Overlap, leaky.TrainedOn, leaky.Training, leaky.Replay = 2, 486, result.Cost{Wall: 3, Cached: true}, result.Cost{Wall: 4}
	notes := []string{"was trained or tuned on 2 of the board", "A cached cost is too low"}
	plain := append(notes, "leaky (overlap)", "3.00 s (cached)", "Trained on 486 subjects")
	want := map[render.Format][]string{
		render.Terminal: plain, render.Markdown: plain, render.LaTeX: plain,
		render.HTML: append(notes, `leaky <mark class="overlap">`, `3.00 s <mark class="cached">`, "Trained on 486 subjects"),
		render.JSON: append(notes, `"overlap": 2`, `"trained_on": 486`, `"cached": true`),
		render.CSV:  {",trained_on,overlap,cached test,1,leaky,", ",486,2,true test,2,honest,", ",,,false"},
	}
	for _, r := range render.Formats {
		got := written(t, Layout{Format: r.Format, Details: true}, "", leaky, honest)
		holdsAll(t, got, want[r.Format]...)
		bare := len(regexp.MustCompile(`leaky`).FindAllString(got, -1)) - len(regexp.MustCompile(`leaky (\(|<mark class=")overlap`).FindAllString(got, -1))
		if r.Medium != render.Program && r.Medium != render.Spreadsheet && bare > 0 || want[r.Format] == nil {
			t.Errorf("%s shows the name without its mark %d times:\n%s", r.Format, bare, got)
		}
	}
}

func TestANewFormatIsOneFunctionAndOneLine(t *testing.T) {
	defer func(known []render.Renderer) { render.Formats = known }(render.Formats)
	render.Formats = append(slices.Clone(render.Formats), render.Renderer{Format: "lines", Write: func(out *bytes.Buffer, _ any, tables []render.Table) error {
		for i, name := range tables[0].Column("name").Cells {
			recall := tables[0].Column("recall").Cells[i]
			fmt.Fprintln(out, name, recall.Value, recall.Best, len(recall.Interval))
		}
		return nil
	}})
	var layout Layout
	if err := layout.Format.Set("Lines"); err != nil {
		t.Fatal(err)
	}
	got := written(t, layout, "", oneAlert("never", 0), oneAlert("right", 1), result.Entry{Name: "broken", Error: "crashed"})
	if want := "right 1 true 2\nnever 0 false 2\nbroken (failed) NaN false 0\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestCheckNeedsNoTruthAndNoResults(t *testing.T) {
	planned := result.Board{Name: "test", Task: task.Early, Params: metrics.Official(), Runs: []result.Entry{
		{Name: "a/1", Axes: []result.Axis{{Name: "options.n", Value: "1"}}}, {Name: "plain"},
	}}
	paper := []Published{{Name: "theirs", Source: "paper.csv", Values: map[string]float64{"f1": 0.5}}}
	if err := Check(planned, Options{RankBy: "erde30"}, Layout{Pivot: &Pivot{Rows: []string{"n"}, Measures: []string{"erde30"}}}); err != nil {
		t.Error(err)
	}
	refused(t, Check(planned, Options{RankBy: "weighted_f1"}, Layout{}), `--rank-by: unknown measure "weighted_f1"`)
	refused(t, Check(planned, Options{Published: paper}, Layout{}), "has no flatency")
	refused(t, Check(planned, Options{}, Layout{Pivot: &Pivot{Measures: []string{"erde30"}}}), `--cells: unknown measure "erde30"`)
	refused(t, Check(planned, Options{}, Layout{Pivot: &Pivot{Columns: []string{"m"}}}), "left to choose from: options.n")
	refused(t, Check(planned, Options{}, Layout{Pivot: &Pivot{}, Format: render.JSON}), "no JSON form")
	planned.Runs = planned.Runs[1:]
	refused(t, Check(planned, Options{}, Layout{Pivot: &Pivot{}}), "no crossed runs")
}

func TestHostileNamesStayText(t *testing.T) {
	names := []string{"=1+1", "a_b & 50%", "a|b", "../x", "<script>", "two\nlines"}
	var runs []result.Entry
	for i, name := range names {
		runs = append(runs, oneAlert(name, i+1))
		runs[i].Team = name
	}
	for format, c := range map[render.Format]struct{ want, never []string }{
		render.Terminal: {append(names[:5:5], `two\nlines`), []string{"two\n"}},
		render.Markdown: {[]string{`| a\_b &amp; 50% |`, `| a\|b |`, "&lt;script&gt;"}, []string{"a_b", "a|b", "<script", "two\n"}},
		render.LaTeX:    {[]string{`& a\_b \& 50\% &`, `a\textbar{}b`}, []string{"a_b", "50%", "<script", "two\n"}},
	} {
		got := written(t, Layout{Format: format, Details: true}, "", runs...)
		holdsAll(t, got, c.want...)
		for _, text := range c.never {
			if strings.Contains(got, text) {
				t.Errorf("%q is in\n%s", text, got)
			}
		}
	}
	records, err := csv.NewReader(strings.NewReader(written(t, Layout{Format: render.CSV}, "", runs...))).ReadAll()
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
		costly := oneAlert(strings.Repeat("x", length), 1)
		costly.Training, costly.Replay = result.Cost{Wall: 9000, CPU: 17000, PeakMemory: 3e9}, result.Cost{Wall: 61, CPU: 100, PeakMemory: 1e9}
		got := written(t, Layout{Details: true}, "", costly, oneAlert(strings.Repeat("y", length), 1999), result.Entry{Name: "z", Error: strings.Repeat("why ", 99)})
		holdsAll(t, got, "2.5 h", "61.0 s", "4.8 h", "3.0 GB", "1999.0")
		for line := range strings.Lines(got) {
			if (&runewidth.Condition{}).StringWidth(line) > render.Width {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

func TestAPivotKeepsEntriesWithTheSameAxesApart(t *testing.T) {
	var runs []result.Entry
	for i, name := range []string{"lr/none/erde5", "lr/all/erde5", "bert/none/erde5", "bert/all/erde5", "bert/all/f1"} {
		parts := strings.Split(name, "/")
		runs = append(runs, oneAlert(name, i+1, result.Axis{Name: "options.concat", Value: parts[1]}, result.Axis{Name: "tune", Value: parts[2]}))
	}
	got := written(t, Layout{Format: render.CSV, Pivot: &Pivot{Measures: []string{"latency"}}}, "", runs...)
	if want := "run,tune,none latency,all latency\nlr,erde5,1,2\nbert,erde5,3,4\nbert,f1,,5\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAnIntervalNamesItsMeasureUnlessBesideIt(t *testing.T) {
	for measures, named := range map[string]bool{"erde50": true, "flatency,erde50": true, "erde50,flatency": false} {
		layout := Layout{Format: render.LaTeX, Tables: []string{"standings"}, Measures: strings.Split(measures, ",")}
		got := written(t, layout, "", oneAlert("never", 0), oneAlert("right", 1))
		if !strings.Contains(got, `95\% interval`) || strings.Contains(got, `95\% interval of F`) != named {
			t.Errorf("with %s, got\n%s", measures, got)
		}
	}
}
