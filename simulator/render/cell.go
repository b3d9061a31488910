package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// A Cell is text or a figure. The zero value is an empty cell.
type Cell struct {
	// Text is what people read, rounded.
	Text string
	// Value is the number behind a figure, which spreadsheets get and pages sort by. It is NaN if
	// there is none.
	Value float64
	// Interval is nil, or the two ends of the Value's interval.
	Interval []Cell
	// Marks are words that go with the Text wherever people read it.
	Marks []string
	Best  bool
	// Detail is small print, and Colour that of the row in figures, in CSS. Only a page shows them.
	Detail, Colour string

	figure bool
}

// Undefined is a figure without a value. It is empty in a spreadsheet.
var Undefined = Figure("–", math.NaN())

// Text is a cell of words, set flush left.
func Text(text string) Cell { return Cell{Text: text, Value: math.NaN()} }

// Figure is a cell such as "3.2 s" or "1–4", set flush right, and the number that it stands for.
func Figure(text string, value float64) Cell { return Cell{Text: text, Value: value, figure: true} }

// Int is a whole number.
func Int(n int) Cell { return Float(float64(n), 0) }

// Float is a number shown with some decimals, or with as many as it needs if decimals is negative.
func Float(value float64, decimals int) Cell {
	if math.IsNaN(value) {
		return Undefined
	}
	return Figure(strconv.FormatFloat(value, 'f', decimals, 64), value)
}

// Percent never rounds to all or nothing.
func Percent(share float64) Cell {
	switch {
	case share > 0 && share < 0.01:
		return Figure("<1%", share)
	case share > 0.99 && share < 1:
		return Figure(">99%", share)
	}
	return Figure(fmt.Sprintf("%.0f%%", 100*share), share)
}

// Duration is a time in the unit that suits it. Zero means that none was recorded.
func Duration(seconds float64) Cell {
	const minute, hour = 60, 3600
	switch {
	case seconds == 0:
		return Undefined
	case seconds < 10:
		return Figure(fmt.Sprintf("%.2f s", seconds), seconds)
	case seconds < 2*minute:
		return Figure(fmt.Sprintf("%.1f s", seconds), seconds)
	case seconds < 2*hour:
		return Figure(fmt.Sprintf("%.1f min", seconds/minute), seconds)
	}
	return Figure(fmt.Sprintf("%.1f h", seconds/hour), seconds)
}

// Memory is a size in the unit that suits it. Zero means that none was recorded.
func Memory(bytes int64) Cell {
	if bytes <= 0 {
		return Undefined
	}
	return Figure(humanize.Bytes(uint64(bytes)), float64(bytes))
}

// String is the cell as people read it, with its marks.
func (c Cell) String() string {
	if len(c.Marks) == 0 {
		return c.Text
	}
	return c.Text + " (" + strings.Join(c.Marks, ", ") + ")"
}

// Exact is the Value in full, or empty if the cell has none.
func (c Cell) Exact() string {
	if !c.figure || math.IsNaN(c.Value) {
		return ""
	}
	return strconv.FormatFloat(c.Value, 'f', -1, 64)
}

// Data is the cell as JSON has it: its number, nil if it is undefined, or else its text.
func (c Cell) Data() any {
	switch {
	case c.undefined():
		return nil
	case c.Exact() != "":
		return c.Value
	}
	return c.Text
}

func (c Cell) undefined() bool { return c.figure && c.Text == Undefined.Text }

func (c Cell) filled() bool { return c.Text+c.Detail != "" && !c.undefined() }
