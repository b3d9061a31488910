package render

import (
	"fmt"
	"io"
	"math"
	"slices"

	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/stats"
)

type jsonComparison struct {
	Metric        string             `json:"metric"`
	Difference    grid.Number        `json:"difference"`
	Interval      *stats.Interval    `json:"interval"`
	P             grid.Number        `json:"p"`
	Significant   bool               `json:"significant"`
	Board         string             `json:"board"`
	A             jsonSide           `json:"a"`
	B             jsonSide           `json:"b"`
	Disagreements []jsonDisagreement `json:"disagreements"`
}

type jsonSide struct {
	Name  string      `json:"name"`
	Value grid.Number `json:"value"`
	Marks []string    `json:"marks,omitempty"`
}

type jsonDisagreement struct {
	Subject string `json:"subject"`
	Label   any    `json:"label"`
	A       any    `json:"a"`
	B       any    `json:"b"`
}

// WriteComparison prints a paired test. CSV holds the test or, with details, the disagreements.
func WriteComparison(w io.Writer, c *leaderboard.Comparison, layout Layout) error {
	switch {
	case layout.Format == grid.JSON:
		return grid.WriteJSON(w, comparisonDocument(c))
	case layout.Format == grid.CSV && layout.Details:
		return grid.Write(w, grid.CSV, disagreements(c, true))
	case layout.Format == grid.CSV:
		g := grid.Grid{Header: []string{"board", "metric", "a", "b", "value_a", "value_b", "difference", "low", "high", "p"}}
		m := c.Board.By.Name
		cells := []grid.Cell{grid.Text(c.Board.Name), grid.Text(m), grid.Text(c.A.Name), grid.Text(c.B.Name)}
		for _, value := range []float64{c.A.Values[m], c.B.Values[m], c.Difference, c.Interval[0], c.Interval[1], c.P} {
			cells = append(cells, grid.Float(value, -1))
		}
		g.Add(cells...)
		return grid.Write(w, grid.CSV, g)
	case c.Disagreements == nil:
		return grid.Write(w, layout.Format, verdict(c))
	}
	return grid.Write(w, layout.Format, verdict(c), disagreements(c, layout.Details))
}

func comparisonDocument(c *leaderboard.Comparison) jsonComparison {
	b := c.Board
	side := func(r leaderboard.Row) jsonSide { return jsonSide{r.Name, grid.Number(r.Values[b.By.Name]), r.Marks()} }
	doc := jsonComparison{
		Metric: b.By.Name, Difference: grid.Number(c.Difference), P: grid.Number(c.P), Significant: c.Significant(),
		Board: b.Name, A: side(c.A), B: side(c.B), Disagreements: []jsonDisagreement{},
	}
	if !math.IsNaN(c.Interval[0]) {
		doc.Interval = &c.Interval
	}
	for _, d := range c.Disagreements {
		var label any = b.Truth.Labels[d.Subject]
		if c.A.Classes != nil {
			label = b.Truth.Classes[b.Truth.Labels[d.Subject]]
		}
		doc.Disagreements = append(doc.Disagreements,
			jsonDisagreement{b.Truth.IDs[d.Subject], label, answer(c.A, d.Subject), answer(c.B, d.Subject)})
	}
	return doc
}

// answer is a class, the round of an alert, or nil.
func answer(r leaderboard.Row, subject int) any {
	switch {
	case r.Classes != nil:
		return r.Classes[r.Answers[subject]]
	case r.Answers[subject] > 0:
		return r.Answers[subject]
	}
	return nil
}

func verdict(c *leaderboard.Comparison) grid.Grid {
	m := c.Board.By
	s := newSheet(subject(c.Board), []leaderboard.Row{c.A, c.B})
	s.cells("", []grid.Cell{grid.Text("A"), grid.Text("B")})
	s.names(Label)
	s.add(Heading(m), func(r leaderboard.Row) grid.Cell { return Value(m, r.Values[m.Name]) })
	s.add("95% interval", func(r leaderboard.Row) grid.Cell { return intervalCell(m, interval(r, m)) })
	s.Add(grid.Cell{}, grid.Text("A minus B"), Value(m, c.Difference), intervalCell(m, c.Interval))

	better, worse := c.A, c.B
	if m.Better(c.B.Values[m.Name], c.A.Values[m.Name]) {
		better, worse = c.B, c.A
	}
	switch {
	case math.IsNaN(c.P):
		s.note("%s is undefined for %s, so there is no test.", m.Title, worse.Name)
	case c.Significant():
		s.note("p = %s: %s is better than %s at the 5%% level.", pValue(c.P), better.Name, worse.Name)
	default:
		s.note("p = %s: this test set cannot tell the two runs apart.", pValue(c.P))
	}
	if !math.IsNaN(c.P) {
		s.note("Method: %s, %s draws.", stats.TestName, count(stats.Draws))
	}
	if c.Disagreements == nil {
		s.note("The runs give the same answer on every subject.")
	}
	explainMarks(s)
	return s.Grid
}

// disagreements lists all or the first few of each kind.
func disagreements(c *leaderboard.Comparison, all bool) grid.Grid {
	const few = 5
	truth := c.Board.Truth
	g := grid.Grid{Header: []string{"Subject", "Label", "A", "B", "Right"}, Keys: 1}
	g.Title = fmt.Sprintf("The runs disagree on %s of %s subjects", count(len(c.Disagreements)), count(len(truth.IDs)))
	kinds, counts := []string{"neither", "only A", "only B", "both"}, map[string]int{}
	for _, d := range c.Disagreements {
		kind := kinds[slices.Index([][2]bool{{false, false}, {true, false}, {false, true}, {true, true}}, [2]bool{d.ARight, d.BRight})]
		if counts[kind]++; counts[kind] > few && !all {
			continue
		}
		cells := []grid.Cell{grid.Text(truth.IDs[d.Subject]), grid.Text(truth.Classes[truth.Labels[d.Subject]])}
		for _, r := range []leaderboard.Row{c.A, c.B} {
			if r.Classes != nil {
				cells = append(cells, grid.Text(r.Classes[r.Answers[d.Subject]]))
			} else {
				cells = append(cells, grid.Float(known(r.Answers[d.Subject]), 0))
			}
		}
		g.Add(append(cells, grid.Text(kind))...)
	}
	g.Notes = []string{fmt.Sprintf("Only A is right on %d of them, only B on %d.", counts["only A"], counts["only B"])}
	if c.A.Classes == nil {
		g.Notes = append(g.Notes, "The columns A and B give the round of the alert.")
	}
	if counts["both"] > 0 {
		g.Notes[0] += fmt.Sprintf(" On %d both are right, in different rounds.", counts["both"])
	}
	if len(g.Rows) < len(c.Disagreements) {
		g.Notes = append(g.Notes, fmt.Sprintf("The first %d of each kind are shown; --details lists all.", few))
	}
	return g
}
