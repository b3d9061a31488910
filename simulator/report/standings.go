package report

import (
	"math"
	"slices"

	"earlymark/harness/metrics"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
	"earlymark/simulator/report/figure"
)

// A sheet is a table with a line for each of some rows of a board.
type sheet struct {
	table
	rows []leaderboard.Row
}

func newSheet(rows []leaderboard.Row) *sheet {
	return &sheet{table{Rows: make([][]cell, len(rows))}, rows}
}

func (s *sheet) column(c column, of func(leaderboard.Row) cell) {
	s.add(c, func(i int) cell { return of(s.rows[i]) })
}

func (s *sheet) names(scene figure.Scene) {
	s.column(column{Heading: "Run", Class: "name", Order: ascending}, func(r leaderboard.Row) cell {
		return cell{Text: grid.Visible(r.Name), Colour: scene.Colour(r), Marks: r.Marks()}
	})
}

// ranks adds a column that is empty for a row whose key is 0.
func (s *sheet) ranks(heading, hint string, of func(leaderboard.Row) (shown grid.Cell, key float64)) {
	s.column(column{heading, hint, "number", ascending}, func(r leaderboard.Row) cell {
		if shown, key := of(r); key > 0 {
			return number(shown, key)
		}
		return cell{}
	})
}

func (s *sheet) measure(m metrics.Measure, class string) {
	values := make([]float64, len(s.rows))
	for i, r := range s.rows {
		values[i] = r.Values[m.Name]
	}
	shown, order := render.Column(m, values), descending
	if m.LowerIsBetter {
		order = ascending
	}
	s.add(column{render.Heading(m), m.Definition, class, order}, func(i int) cell {
		c := number(shown[i], values[i])
		c.Below = interval(s.rows[i], m)
		return c
	})
}

func interval(r leaderboard.Row, m metrics.Measure) string {
	span, has := r.Intervals[m.Name]
	if !has {
		return ""
	}
	return render.Value(m, span[0]).String() + "–" + render.Value(m, span[1]).String()
}

// standings is the leaderboard, with the measure that ranks first.
func standings(scene figure.Scene) table {
	b, s := scene.Board, newSheet(scene.Rows)
	whole := func(n int) (grid.Cell, float64) { return grid.Int(n), float64(n) }
	if slices.ContainsFunc(b.Rows, func(r leaderboard.Row) bool { return r.Published != "" }) {
		s.ranks("Place", "Among the runs and the published rows", func(r leaderboard.Row) (grid.Cell, float64) { return whole(r.Place) })
	}
	s.ranks("Rank", "", func(r leaderboard.Row) (grid.Cell, float64) { return whole(r.Rank) })
	s.names(scene)
	if b.WhatIf != nil {
		s.ranks("Was", "The rank under the official rules", func(r leaderboard.Row) (grid.Cell, float64) {
			return render.Move(r), float64(r.OfficialRank)
		})
	}
	s.measure(b.By, "number lead")
	scale := scene.Scale()
	percent := func(value float64) float64 { return math.Round(1000*scale.Norm(value)) / 10 }
	s.column(column{Class: "bar"}, func(r leaderboard.Row) cell {
		value := r.Values[b.By.Name]
		if math.IsNaN(value) {
			return cell{}
		}
		drawn := &bar{At: percent(value)}
		if span, has := r.Intervals[b.By.Name]; has {
			drawn.From, drawn.Width = percent(span[0]), math.Round(10*(percent(span[1])-percent(span[0])))/10
		}
		return cell{Bar: drawn}
	})
	if b.Pairs != nil {
		s.ranks("Range", "The ranks that the paired tests cannot rule out", func(r leaderboard.Row) (grid.Cell, float64) {
			return render.Range(r.RankRange), float64(r.RankRange[0]*len(b.Rows) + r.RankRange[1])
		})
	}
	for _, m := range b.Resampled() {
		if m.Name != b.By.Name {
			s.measure(m, "number")
		}
	}
	return s.table
}

func explainStandings(b *leaderboard.Board) string {
	text := "↑ higher is better, ↓ lower is better; the best of each column is bold."
	if b.Draws > 0 {
		text += " Below each value is its 95% interval."
	}
	if b.Pairs != nil {
		text += " Range: the ranks that paired tests cannot rule out."
	} else if b.Draws > 0 && len(b.Rows) > leaderboard.MostTested {
		text += " There are too many runs for paired tests; --best-per-team keeps fewer."
	}
	return text
}
