package leaderboard

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// A Comparison is the paired test of two runs on one measure.
type Comparison struct {
	// Board has the rules, with the measure as By, and the two runs without ranks.
	Board *Board
	A, B  Row
	// Difference is A's value minus B's, with its 95% interval and two-sided p-value. All are NaN
	// if either value is undefined. The difference is significant exactly when the interval leaves out 0.
	Difference float64
	Interval   stats.Interval
	P          float64
	// Disagreements are the subjects that the runs answer differently under their first seeds: first those
	// that only A gets right, then those that only B does, then the rest, by how far apart the alerts are.
	Disagreements []Disagreement
}

// A Disagreement is a subject, as an index into the truth, and who is right about it: "only A", "only B",
// "neither" or, where they alert in different rounds, "both".
type Disagreement struct {
	Subject int
	Right   string
}

// Significant reports whether the difference holds at the 5% level.
func (c *Comparison) Significant() bool { return c.P <= stats.Alpha }

// Compare tests two runs of a board against each other on the measure that ranks it.
func Compare(stored result.Board, nameA, nameB string, opt Options) (*Comparison, error) {
	b, err := prepare(stored, opt)
	if err != nil {
		return nil, err
	}
	b.Measures = []metrics.Measure{b.By}
	for _, name := range []string{nameA, nameB} {
		run, found := lo.Find(b.Runs, func(e result.Entry) bool { return e.Name == name })
		if !found {
			names := collect(b.Runs, func(e result.Entry) string { return e.Name })
			return nil, fmt.Errorf("board %q has no run %q (it has: %s)", b.Name, name, strings.Join(names, ", "))
		}
		if run.Error != "" {
			return nil, fmt.Errorf("run %q failed, so it has nothing to compare; repeat it", name)
		}
		b.Rows = append(b.Rows, b.score(run))
	}
	c := &Comparison{Board: b, Difference: b.value(b.Rows[0]) - b.value(b.Rows[1])}
	c.Interval, c.P = stats.Interval{math.NaN(), math.NaN()}, math.NaN()
	if !math.IsNaN(c.Difference) {
		draws := b.resample()
		difference := b.study(b.By).Subtract(c.Difference, draws[0], draws[1])
		c.Interval, c.P = difference.Interval(), difference.P()
	}
	c.A, c.B = b.Rows[0], b.Rows[1]
	c.findDisagreements()
	return c, nil
}

func (c *Comparison) findDisagreements() {
	order, apart := []string{"only A", "only B", "both", "neither"}, map[int]int{}
	kinds := map[[2]bool]string{{true, false}: "only A", {false, true}: "only B", {true, true}: "both", {false, false}: "neither"}
	for subject, label := range c.Board.Truth.Labels {
		x, y := c.A.Answers[subject], c.B.Answers[subject]
		if c.Board.Task.Rounds {
			apart[subject] = lo.Ternary(x > 0 && y > 0, max(x-y, y-x), 0)
			x, y = min(x, 1), min(y, 1) // an alert in any round gives the label 1
		}
		if c.Board.Task.ScorePerClass {
			x, y = c.A.Predicted[subject], c.B.Predicted[subject]
		}
		if !strings.EqualFold(c.answer(c.A, subject).Text, c.answer(c.B, subject).Text) {
			c.Disagreements = append(c.Disagreements, Disagreement{subject, kinds[[2]bool{x == label, y == label}]})
		}
	}
	slices.SortStableFunc(c.Disagreements, func(d, e Disagreement) int {
		return cmp.Or(slices.Index(order, d.Right)-slices.Index(order, e.Right), apart[e.Subject]-apart[d.Subject])
	})
}

// WriteComparison prints a paired test. A spreadsheet gets the test or, with details, the disagreements.
func WriteComparison(w io.Writer, c *Comparison, layout Layout) error {
	tables := append([]render.Table{c.verdict()}, telling(c.disagreements(layout.Details))...)
	if layout.Format.Medium() == render.Spreadsheet {
		tables = []render.Table{lo.Ternary(layout.Details, c.disagreements(true), c.record())}
	}
	return render.Write(w, layout.Format, c.document(), tables...)
}

func (c *Comparison) record() render.Table {
	b := c.Board
	t := render.NewTable("", "board", "metric", "a", "b", "value_a", "value_b", "difference", "low", "high", "p", "marks_a", "marks_b")
	t.Add(slices.Concat(
		collect([]string{b.Name, b.By.Name, c.A.Name, c.B.Name}, render.Text),
		Column(b.By, b.value(c.A), b.value(c.B), c.Difference, c.Interval[0], c.Interval[1], c.P).Cells,
		collect(linesOf(c.A, c.B), func(l line) render.Cell { return render.Text(l.marks()) }))...)
	return t
}

