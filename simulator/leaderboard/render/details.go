package render

import (
	"fmt"
	"math"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
)

// classes gives each run's figures for each class of the truth.
func classes(b *leaderboard.Board, runs []leaderboard.Row) []grid.Grid {
	if b.Task != task.Classify {
		return nil
	}
	s := newSheet("By class", runs)
	s.names(bareName)
	for i, class := range b.Truth.Classes {
		s.figures("P↑", metrics.Measure{}, func(r leaderboard.Row) float64 { return r.Confusion.Precision(i) })
		s.figures("R↑", metrics.Measure{}, func(r leaderboard.Row) float64 { return r.Confusion.Recall(i) })
		s.figures("F1↑", metrics.Measure{}, func(r leaderboard.Row) float64 { return r.Confusion.F1(i) })
		s.under(fmt.Sprintf("%s (%s)", class, count(runs[0].Confusion.Support(i))), 3)
	}
	return []grid.Grid{s.Grid}
}

func confusions(runs []leaderboard.Row) []grid.Grid {
	var grids []grid.Grid
	for _, r := range runs {
		if r.Confusion == nil {
			continue
		}
		g := grid.Grid{Title: "Confusion matrix of " + r.Name, Header: []string{"Gold"}, Groups: []string{""}, Keys: 1}
		for i, class := range r.Classes {
			g.Header, g.Groups = append(g.Header, class), append(g.Groups, "predicted")
			if r.Confusion.Support(i) == 0 {
				continue
			}
			cells := []grid.Cell{grid.Text(class)}
			for _, n := range r.Confusion[i] {
				cells = append(cells, grid.Int(n))
			}
			g.Add(cells...)
		}
		grids = append(grids, g)
	}
	return grids
}

// stability sums up each run's ranks over the bootstrap samples.
func stability(b *leaderboard.Board, runs []leaderboard.Row) []grid.Grid {
	if b.Draws == 0 || len(runs) < 2 {
		return nil
	}
	s := newSheet("Rank stability", runs)
	s.add("Rank", func(r leaderboard.Row) grid.Cell { return grid.Int(r.Rank) })
	s.names(bareName)
	share := func(heading string, ranks func(leaderboard.Row) []float64) {
		s.add(heading, func(r leaderboard.Row) grid.Cell {
			draws := 0.0
			for _, share := range ranks(r) {
				draws += math.Round(share * float64(b.Draws))
			}
			return Percent(draws / float64(b.Draws))
		})
	}
	share("First", func(r leaderboard.Row) []float64 { return r.Stability[:1] })
	share("Rises", func(r leaderboard.Row) []float64 { return r.Stability[:r.Rank-1] })
	share("Holds", func(r leaderboard.Row) []float64 { return r.Stability[r.Rank-1 : r.Rank] })
	share("Falls", func(r leaderboard.Row) []float64 { return r.Stability[r.Rank:] })
	s.note("Shares of %s bootstrap samples. They show stability, and are no confidence interval for a rank.", count(b.Draws))
	return []grid.Grid{s.Grid}
}

func pairs(b *leaderboard.Board) []grid.Grid {
	g := grid.Grid{
		Title:  "Paired tests on " + b.By.Title,
		Header: []string{"Run", "Against", "Difference", "p", "Holm's p", "Significant"},
		Keys:   2,
		Notes:  []string{Method(b)},
	}
	eachPair(b, func(x, y leaderboard.Row, p leaderboard.Pair) {
		verdict := map[bool]string{true: "yes", false: "no"}[p.Significant()]
		g.Add(grid.Text(x.Name), grid.Text(y.Name), Value(b.By, p.Difference), pValue(p.P), pValue(p.Adjusted), grid.Text(verdict))
	})
	if g.Rows == nil {
		return nil
	}
	return []grid.Grid{g}
}
