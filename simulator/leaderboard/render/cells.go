package render

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"earlymark/harness/metrics"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/stats"
)

// Heading is a measure's title with an arrow for the way that is better.
func Heading(m metrics.Measure) string { return m.Title + arrow(m) }

func arrow(m metrics.Measure) string {
	if m.LowerIsBetter {
		return "↓"
	}
	return "↑"
}

// Value is a measure's value with the decimals that tell runs apart.
func Value(m metrics.Measure, value float64) grid.Cell {
	switch {
	case m.Name == "latency":
		return grid.Float(value, 1)
	case m.LowerIsBetter || m.Class != nil: // ERDE lives below 0.1, and TRAC reports four
		return grid.Float(value, 4)
	case m.Ranking != nil:
		return grid.Float(value, 2)
	}
	return grid.Float(value, 3)
}

// Column is a measure's values with the best marked. Where all are level, none is.
func Column(m metrics.Measure, values []float64) []grid.Cell {
	best := math.NaN()
	for _, value := range values {
		if m.Better(value, best) {
			best = value
		}
	}
	level := !slices.ContainsFunc(values, func(value float64) bool { return m.Better(best, value) })
	cells := make([]grid.Cell, len(values))
	for i, value := range values {
		cells[i] = Value(m, value)
		cells[i].Best = value == best && !level
	}
	return cells
}

// Label is a row's name with its marks.
func Label(r leaderboard.Row) string {
	if marks := r.Marks(); marks != nil {
		return r.Name + " (" + strings.Join(marks, ", ") + ")"
	}
	return r.Name
}

func interval(r leaderboard.Row, m metrics.Measure) stats.Interval {
	if interval, has := r.Intervals[m.Name]; has {
		return interval
	}
	return stats.Interval{math.NaN(), math.NaN()}
}

var undefined = grid.Float(math.NaN(), 0)

func intervalCell(m metrics.Measure, in stats.Interval) grid.Cell {
	if math.IsNaN(in[0]) {
		return undefined
	}
	return grid.Figure(fmt.Sprintf("[%s, %s]", Value(m, in[0]), Value(m, in[1])))
}

// Range is a rank range, such as "2–5".
func Range(ranks [2]int) grid.Cell {
	if ranks[0] == ranks[1] {
		return grid.Float(known(ranks[0]), 0)
	}
	return grid.Figure(fmt.Sprintf("%d–%d", ranks[0], ranks[1]))
}

// Holds is the share of bootstrap samples in which a run has the rank that it has on the board.
func Holds(r leaderboard.Row) float64 {
	if r.Stability == nil {
		return math.NaN()
	}
	return r.Stability[r.Rank-1]
}

// Percent never rounds to all or nothing.
func Percent(share float64) grid.Cell {
	switch {
	case share > 0 && share < 0.01:
		return grid.Figure("<1%")
	case share > 0.99 && share < 1:
		return grid.Figure(">99%")
	}
	return grid.Figure(fmt.Sprintf("%.0f%%", 100*share))
}

func pValue(p float64) grid.Cell {
	if p < 0.00009 {
		return grid.Float(p, 6)
	}
	return grid.Float(p, 4)
}

// Duration is a time in the unit that suits it. Zero means that none was recorded.
func Duration(seconds float64) grid.Cell {
	switch {
	case seconds == 0:
		return undefined
	case seconds < 10:
		return grid.Figure(fmt.Sprintf("%.2f s", seconds))
	case seconds < 2*time.Minute.Seconds():
		return grid.Figure(fmt.Sprintf("%.1f s", seconds))
	case seconds < 2*time.Hour.Seconds():
		return grid.Figure(fmt.Sprintf("%.1f min", seconds/time.Minute.Seconds()))
	}
	return grid.Figure(fmt.Sprintf("%.1f h", seconds/time.Hour.Seconds()))
}

// Memory is a size in the unit that suits it. Zero means that none was recorded.
func Memory(bytes int64) grid.Cell {
	if bytes <= 0 {
		return undefined
	}
	return grid.Figure(humanize.Bytes(uint64(bytes)))
}

func count(n int) string { return humanize.Comma(int64(n)) }

func hasPublished(b *leaderboard.Board) bool {
	return slices.ContainsFunc(b.Rows, func(r leaderboard.Row) bool { return r.Published != "" })
}
