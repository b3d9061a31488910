// Package grid prints rows of cells for a terminal, a spreadsheet, Markdown or LaTeX.
//
// Callers never escape anything: whatever a cell holds stays text in every format. A number is
// rounded for people and whole for spreadsheets.
package grid

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// A Grid is one table.
type Grid struct {
	Title  string
	Header []string
	// Shorter, if set, abbreviates the Header where that spares a terminal a second table.
	Shorter *strings.Replacer
	// Groups, if set, has a heading for each column; equal neighbours share one above the Header.
	Groups []string
	Rows   [][]Cell
	// Keys is the number of first columns that name a row. They repeat where a table is too wide for
	// a terminal and goes on below.
	Keys int
	// Notes are sentences below the table; in LaTeX, part of the caption.
	Notes []string
}

// A Cell is text or a figure. The zero value is an empty cell.
type Cell struct {
	// Best marks the best of a column.
	Best bool

	text   string
	figure bool
	// exact is set for a plain number, which CSV gives in full.
	exact *string
}

// Text is a cell of words, set flush left.
func Text(text string) Cell { return Cell{text: text} }

// Figure is a cell such as "3.2 s" or "1–4", set flush right.
func Figure(text string) Cell { return Cell{text: text, figure: true} }

// Int is a whole number.
func Int(n int) Cell { return Float(float64(n), 0) }

// Float is a number shown with some decimals, or with as many as it needs if decimals is negative.
// NaN is shown as a dash, and is empty in CSV.
func Float(value float64, decimals int) Cell {
	shown, exact := "–", ""
	if !math.IsNaN(value) {
		shown, exact = strconv.FormatFloat(value, 'f', decimals, 64), strconv.FormatFloat(value, 'f', -1, 64)
	}
	return Cell{text: shown, figure: true, exact: &exact}
}

// String is the cell as people see it.
func (c Cell) String() string { return c.text }

// Add appends a row.
func (g *Grid) Add(cells ...Cell) { g.Rows = append(g.Rows, cells) }

// cell is empty past the end of a short row.
func (g Grid) cell(row, column int) Cell {
	if column < len(g.Rows[row]) {
		return g.Rows[row][column]
	}
	return Cell{}
}

func (g Grid) any(column int, is func(Cell) bool) bool {
	for row := range g.Rows {
		if is(g.cell(row, column)) {
			return true
		}
	}
	return false
}

func (g Grid) flushRight(column int) bool {
	return g.any(column, func(c Cell) bool { return c.figure })
}

func (g Grid) group(column int) string {
	if g.Groups == nil {
		return ""
	}
	return g.Groups[column]
}

// heading is a column's name in a format that has one line for it.
func (g Grid) heading(column int) string {
	return strings.TrimSpace(g.group(column) + " " + g.Header[column])
}

// A span is a stretch of columns under one group's heading.
type span struct {
	name     string
	from, to int
}

func (g Grid) spans() []span {
	var spans []span
	for column := range g.Header {
		if last := len(spans) - 1; last >= 0 && g.group(column) != "" && spans[last].name == g.group(column) {
			spans[last].to++
		} else {
			spans = append(spans, span{g.group(column), column, column + 1})
		}
	}
	return spans
}

// Visible spells out line breaks, escape codes and the like, which could break a row in two, turn
// it round or command a terminal.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