func (c *Comparison) document() render.Object {
	b := c.Board
	side := func(r Row) render.Object {
		doc := render.Members("name", r.Name, "value", b.value(r))
		doc.Optional("marks", r.Label().Marks)
		if r.Repeats != nil {
			doc = append(doc, render.Members("spread", valueOf(r.Spread, b.By), "disagreements_seed", r.Seed)...)
		}
		return doc
	}
	interval := lo.Ternary(math.IsNaN(c.P), nil, &c.Interval)
	disagreements := collect(c.Disagreements, func(d Disagreement) render.Object {
		gold := b.Truth.Labels[d.Subject]
		label := lo.Ternary[any](b.Task.ScorePerClass, b.Truth.Classes[gold], gold)
		x, y := c.answer(c.A, d.Subject), c.answer(c.B, d.Subject)
		return render.Members("subject", b.Truth.IDs[d.Subject], "label", label, "a", x.Data(), "b", y.Data())
	})
	return render.Members("metric", b.By.Name, "difference", c.Difference, "interval", interval, "p", c.P, "significant", c.Significant(),
		"board", b.Name, "a", side(c.A), "b", side(c.B), "disagreements", disagreements)
}

// answer is a class, the round of an alert, or both.
func (c *Comparison) answer(r Row, subject int) render.Cell {
	switch {
	case r.Classes == nil:
		return known(r.Answers[subject])
	case c.Board.Task.Rounds && r.Answers[subject] > 0:
		return render.Text(fmt.Sprint(r.Classes[r.Predicted[subject]], " at ", r.Answers[subject]))
	}
	return render.Text(r.Classes[r.Predicted[subject]])
}

func (c *Comparison) verdict() render.Table {
	b, m := c.Board, c.Board.By
	var difference Row
	difference.Name, difference.Values = "A minus B", map[string]float64{m.Name: c.Difference}
	difference.Intervals = map[string]stats.Interval{m.Name: c.Interval}
	lines := linesOf(c.A, c.B, difference)
	value := measure(m)
	value.Better = 0 // the test says which is better
	t := tabulate(b.title(), lines, nameColumn, value, b.intervalColumn())
	t.Columns = slices.Insert(t.Columns, 0, render.Column{Cells: collect([]string{"A", "B", ""}, render.Text)})
	t.Keys, t.Fixed = 2, true

	better, worse := c.A.Label(), c.B.Label()
	if m.Better(b.value(c.B), b.value(c.A)) {
		better, worse = worse, better
	}
	method := fmt.Sprintf("Method: %s, %s draws.", stats.TestName, count(stats.Draws))
	switch {
	case math.IsNaN(c.P):
		t.Notes = []string{fmt.Sprintf("%s is undefined for %s, so there is no test.", m.Title, worse)}
	case c.Significant():
		t.Notes = []string{fmt.Sprintf("p = %s: %s is better than %s at the 5%% level.", pValue(c.P), better, worse), method}
	default:
		t.Notes = []string{fmt.Sprintf("p = %s: this test set cannot tell the two runs apart.", pValue(c.P)), method}
	}
	if c.Disagreements == nil {
		seeded := slices.ContainsFunc(lines, line.seeded)
		t.Notes = append(t.Notes, "The runs give the same answer on every subject"+lo.Ternary(seeded, ", under their first seeds.", "."))
	}
	t.Notes = append(t.Notes, b.remarks(lines)...)
	return t
}

// disagreements lists all or the first few of each kind.
func (c *Comparison) disagreements(all bool) render.Table {
	const few = 5
	truth := c.Board.Truth
	t := render.NewTable(fmt.Sprintf("The runs disagree on %s of %s subjects", count(len(c.Disagreements)), count(len(truth.IDs))),
		"Subject", "Label", "A", "B", "Right")
	counts := map[string]int{}
	for _, d := range c.Disagreements {
		counts[d.Right]++
		if counts[d.Right] <= few || all {
			t.Add(render.Text(truth.IDs[d.Subject]), render.Text(truth.Classes[truth.Labels[d.Subject]]),
				c.answer(c.A, d.Subject), c.answer(c.B, d.Subject), render.Text(d.Right))
		}
	}
	t.Keys, t.Notes = 1, []string{fmt.Sprintf("Only A is right on %d of them, only B on %d.", counts["only A"], counts["only B"])}
	if counts["both"] > 0 {
		t.Notes[0] += fmt.Sprintf(" On %d both are right, in different rounds.", counts["both"])
	}
	t.Notes = append(t.Notes, SeedShown(c.A, c.B)...)
	if c.Board.Task.Rounds {
		t.Notes = append(t.Notes, "The columns A and B give the round of the alert.")
	}
	if t.Len() < len(c.Disagreements) {
		t.Notes = append(t.Notes, fmt.Sprintf("The first %d of each kind are shown; --details lists all.", few))
	}
	return t
}
