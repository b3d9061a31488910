package render

import (
	"math"
	"slices"
	"strconv"

	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
)

// A record is one row's cells by column, in order.
type record struct {
	names []string
	cells map[string]grid.Cell
}

func (r *record) set(name string, cell grid.Cell) {
	r.names, r.cells[name] = append(r.names, name), cell
}

// flat is one table for all boards, with a line for each row and every column that any of them has.
func flat(boards []*leaderboard.Board) grid.Grid {
	var g grid.Grid
	var records []record
	for _, b := range boards {
		for _, row := range b.Rows {
			r := flatRow(b, row)
			for _, name := range r.names {
				if !slices.Contains(g.Header, name) {
					g.Header = append(g.Header, name)
				}
			}
			records = append(records, r)
		}
	}
	for _, r := range records {
		cells := make([]grid.Cell, len(g.Header))
		for i, name := range g.Header {
			cells[i] = r.cells[name]
		}
		g.Add(cells...)
	}
	return g
}

func flatRow(b *leaderboard.Board, row leaderboard.Row) record {
	r := record{cells: map[string]grid.Cell{}}
	number := func(name string, value float64) { r.set(name, grid.Float(value, -1)) }
	flag := func(name string, is bool) { r.set(name, grid.Text(strconv.FormatBool(is))) }

	r.set("board", grid.Text(b.Name))
	number("rank", known(row.Rank))
	r.set("name", grid.Text(row.Name))
	r.set("team", grid.Text(row.Team))
	r.set("status", grid.Text(status(row)))
	for _, m := range b.Measures {
		number(m.Name, row.Values[m.Name])
	}
	if b.Draws > 0 {
		for _, m := range b.Resampled() {
			number(m.Name+"_low", interval(row, m)[0])
			number(m.Name+"_high", interval(row, m)[1])
		}
		number("rank_best", known(row.RankRange[0]))
		number("rank_worst", known(row.RankRange[1]))
		number("holds_rank", Holds(row))
	}
	if b.WhatIf != nil {
		number("official_rank", known(row.OfficialRank))
	}
	if b.Tradeoff != "" {
		flag("pareto", row.Pareto)
	}
	if hasPublished(b) {
		number("place", known(row.Place))
		r.set("source", grid.Text(row.Published))
	}
	cost := row.Cost()
	number("wall_seconds", known(cost.Wall))
	number("cpu_seconds", known(cost.CPU))
	number("peak_memory_bytes", known(cost.PeakMemory))
	flag("unfinished", row.Unfinished())
	flag("unconfined", row.Unconfined())
	r.set("error", grid.Text(row.Error))
	if row.Schedule != nil {
		r.set("schedule", grid.Text(row.Schedule.String()))
	}
	for _, axis := range row.Axes {
		r.set("axis:"+axis.Name, grid.Text(axis.Value))
	}
	for i, class := range row.Classes {
		number("precision:"+class, row.Confusion.Precision(i))
		number("recall:"+class, row.Confusion.Recall(i))
		number("f1:"+class, row.Confusion.F1(i))
	}
	return r
}

// known is undefined for 0, which no rank or cost is.
func known[N int | int64 | float64](n N) float64 {
	if n == 0 {
		return math.NaN()
	}
	return float64(n)
}
