package render

import (
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
)

// A Pivot lays crossed runs out by their axes.
type Pivot struct{ Rows, Columns, Measures []string }

func (p Pivot) table(b *leaderboard.Board) (grid.Grid, error) { return standings(b, grid.Table), nil }
