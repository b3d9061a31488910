package render

import (
	"math"
	"slices"
	"strings"
)

// A Table is columns of equal length.
type Table struct {
	Title   string
	Columns []Column
	// Keys is the number of first columns that name a row. They repeat where a table is too wide for
	// a terminal and goes on below.
	Keys int
	// Fixed says that the rows make no sense in another order, so that a page does not sort them.
	Fixed bool
	// Ruled says that a row whose first cell is empty belongs with the one above. On paper, lines set such groups apart.
	Ruled bool
	// Legend, if set, asks for a note on the arrows and on the mark of the best of each "column", or
	// of whatever it says.
	Legend string
	// Notes are sentences below the table; in LaTeX, part of the caption.
	Notes []string
}

// A Column is one quantity, with a cell for each row.
type Column struct {
	// Key is the column's name for programs, if that is not its Heading.
	Key     string
	Heading string
	// Short replaces the Heading where that spares a terminal a second table.
	Short string
	// Group is a heading that equal neighbours share, above their own.
	Group string
	// Hint explains the Heading on a page.
	Hint string
	// Better is 1 if higher values are better, -1 if lower ones are, and 0 if neither.
	Better float64
	// Lead marks the column that orders the rows. A page draws its values and intervals.
	Lead  bool
	Cells []Cell
}

// NewTable has headings and no rows yet.
func NewTable(title string, headings ...string) Table {
	t := Table{Title: title}
	for _, heading := range headings {
		t.Columns = append(t.Columns, Column{Heading: heading})
	}
	return t
}

// Add appends a row. A short one ends in empty cells.
func (t *Table) Add(cells ...Cell) {
	cells = slices.Concat(cells, make([]Cell, len(t.Columns)-len(cells)))
	for i, cell := range cells {
		t.Columns[i].Cells = append(t.Columns[i].Cells, cell)
	}
}

// Len is the number of rows.
func (t Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return len(t.Columns[0].Cells)
}

// Column is the first column with a key, or nil.
func (t Table) Column(key string) *Column {
	if i := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Key == key }); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}

// Lead is the column that orders the rows, or one without cells.
func (t Table) Lead() Column {
	if i := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Lead }); i >= 0 {
		return t.Columns[i]
	}
	return Column{}
}

// Append adds the rows of another table, matching columns by key. Each table gets empty cells in
// the columns that only the other has.
func (t *Table) Append(other Table) {
	above := t.Len()
	for _, c := range other.Columns {
		if t.Column(c.Key) == nil {
			c.Cells = make([]Cell, above)
			t.Columns = append(t.Columns, c)
		}
	}
	for i, c := range t.Columns {
		below := make([]Cell, other.Len())
		if same := other.Column(c.Key); same != nil {
			below = same.Cells
		}
		t.Columns[i].Cells = append(c.Cells, below...)
	}
}

// MarkBest marks the best value among the columns of each key. Where all are level, none is marked.
func (t Table) MarkBest() {
	rivals := map[string][]*Cell{}
	for _, c := range t.Columns {
		for i := range c.Cells {
			if c.Better != 0 {
				rivals[c.Key] = append(rivals[c.Key], &c.Cells[i])
			}
		}
	}
	for key, cells := range rivals {
		best, better := math.NaN(), t.Column(key).Better
		for _, cell := range cells {
			if math.IsNaN(best) || better*cell.Value > better*best {
				best = cell.Value
			}
		}
		level := !slices.ContainsFunc(cells, func(cell *Cell) bool { return cell.Value != best })
		for _, cell := range cells {
			cell.Best = cell.Value == best && !level
		}
	}
}

// Empty reports whether no cell has anything to say.
func (c Column) Empty() bool { return !slices.ContainsFunc(c.Cells, Cell.filled) }

// Numeric reports whether the column holds figures, which are set flush right.
func (c Column) Numeric() bool {
	return slices.ContainsFunc(c.Cells, func(cell Cell) bool { return cell.figure })
}

// Extent spans the column's values and their intervals. Without any, low is above high.
func (c Column) Extent() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, cell := range c.Cells {
		for _, point := range append([]Cell{cell}, cell.Interval...) {
			if point.Exact() != "" {
				low, high = min(low, point.Value), max(high, point.Value)
			}
		}
	}
	return low, high
}

// under is a column's name in a format that has one line for it and its group.
func (c Column) under(name string) string { return strings.TrimSpace(c.Group + " " + name) }

// across gives a text for each column.
func (t Table) across(text func(Column) string) []string {
	texts := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		texts[i] = text(c)
	}
	return texts
}

// spans divides the columns into those under one group's heading, and single ones under none.
func (t Table) spans() (spans [][]Column) {
	for i, c := range t.Columns {
		if i == 0 || c.Group == "" || c.Group != t.Columns[i-1].Group {
			spans = append(spans, nil)
		}
		spans[len(spans)-1] = append(spans[len(spans)-1], c)
	}
	return spans
}

func (t Table) grouped() bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Group != "" })
}

// boldLegend is the legend of the formats that have bold type.
const boldLegend = "↑ higher is better, ↓ lower is better; the best of each %s is bold."

// notes begins with the legend in a format's words, if the table asks for one.
func (t Table) notes(legend string) []string {
	if t.Legend == "" {
		return t.Notes
	}
	return slices.Concat([]string{strings.Replace(legend, "%s", t.Legend, 1)}, t.Notes)
}
