package leaderboard

import (
	"fmt"
	"math"

	"earlymark/simulator/render"
)

func confusion(r Row) render.Table {
	t := render.NewTable("Confusion matrix of "+r.Label().String(), "Gold")
	t.Keys = 1
	for _, class := range r.Classes {
		t.Columns = append(t.Columns, render.Column{Heading: class, Group: "predicted"})
	}
	for i, class := range r.Classes {
		if r.Confusion.Support(i) > 0 {
			t.Add(append([]render.Cell{render.Text(class)}, collect(r.Confusion[i], render.Int)...)...)
		}
	}
	return t
}

// stability sums up each run's ranks over the bootstrap samples.
func (b *Board) stability() render.Table {
	if b.Draws == 0 || len(b.Rows) < 2 {
		return render.Table{}
	}
	share := func(heading string, ranks func(line) []float64) column {
		return newColumn("", heading, func(l line) render.Cell {
			draws := 0.0
			for _, share := range ranks(l) {
				draws += math.Round(share * float64(b.Draws))
			}
			return render.Percent(draws / float64(b.Draws))
		})
	}
	t := view("Rank stability", linesOf(b.Rows...), rankColumn, nameColumn,
		share("First", func(l line) []float64 { return l.Stability[:1] }),
		share("Rises", func(l line) []float64 { return l.Stability[:l.Rank-1] }), holdsColumn,
		share("Falls", func(l line) []float64 { return l.Stability[l.Rank:] }))
	t.Notes = []string{fmt.Sprintf("Shares of %s bootstrap samples. They show stability, and are no confidence interval for a rank.", count(b.Draws))}
	return t
}

func (b *Board) pairs() render.Table {
	t := render.NewTable("Paired tests on "+b.By.Title, "Run", "Against", "Difference", "p", "Holm's p", "Significant")
	t.Keys, t.Notes = 2, []string{b.Method()}
	for _, p := range b.Pairs {
		verdict := map[bool]string{true: "yes", false: "no"}[p.Significant()]
		t.Add(b.Rows[p.A].Label(), b.Rows[p.B].Label(), shown(b.By, p.Difference), pValue(p.P), pValue(p.Adjusted), render.Text(verdict))
	}
	return t
}

func pValue(p float64) render.Cell {
	if p < 0.00009 {
		return render.Float(p, 6)
	}
	return render.Float(p, 4)
}
