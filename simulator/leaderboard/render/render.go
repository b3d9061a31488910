// Package render lays out leaderboards. It computes nothing: every figure is the board's.
//
// Programs get one flat shape, JSON or CSV, at full precision. People get a few narrow tables, each
// of which answers one question, rather than one that is too wide to read.
package render

import (
	"io"

	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
)

// A Layout says how to show boards.
type Layout struct {
	Format grid.Format
	// Pivot, if set, shows crossed runs as one table in place of the leaderboard.
	Pivot *Pivot
	// Details adds the paired tests, all of rank stability, and every run's confusion matrix.
	Details bool
}

// Write prints boards.
func Write(w io.Writer, boards []*leaderboard.Board, layout Layout) error {
	var grids []grid.Grid
	switch {
	case layout.Format == grid.JSON:
		return grid.WriteJSON(w, Document(boards, layout.Details))
	case layout.Pivot != nil:
		for _, b := range boards {
			g, err := layout.Pivot.table(b, layout.Format)
			if err != nil {
				return err
			}
			grids = append(grids, g)
		}
	case layout.Format == grid.CSV:
		grids = append(grids, flat(boards))
	default:
		for _, b := range boards {
			for i, g := range tables(b, layout) {
				if i > 0 && layout.Format == grid.LaTeX { // a table may float far from the first
					g.Title = "Board " + b.Name + ". " + g.Title
				}
				grids = append(grids, g)
			}
		}
	}
	return grid.Write(w, layout.Format, grids...)
}
