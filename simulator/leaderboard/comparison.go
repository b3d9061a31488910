package leaderboard

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
)

// WriteComparison prints a paired test. A spreadsheet gets the test or, with details, the disagreements.
func WriteComparison(w io.Writer, c *Comparison, layout Layout) error {
	tables := append([]render.Table{c.verdict()}, telling(c.disagreements(layout.Details))...)
	if layout.Format.Medium() == render.Spreadsheet {
		if tables = []render.Table{c.record()}; layout.Details {
			tables[0] = c.disagreements(true)
		}
	}
	return render.Write(w, layout.Format, c.document(), tables...)
}

func (c *Comparison) record() render.Table {
	b := c.Board
	t := render.NewTable("", "board", "metric", "a", "b", "value_a", "value_b", "difference", "low", "high", "p", "marks_a", "marks_b")
	t.Add(slices.Concat(
		collect([]string{b.Name, b.By.Name, c.A.Name, c.B.Name}, render.Text),
		Column(b.By, b.value(c.A), b.value(c.B), c.Difference, c.Interval[0], c.Interval[1], c.P).Cells,
		collect([]Row{c.A, c.B}, func(r Row) render.Cell { return render.Text(strings.Join(r.Label().Marks, " ")) }))...)
	return t
}

func (c *Comparison) document() render.Object {
	b := c.Board
	side := func(r Row) render.Object {
		doc := render.Members("name", r.Name, "value", b.value(r))
		doc.Optional("marks", r.Label().Marks)
		return doc
	}
	var interval any
	if !math.IsNaN(c.Interval[0]) {
		interval = c.Interval
	}
	disagreements := collect(c.Disagreements, func(d Disagreement) render.Object {
		var label any = b.Truth.Labels[d.Subject]
		if b.Task.ScorePerClass {
			label = b.Truth.Classes[b.Truth.Labels[d.Subject]]
		}
		x, y := answer(c.A, d.Subject), answer(c.B, d.Subject)
		return render.Members("subject", b.Truth.IDs[d.Subject], "label", label, "a", x.Data(), "b", y.Data())
	})
	return render.Members("metric", b.By.Name, "difference", c.Difference, "interval", interval, "p", c.P, "significant", c.Significant(),
		"board", b.Name, "a", side(c.A), "b", side(c.B), "disagreements", disagreements)
}

// answer is a class, or the round of an alert.
func answer(r Row, subject int) render.Cell {
	if r.Classes != nil {
		return render.Text(r.Classes[r.Answers[subject]])
	}
	return known(r.Answers[subject])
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
		t.Notes = append(t.Notes, "The runs give the same answer on every subject.")
	}
	t.Notes = append(t.Notes, explain(lines, nameMarks...)...)
	return t
}

// disagreements lists all or the first few of each kind.
func (c *Comparison) disagreements(all bool) render.Table {
	const few = 5
	truth := c.Board.Truth
	t := render.NewTable(fmt.Sprintf("The runs disagree on %s of %s subjects", count(len(c.Disagreements)), count(len(truth.IDs))),
		"Subject", "Label", "A", "B", "Right")
	kinds := map[[2]bool]string{{false, false}: "neither", {true, false}: "only A", {false, true}: "only B", {true, true}: "both"}
	counts := map[string]int{}
	for _, d := range c.Disagreements {
		kind := kinds[[2]bool{d.ARight, d.BRight}]
		if counts[kind]++; counts[kind] <= few || all {
			t.Add(render.Text(truth.IDs[d.Subject]), render.Text(truth.Classes[truth.Labels[d.Subject]]),
				answer(c.A, d.Subject), answer(c.B, d.Subject), render.Text(kind))
		}
	}
	t.Keys, t.Notes = 1, []string{fmt.Sprintf("Only A is right on %d of them, only B on %d.", counts["only A"], counts["only B"])}
	if counts["both"] > 0 {
		t.Notes[0] += fmt.Sprintf(" On %d both are right, in different rounds.", counts["both"])
	}
	if c.Board.Task.Rounds {
		t.Notes = append(t.Notes, "The columns A and B give the round of the alert.")
	}
	if t.Len() < len(c.Disagreements) {
		t.Notes = append(t.Notes, fmt.Sprintf("The first %d of each kind are shown; --details lists all.", few))
	}
	return t
}
