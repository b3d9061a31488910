package report

import (
	"math"
	"strconv"
	"strings"

	"earlymark/simulator/grid"
)

// A table is one on the page.
type table struct {
	Title   string
	Groups  []group
	Columns []column
	Rows    [][]cell
	Notes   []string
}

// A group is a heading above several columns.
type group struct {
	Name string
	Span int
}

type column struct {
	Heading, Hint string
	// Class styles the column: name, number, bar or text.
	Class string
	// Order is the way that a first click sorts, or empty if the column does not sort.
	Order string
}

const ascending, descending = "ascending", "descending"

type cell struct {
	Text, Below string
	// Key is what a number sorts by. A number without one goes last, whichever way its column runs.
	Key  string
	Best bool
	// Colour and Marks go with a run's name.
	Colour string
	Marks  []string
	Bar    *bar
}

// A bar is a value and its interval, in percent of a scale.
type bar struct{ At, From, Width float64 }

func number(shown grid.Cell, key float64) cell {
	c := cell{Text: shown.String(), Best: shown.Best}
	if !math.IsNaN(key) {
		c.Key = strconv.FormatFloat(key, 'g', -1, 64)
	}
	return c
}

func (t *table) add(c column, cellOf func(row int) cell) {
	t.Columns = append(t.Columns, c)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], cellOf(i))
	}
}

// fromGrid takes a grid whose columns after the keys are numbers. It sorts if one key names each row.
func fromGrid(g grid.Grid) table {
	t := table{Title: g.Title, Notes: g.Notes, Rows: make([][]cell, len(g.Rows))}
	for j, heading := range g.Header {
		c := column{Heading: grid.Visible(heading), Class: "number", Order: descending}
		if j < g.Keys {
			c.Class = "name"
		}
		switch {
		case g.Keys > 1:
			c.Order = ""
		case j < g.Keys || strings.HasSuffix(heading, "↓"):
			c.Order = ascending
		}
		t.add(c, func(i int) cell {
			shown := g.Rows[i][j]
			if value, err := strconv.ParseFloat(shown.String(), 64); err == nil && j >= g.Keys {
				return number(shown, value)
			}
			return cell{Text: grid.Visible(shown.String())}
		})
	}
	for j, name := range g.Groups {
		if j == 0 || name != g.Groups[j-1] {
			t.Groups = append(t.Groups, group{Name: grid.Visible(name)})
		}
		t.Groups[len(t.Groups)-1].Span++
	}
	return t
}
