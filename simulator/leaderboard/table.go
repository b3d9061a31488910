package leaderboard

import (
	"slices"

	"earlymark/simulator/render"
)

// tabulate fills columns with a cell for each line. The columns up to the names are the table's keys.
func tabulate(title string, lines []line, columns ...column) render.Table {
	t := render.Table{Title: title}
	for _, c := range columns {
		c.Cells = collect(lines, c.cell)
		if t.Columns = append(t.Columns, c.Column); c.Key == nameColumn.Key {
			t.Keys = len(t.Columns)
		}
	}
	t.MarkBest()
	return t
}

// Table has a row for each run, published result and failure, and all their figures under the keys
// that a spreadsheet gets. The tables for people are made of the same columns.
func (b *Board) Table() render.Table {
	lines := b.lines()
	columns := slices.Concat([]column{
		words("board", "Board", func(line) string { return b.Name }), rankColumn, nameColumn, teamsColumn, words("status", "Status", line.status),
	}, collect(b.Measures, measure))
	add := func(applies bool, more ...column) {
		if applies {
			columns = append(columns, more...)
		}
	}
	add(b.Draws > 0, slices.Concat(collect(b.Resampled(), ends)...)...)
	add(b.Draws > 0, whole("rank_best", "Best rank", func(l line) int { return l.RankRange[0] }),
		whole("rank_worst", "Worst rank", func(l line) int { return l.RankRange[1] }), holdsColumn)
	add(b.WhatIf != nil, wasColumn)
	add(b.Tradeoff != "", flag("pareto", func(l line) bool { return l.Pareto }))
	add(len(b.Published) > 0, placeColumn, words("source", "Source", func(l line) string { return l.source }))
	add(true, cost("wall_seconds", "Time", func(l line) (render.Cell, bool) { return render.Duration(l.Cost().Wall), l.Cost().Cached }),
		cpuColumn, memoryColumn, flag("unfinished", line.Unfinished), flag("unconfined", line.Unconfined),
		words("error", "Error", func(l line) string { return l.Error }))
	add(slices.ContainsFunc(lines, func(l line) bool { return l.Schedule != nil }), scheduleColumn)
	for _, a := range axesOf(b.Runs) {
		add(true, words("axis:"+a.name, a.name, func(l line) string { return a.of(l.Entry) }))
	}
	for _, class := range distinct(slices.Concat(collect(b.Rows, func(r Row) []string { return r.Classes })...)) {
		add(true, classColumns(class, "")...)
	}
	add(true, trainedOnColumn, overlapColumn, flag("cached", cachedMark.on))
	return tabulate(b.title(), lines, columns...)
}
