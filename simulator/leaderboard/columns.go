package leaderboard

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"earlymark/harness/metrics"
	"earlymark/simulator/render"
)

// A column defines a quantity once, for every table and format that shows it.
type column struct {
	render.Column
	cell func(line) render.Cell
}

func newColumn(key, heading string, cell func(line) render.Cell) column {
	return column{render.Column{Key: key, Heading: heading}, cell}
}

func words(key, heading string, of func(line) string) column {
	return newColumn(key, heading, func(l line) render.Cell { return render.Text(of(l)) })
}

func flag(key string, is func(line) bool) column {
	return words(key, key, func(l line) string { return strconv.FormatBool(is(l)) })
}

func whole(key, heading string, of func(line) int) column {
	return newColumn(key, heading, func(l line) render.Cell { return known(of(l)) })
}

// known is undefined for 0, which no rank or round is.
func known(n int) render.Cell {
	if n == 0 {
		return render.Undefined
	}
	return render.Int(n)
}

func count(n int) string { return humanize.Comma(int64(n)) }

// cost marks a part of a run's cost if that is too low.
func cost(key, heading string, of func(line) (cell render.Cell, cached bool)) column {
	return newColumn(key, heading, func(l line) render.Cell {
		cell, cached := of(l)
		if cached {
			cell.Marks = []string{cachedMark.word}
		}
		return cell
	})
}

func (c column) short(heading string) column { c.Short = heading; return c }

func (c column) hint(text string) column { c.Hint = text; return c }

var (
	nameColumn      = newColumn("name", "Run", line.label)
	teamsColumn     = words("team", "Team", func(l line) string { return l.Team })
	rankColumn      = whole("rank", "Rank", func(l line) int { return l.Rank }).short("#")
	placeColumn     = whole("place", "Place", func(l line) int { return l.place }).short("#")
	trainedOnColumn = whole("trained_on", "Trained on", func(l line) int { return l.TrainedOn }).
			hint("Trained on: the number of subjects that the run was trained on.")
	overlapColumn = whole("overlap", "Overlap", func(l line) int { return l.Overlap }).
			hint("Overlap: how many of the board's subjects it was trained or tuned on.")
	scheduleColumn = newColumn("schedule", "Schedule", scheduled)
	holdsColumn    = newColumn("holds_rank", "Holds", func(l line) render.Cell {
		if l.Stability == nil {
			return render.Undefined
		}
		return render.Percent(l.Stability[l.Rank-1])
	}).hint("Holds: how often the run keeps its rank when the test set is resampled.")

	cpuColumn    = cost("cpu_seconds", "CPU", func(l line) (render.Cell, bool) { return render.Duration(l.Cost().CPU), l.Cost().Cached })
	memoryColumn = newColumn("peak_memory_bytes", "Memory", func(l line) render.Cell { return render.Memory(l.Cost().PeakMemory) })
	costColumns  = []column{
		cost("training", "Training", func(l line) (render.Cell, bool) { return render.Duration(l.Training.Wall), l.Training.Cached }),
		cost("replay", "Replay", func(l line) (render.Cell, bool) { return render.Duration(l.Replay.Wall), l.Replay.Cached }),
		cpuColumn, memoryColumn,
	}
)

// shown is a measure's value with the decimals that tell runs apart.
func shown(m metrics.Measure, value float64) render.Cell {
	switch {
	case m.Name == "latency":
		return render.Float(value, 1)
	case m.LowerIsBetter || m.Class != nil: // ERDE lives below 0.1, and TRAC reports four
		return render.Float(value, 4)
	case m.Ranking != nil:
		return render.Float(value, 2)
	}
	return render.Float(value, 3)
}

// Column heads the values of a measure.
func Column(m metrics.Measure, values ...float64) render.Column {
	c := render.Column{Key: m.Name, Heading: m.Title + "↑", Hint: m.Definition, Better: 1}
	if m.LowerIsBetter {
		c.Heading, c.Better = m.Title+"↓", -1
	}
	c.Short = strings.NewReplacer("Latency", "Lat.", "Flatency", "Flat.").Replace(c.Heading)
	c.Cells = collect(values, func(value float64) render.Cell { return shown(m, value) })
	return c
}

// measure is the one place where a line's value becomes a cell.
func measure(m metrics.Measure) column {
	return column{Column(m), func(l line) render.Cell {
		cell := shown(m, l.Values[m.Name])
		if ends, has := l.Intervals[m.Name]; has {
			cell.Interval = []render.Cell{shown(m, ends[0]), shown(m, ends[1])}
		}
		return cell
	}}
}

// ends gives a measure's interval as two columns.
func ends(m metrics.Measure) []column {
	value := measure(m)
	end := func(suffix string, i int) column {
		return newColumn(m.Name+suffix, m.Title+suffix, func(l line) render.Cell {
			return append(value.cell(l).Interval, render.Undefined, render.Undefined)[i]
		})
	}
	return []column{end("_low", 0), end("_high", 1)}
}

// intervalColumn spells out the interval of the measure that ranks.
func (b *Board) intervalColumn() column {
	value := measure(b.By)
	return newColumn("interval", "95% interval", func(l line) render.Cell {
		if ends := value.cell(l).Interval; ends != nil && !math.IsNaN(ends[0].Value) {
			return render.Figure(fmt.Sprintf("[%s, %s]", ends[0], ends[1]), ends[0].Value)
		}
		return render.Undefined
	})
}

// rangeColumn is undefined without tests. It sorts by the best rank, and then by the worst.
func (b *Board) rangeColumn() column {
	return newColumn("rank_range", "Range", func(l line) render.Cell {
		best, worst := l.RankRange[0], l.RankRange[1]
		if b.Pairs == nil || best == 0 {
			return render.Undefined
		}
		return render.Figure(strings.Join(distinct([]string{fmt.Sprint(best), fmt.Sprint(worst)}), "–"), float64(best*len(b.Rows)+worst))
	}).hint("Range: the ranks that paired tests cannot rule out (5% level, Holm's correction).")
}

// wasColumn is a run's official rank and how far it has moved. It is undefined under the official rules.
var wasColumn = newColumn("official_rank", "Was", func(l line) render.Cell {
	cell := known(l.OfficialRank)
	switch gain := l.OfficialRank - l.Rank; {
	case l.OfficialRank == 0:
	case gain > 0:
		cell.Text += fmt.Sprintf(" (↑%d)", gain)
	case gain < 0:
		cell.Text += fmt.Sprintf(" (↓%d)", -gain)
	default:
		cell.Text = "same"
	}
	return cell
})

// classColumns are the figures of a class. A line that does not know the class has none.
func classColumns(class, group string) (columns []column) {
	add := func(key, heading string, of func(metrics.Confusion, int) float64) {
		columns = append(columns, column{render.Column{Key: key + ":" + class, Heading: heading + "↑", Group: group, Better: 1}, func(l line) render.Cell {
			if i := slices.Index(l.Classes, class); i >= 0 {
				return render.Float(of(l.Confusion, i), 3)
			}
			return render.Undefined
		}})
	}
	add("precision", "P", metrics.Confusion.Precision)
	add("recall", "R", metrics.Confusion.Recall)
	add("f1", "F1", metrics.Confusion.F1)
	return columns
}
