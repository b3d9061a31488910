package render

import (
	"fmt"
	"slices"

	"earlymark/harness/metrics"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
)

// A sheet builds a grid a column at a time, with a line for each of some rows.
type sheet struct {
	grid.Grid
	rows []leaderboard.Row
}

func newSheet(title string, rows []leaderboard.Row) *sheet {
	return &sheet{grid.Grid{Title: title, Rows: make([][]grid.Cell, len(rows))}, rows}
}

func (s *sheet) cells(heading string, cells []grid.Cell) {
	s.Header = append(s.Header, heading)
	for i, cell := range cells {
		s.Rows[i] = append(s.Rows[i], cell)
	}
}

func (s *sheet) add(heading string, cell func(leaderboard.Row) grid.Cell) {
	cells := make([]grid.Cell, len(s.rows))
	for i, r := range s.rows {
		cells[i] = cell(r)
	}
	s.cells(heading, cells)
}

// names adds the column of names, which with those before it names each line.
func (s *sheet) names(name func(leaderboard.Row) string) {
	s.add("Run", func(r leaderboard.Row) grid.Cell { return grid.Text(name(r)) })
	s.Keys = len(s.Header)
}

func bareName(r leaderboard.Row) string { return r.Name }

func (s *sheet) figures(heading string, m metrics.Measure, value func(leaderboard.Row) float64) {
	values := make([]float64, len(s.rows))
	for i, r := range s.rows {
		values[i] = value(r)
	}
	s.cells(heading, Column(m, values))
}

func (s *sheet) measure(heading string, m metrics.Measure) {
	s.figures(heading, m, func(r leaderboard.Row) float64 { return r.Values[m.Name] })
}

// under puts the last n columns under a heading.
func (s *sheet) under(group string, n int) {
	s.Groups = append(s.Groups, make([]string, len(s.Header)-n-len(s.Groups))...)
	s.Groups = append(s.Groups, slices.Repeat([]string{group}, n)...)
}

func (s *sheet) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *sheet) has(is func(leaderboard.Row) bool) bool { return slices.ContainsFunc(s.rows, is) }

func filter(rows []leaderboard.Row, keep func(leaderboard.Row) bool) []leaderboard.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r leaderboard.Row) bool { return !keep(r) })
}
