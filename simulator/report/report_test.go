package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"math"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"earlymark/harness/host/hosttest"
	"earlymark/harness/schedule"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render/figure"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// words gives the texts of an SVG, which must be well formed and have only finite numbers.
func words(t *testing.T, svg string) []string {
	t.Helper()
	var list []string
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return list
		}
		if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			tag := fmt.Sprint(token)
			if !slices.Contains([]string{"svg", "circle", "path", "text"}, token.Name.Local) || strings.Contains(tag, "NaN") || strings.Contains(tag, "Inf") {
				t.Errorf("the SVG has the element %.200s", tag)
			}
		case xml.CharData:
			if text := string(bytes.TrimSpace(token)); text != "" {
				list = append(list, text)
			}
		}
	}
}

func pdfText(t *testing.T, pdf string) string {
	t.Helper()
	if _, err := exec.LookPath("pdftotext"); err != nil {
		hosttest.Lacks(t, "Poppler's pdftotext")
	}
	read := exec.Command("pdftotext", "-raw", "-", "-")
	read.Stdin = strings.NewReader(pdf)
	text, err := read.CombinedOutput()
	if err != nil || bytes.Contains(text, []byte("Syntax")) {
		t.Fatalf("%v: %s", err, text)
	}
	return string(text)
}

// figuresIn checks the SVGs among some files, and lists their kinds.
func figuresIn(t *testing.T, files map[string]string) string {
	t.Helper()
	kinds := map[string]bool{}
	for name, content := range files {
		if base, is := strings.CutSuffix(name, ".svg"); is {
			kind, _, _ := strings.Cut(path.Base(base), "-")
			kinds[kind] = len(words(t, content)) > 0
			if !strings.HasPrefix(files[base+".pdf"], "%PDF") || !strings.Contains(files[PageName], content) {
				t.Errorf("%s has no PDF, or is not on the page", name)
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(kinds)), " ")
}

func with(b result.Board, runs ...result.Entry) result.Board {
	b.Runs = runs
	return b
}

func TestEachBoardGetsTheFiguresThatApply(t *testing.T) {
	two := emptyBoard("two", []int{1, 0})
	scored := func(scores ...float64) result.Entry {
		r := decided("scored", len(scores), 0, 0)
		r.Trace.Subjects[0].Scores, r.Trace.Subjects[1].Scores = scores, scores
		r.Schedule = scheduleOf(t, "constant", schedule.Values{"threshold": scores[0]})
		return r
	}
	sparse := decided("sparse", 900, 0, 500)
	sparse.Trace.Subjects[1].Add(7, 0.5)
	var many []result.Entry
	for i := range leaderboard.MostTested + 1 {
		many = append(many, decided(fmt.Sprint("run", i), 9, i%9, i%2))
	}
	var classes []string
	for i := range 41 {
		classes = append(classes, fmt.Sprint("class", i))
	}
	const drawn = "confusion ranking rounds trajectories"
	for name, c := range map[string]struct {
		board result.Board
		rules leaderboard.Options
		want  string
	}{
		"replayed runs":       {board: field(t, 3, 100, 60), want: "confusion cost ranking rounds schedules significance stability tradeoff trajectories"},
		"no statistics":       {field(t, 2, 100, 60), leaderboard.Options{NoStatistics: true, Deadline: 4}, "confusion cost ranking rounds schedules tradeoff trajectories"},
		"classification":      {board: texts(classes[:3], "a", "b"), want: "confusion ranking significance stability"},
		"too many classes":    {board: texts(classes, "a"), want: "ranking"},
		"too many to test":    {board: with(two, many...), want: "confusion ranking rounds stability tradeoff"},
		"no runs":             {board: two},
		"only a failed run":   {board: with(two, result.Entry{Name: "a", Error: "crashed"})},
		"no scores":           {board: with(two, decided("a", 5, 0, 3)), want: "confusion ranking rounds"},
		"no round yet":        {board: with(two, decided("a", 0, 0, 0)), want: "confusion ranking rounds"},
		"no negatives":        {board: with(emptyBoard("one", []int{1}), decided("a", 1, 1)), want: "confusion ranking rounds"},
		"an undefined leader": {with(two, decided("a", 5, 0, 0), decided("b", 5, 0, 1)), leaderboard.Options{RankBy: "latency"}, "confusion ranking rounds stability"},
		"one score":           {board: with(two, scored(0)), want: drawn},
		"the largest scores":  {board: with(two, scored(-math.MaxFloat64, math.MaxFloat64, 1e300, -1e300)), want: drawn},
		"the smallest scores": {board: with(two, scored(0, math.SmallestNonzeroFloat64)), want: drawn},
		"scores an ulp apart": {board: with(two, scored(1e17, math.Nextafter(1e17, 0))), want: drawn},
		"a log with gaps":     {board: with(two, sparse), want: drawn},
	} {
		t.Run(name, func(t *testing.T) {
			files := filesOf(t, Options{}, ranked(t, c.rules, c.board))
			if got := figuresIn(t, files); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if found := regexp.MustCompile(`NaN|ZgotmplZ|%!`).FindString(files[PageName]); found != "" {
				t.Errorf("the page holds %s", found)
			}
		})
	}
}

func TestHostileNamesStayText(t *testing.T) {
	b, posts := awkward(t)
	report, err := New(ranked(t, leaderboard.Options{}, b, b), Options{Posts: posts, Runs: hostile})
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range report.Files {
		if !filepath.IsLocal(file.Path) || !regexp.MustCompile(`^[\w./-]+$`).MatchString(file.Path) || files[file.Path] != "" {
			t.Errorf("a file is named %q", file.Path)
		}
		files[file.Path] = string(file.Content)
	}
	figuresIn(t, files)
	if want := []string{hostile[4], hostile[6]}; !slices.Equal(report.Unprintable, want) {
		t.Errorf("unprintable: %q, want %q", report.Unprintable, want)
	}

	ranking := path.Join("figures", store.FileName(b.Name), "ranking")
	common := []string{hostile[1], hostile[2], hostile[3], hostile[5], hostile[7], "playing (unfinished)"}
	for _, name := range append(common, hostile[6]) {
		if !slices.Contains(words(t, files[ranking+".svg"]), name) {
			t.Errorf("the SVG lacks %q", name)
		}
	}
	text := pdfText(t, files[ranking+".pdf"])
	for _, name := range append(common, "□□□□ □ □□□□□", "</script> (unconfined)") {
		if !strings.Contains(text, name) {
			t.Errorf("the PDF lacks %q:\n%s", name, text)
		}
	}
}

func TestPostsAreOnThePageOnlyAndOnlyIfGiven(t *testing.T) {
	b, posts := awkward(t)
	boards := ranked(t, leaderboard.Options{NoStatistics: true}, b)
	without, quoting := filesOf(t, Options{}, boards), filesOf(t, Options{Posts: posts}, boards)
	if strings.Contains(without[PageName], "secret") || !strings.Contains(quoting[PageName], "secret") {
		t.Error("the page quotes posts when it should not, or does not when it should")
	}
	for name := range quoting { // which also shows that figures are the same from one time to the next
		if name != PageName && quoting[name] != without[name] {
			t.Errorf("%s differs", name)
		}
	}
}

func TestNoFileNamesASubjectUnlessAskedTo(t *testing.T) {
	b, posts := awkward(t)
	b.Truth.IDs[0], b.Runs[len(b.Runs)-1].Error = "subject0000", `the log lacks "subject0059"`
	boards := ranked(t, leaderboard.Options{NoStatistics: true}, b)
	named := func(opt Options) (ids []string, kinds map[string]bool) {
		opt.Runs, kinds = hostile[:2], map[string]bool{}
		for name, content := range filesOf(t, opt, boards) {
			if path.Ext(name) == ".pdf" {
				content = pdfText(t, content)
			}
			for _, id := range regexp.MustCompile(`subject\d{4}`).FindAllString(name+content, -1) {
				ids, kinds[path.Ext(name)] = append(ids, id), true
			}
		}
		slices.Sort(ids)
		return slices.Compact(ids), kinds
	}
	for _, opt := range []Options{{}, {Posts: posts}} {
		if ids, kinds := named(opt); ids != nil {
			t.Errorf("%q are named in %v", ids, kinds)
		}
	}
	if ids, _ := named(Options{Subjects: []string{"subject0014"}}); !slices.Equal(ids, []string{"subject0014"}) {
		t.Errorf("one subject was asked for, and %q are named", ids)
	}
	if ids, kinds := named(Options{IDs: true}); len(kinds) != 3 || !slices.Contains(ids, "subject0059") {
		t.Errorf("ids were asked for, and %q are named in %v", ids, kinds)
	}
}

func findingsOf(t *testing.T, b result.Board) []finding {
	return (&section{Scene: figure.Scene{Board: ranked(t, leaderboard.Options{}, b)[0]}}).Findings()
}

func TestFindings(t *testing.T) {
	labels, right, late := make([]int, 60), make([]int, 60), make([]int, 60)
	for i := range 30 {
		labels[i], right[i], late[i] = 1, 1, 1
	}
	late[0] = 0
	b := with(emptyBoard("b", labels), decided("best", 1, right...), decided("never", 1, make([]int, 60)...))
	want := []finding{
		{"Best run", "best", ""},
		{"Flatency↑", "1.000", "95% interval 0.918–1.000"},
		{"Is the lead real?", "Yes", "significantly better than every run it was tested against"},
		{"Significant differences", "1", "of 1 pair, after Holm's correction"},
	}
	if diff := cmp.Diff(want, findingsOf(t, b)); diff != "" {
		t.Error(diff)
	}
	b.Runs = append(b.Runs, decided("close", 1, late...), decided("twin", 1, right...))
	want[0].Remark = "level with 1 other run"
	want[2].Value, want[2].Remark = "Unproven", "the tests cannot tell it from 2 other runs"
	want[3].Value, want[3].Remark = "3", "of 6 pairs, after Holm's correction"
	if diff := cmp.Diff(want, findingsOf(t, b)); diff != "" {
		t.Error(diff)
	}
}

func TestTheFindingsSayThatPublishedResultsAreAhead(t *testing.T) {
	labels, half := make([]int, 120), make([]int, 120)
	for i := range 60 {
		labels[i], half[i] = 1, i%2
	}
	b := with(emptyBoard("b", labels), decided("bow", 1, half...), decided("never", 1, make([]int, 120)...))
	var opt leaderboard.Options
	for i, value := range []float64{0.9, 0.8, 0.1} {
		opt.Published = append(opt.Published, leaderboard.Published{Name: fmt.Sprint(i), Source: "a", Values: map[string]float64{"flatency": value}})
	}
	got := (&section{Scene: figure.Scene{Board: ranked(t, opt, b)[0]}}).Findings()
	if got[0].Remark != "behind 2 published results" || got[2].Value != "Only among the runs" {
		t.Errorf("got %q", got)
	}
}

func TestEveryCountIsInTheConfusionMatrix(t *testing.T) {
	classes := []string{"a long class name", "b", "c", "d", "e"}
	b := texts(classes, "x", "y", "z")
	b.Truth.IDs, b.Truth.Labels = slices.Repeat(b.Truth.IDs, 90), slices.Repeat(b.Truth.Labels, 90)
	for _, r := range b.Runs {
		r.Trace.Subjects = slices.Repeat(r.Trace.Subjects, 90)
	}
	svg := filesOf(t, Options{}, ranked(t, leaderboard.Options{NoStatistics: true}, b))["figures/texts/confusion.svg"]
	if counts := regexp.MustCompile(`>[\d,]+</text>`).FindAllString(svg, -1); len(counts) != 3*5*5 {
		t.Errorf("the counts are %q", counts)
	}
}

func TestALargeBoardsFiguresFitAPageAndMarkEveryRun(t *testing.T) {
	b := field(t, 36, 100, 60)
	boards := ranked(t, leaderboard.Options{NoStatistics: true}, b)
	for name, content := range filesOf(t, Options{Subjects: b.Truth.IDs[:30]}, boards) {
		var height float64
		if _, size, _ := strings.Cut(content, ` height="`); path.Ext(name) == ".svg" {
			if _, err := fmt.Sscan(strings.Replace(size, "pt", " ", 1), &height); err != nil || height > 24/2.54*72 {
				t.Errorf("%s is %g points high (%v)", name, height, err)
			}
		}
		if path.Base(name) == "tradeoff.svg" {
			for _, r := range boards[0].Rows {
				marked := slices.Contains(words(t, content), r.Name) || slices.Contains(words(t, content), fmt.Sprint(r.Rank))
				if !marked && !math.IsNaN(r.Values["latency"]) {
					t.Errorf("the trade-off lacks %s", r.Name)
				}
			}
		}
	}
}

func TestALongNameMayBreakAtItsSlashes(t *testing.T) {
	b := with(emptyBoard("b", []int{1, 0}), decided("lr-bert/concat2/erde50", 1, 1, 0))
	page := filesOf(t, Options{}, ranked(t, leaderboard.Options{NoStatistics: true}, b))[PageName]
	for _, before := range []string{"<dd>", "</i>"} { // in the first card, and in the table
		if !strings.Contains(page, before+"lr-bert/<wbr>concat2/<wbr>erde50") {
			t.Errorf("the name cannot break after %s", before)
		}
	}
}

func TestThePageSaysWhatIsAmiss(t *testing.T) {
	b, _ := awkward(t)
	page := html.UnescapeString(filesOf(t, Options{Runs: []string{"playing"}, IDs: true}, ranked(t, leaderboard.Options{Deadline: 9}, b))[PageName])
	for _, want := range []string{
		`<mark class="unconfined">`, `<mark class="unfinished">`, `<mark class="failed">`, `Run "broken": failed in round 4`,
		"What if: a deadline after post 9", "This run sent no scores",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if strings.Contains(page, "its log") {
		t.Error("the page quotes a plugin's log")
	}
}

func TestEveryFigureUnderOtherRulesSaysSo(t *testing.T) {
	for deadline, want := range map[int]bool{0: false, 9: true} {
		for name, content := range filesOf(t, Options{}, ranked(t, leaderboard.Options{Deadline: deadline}, field(t, 2, 100, 60))) {
			if path.Ext(name) == ".pdf" {
				content = pdfText(t, content)
			}
			if strings.Contains(content, "What if: a deadline after post 9") != want {
				t.Errorf("%s, with the deadline %d, is marked wrongly", name, deadline)
			}
		}
	}
}

func TestOverlapCachedCostsAndTrainingAreInTheReport(t *testing.T) {
	b := field(t, 2, 100, 60)
	b.Runs[0].Overlap, b.Runs[0].TrainedOn, b.Runs[0].Replay.Cached = 7, 486, true
	for name, content := range filesOf(t, Options{}, ranked(t, leaderboard.Options{}, b)) {
		want := map[string][]string{
			PageName:                 {"tuned on 7 of the board", "A cached cost is too low", `<mark class="cached">`, ">486<"},
			"figures/field/cost.svg": {"1.00 s (cached)", "team-a#0 (overlap)"},
		}[name]
		for _, text := range want {
			if !strings.Contains(content, text) {
				t.Errorf("%s lacks %q", name, text)
			}
		}
		marked := regexp.MustCompile(`team-a#0 (\(|<mark class=")overlap`).FindAllString(content, -1)
		if path.Ext(name) != ".pdf" && len(marked) != strings.Count(content, "team-a#0") {
			t.Errorf("%s has the name without its mark", name)
		}
	}
}

func TestCrossedRunsGetAPivotTable(t *testing.T) {
	b := with(emptyBoard("b", []int{1, 0}))
	for i, values := range [][2]string{{"none", "f1"}, {"none", "erde5"}, {"five", "f1"}, {"five", "erde5"}} {
		run := decided("m/"+values[0]+"/"+values[1], 9, 1+i, 0)
		run.Axes = []result.Axis{{Name: "options.concat", Value: values[0]}, {Name: "tune", Value: values[1]}}
		b.Runs = append(b.Runs, run)
	}
	page := filesOf(t, Options{}, ranked(t, leaderboard.Options{NoStatistics: true}, b))[PageName]
	for _, want := range []string{"<summary>Crossed runs</summary>", `<th colspan="3">five</th>`, `<td class="name">erde5</td>`} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
