package leaderboard

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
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
func known(n int) render.Cell { return lo.Ternary(n == 0, render.Undefined, render.Int(n)) }

func count(n int) string { return humanize.Comma(int64(n)) }

// seconds is a time from a cost, marked if that is too low.
func seconds(time float64, of result.Cost) render.Cell {
	cell := render.Duration(time)
	if of.Cached {
		cell.Marks = []string{cachedMark.word}
	}
	return cell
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

	cpuColumn    = newColumn("cpu_seconds", "CPU", func(l line) render.Cell { return seconds(l.Cost().CPU, l.Cost()) })
	memoryColumn = newColumn("peak_memory_bytes", "Memory", func(l line) render.Cell { return render.Memory(l.Cost().PeakMemory) })
	costColumns  = []column{
		newColumn("training", "Training", func(l line) render.Cell { return seconds(l.Training.Wall, l.Training) }),
		newColumn("replay", "Replay", func(l line) render.Cell { return seconds(l.Replay.Wall, l.Replay) }),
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

// plusMinus adds to a mean its spread over the seeds, if it has one.
func plusMinus(mean, spread render.Cell) render.Cell {
	if !math.IsNaN(spread.Value) {
		mean.Text += " ± " + spread.Text
	}
	return mean
}

// measure is the one place where a line's value becomes a cell.
func measure(m metrics.Measure) column {
	return column{Column(m), func(l line) render.Cell {
		cell := plusMinus(shown(m, valueOf(l.Values, m)), shown(m, valueOf(l.Spread, m)))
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

// spread gives a measure's standard deviation a column of its own.
func spread(m metrics.Measure) column {
	return newColumn(m.Name+"_sd", "", func(l line) render.Cell { return shown(m, valueOf(l.Spread, m)) })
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
		return render.Figure(strings.Join(collect(lo.Uniq(l.RankRange[:]), strconv.Itoa), "–"), float64(best*len(b.Rows)+worst))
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
func classColumns(class, group string) []column {
	return collect(classFigures, func(f classFigure) column {
		c := measure(metrics.Measure{Name: f.name + ":" + class, Title: f.title})
		c.Group = group
		return c
	})
}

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
		words("board", "Board", func(line) string { return b.Name }),
		rankColumn, nameColumn, teamsColumn, words("status", "Status", line.status),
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
	add(true, newColumn("wall_seconds", "Time", func(l line) render.Cell { return seconds(l.Cost().Wall, l.Cost()) }),
		cpuColumn, memoryColumn, flag("unfinished", line.Unfinished), flag("unconfined", line.Unconfined),
		words("error", "Error", func(l line) string { return l.Error }))
	add(slices.ContainsFunc(lines, func(l line) bool { return l.Schedule != nil }), scheduleColumn)
	for _, a := range axesOf(b.Runs) {
		add(true, words("axis:"+a.name, a.name, func(l line) string { return a.of(l.Entry) }))
	}
	for _, class := range lo.Union(collect(b.Rows, func(r Row) []string { return r.Classes })...) {
		add(true, classColumns(class, "")...)
	}
	add(true, trainedOnColumn, overlapColumn, flag("cached", line.cached))
	add(slices.ContainsFunc(lines, line.reset), flag("reset", line.reset))
	add(slices.ContainsFunc(lines, line.seeded), append(collect(b.Measures, spread), whole("seeds", "Seeds", line.seeds))...)
	return tabulate(b.title(), lines, columns...)
}
