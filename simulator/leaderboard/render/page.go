package render

import (
	"slices"

	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
)

// Caveats are the notes that must go with a board's standings: its changed rules, and what the marks
// on its rows mean.
func Caveats(b *leaderboard.Board) (changes, marks []string) {
	whatIf, marked := newSheet("", b.Rows), newSheet("", b.Rows)
	explainChanges(whatIf, b)
	explainMarks(marked)
	return whatIf.Notes, marked.Notes
}

// Supplements are the tables that go below a board's standings on a page: the ranking measures, the
// figures by class and, where runs cross several settings, their pivot table.
func Supplements(b *leaderboard.Board) []grid.Grid {
	runs := filter(b.Rows, leaderboard.Row.Ranked)
	if len(runs) == 0 {
		return nil
	}
	grids := slices.Concat(rankings(b), classes(b, runs))
	if len(axesOf(b.Runs)) > 1 {
		if pivot, err := (Pivot{}).table(b, grid.Markdown); err == nil {
			pivot.Title = "Crossed runs"
			grids = append(grids, pivot)
		}
	}
	return grids
}
