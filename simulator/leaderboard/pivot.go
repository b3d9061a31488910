package leaderboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// A Pivot lays crossed runs out by their axes, like an ablation in a paper. Each list may be empty.
type Pivot struct {
	// Rows and Columns name axes, in full or by their last word. The rest go in the rows or, if
	// only Rows is given, in the columns.
	Rows, Columns []string
	// Measures are shown under each column.
	Measures []string
}

// An axis is a crossed setting with its values: numbers rising, then words as the runs bring them.
type axis struct {
	name   string
	values []string
	of     func(result.Entry) string
}

func newAxis(name string, runs []result.Entry, of func(result.Entry) string) axis {
	number := func(text string) float64 {
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return n
		}
		return math.Inf(1)
	}
	values := lo.Uniq(collect(runs, of))
	slices.SortStableFunc(values, func(x, y string) int { return cmp.Compare(number(x), number(y)) })
	return axis{name, values, of}
}

func (a axis) shortName() string { return a.name[strings.LastIndex(a.name, ".")+1:] }

func namesOf(axes []axis) string {
	return strings.Join(collect(axes, func(a axis) string { return a.name }), ", ")
}

// axesOf lists the settings that any of the runs crosses. Their value is empty for a run that does not.
func axesOf(runs []result.Entry) []axis {
	names := collect(runs, func(r result.Entry) []string { return collect(r.Axes, func(a result.Axis) string { return a.Name }) })
	return collect(lo.Union(names...), func(name string) axis {
		return newAxis(name, runs, func(r result.Entry) string {
			return lo.FindOrElse(r.Axes, result.Axis{}, func(a result.Axis) bool { return a.Name == name }).Value
		})
	})
}

// take moves the named axes out of a list.
func take(axes *[]axis, names []string) (taken []axis, _ error) {
	for _, name := range names {
		i := slices.IndexFunc(*axes, func(a axis) bool { return strings.EqualFold(a.name, name) })
		if i < 0 {
			i = slices.IndexFunc(*axes, func(a axis) bool { return strings.EqualFold(a.shortName(), name) })
		}
		if i < 0 {
			return nil, fmt.Errorf("%q is not an axis of the runs, or is named twice (left to choose from: %s)",
				name, cmp.Or(namesOf(*axes), "none"))
		}
		taken = append(taken, (*axes)[i])
		*axes = slices.Delete(*axes, i, i+1)
	}
	return taken, nil
}

// arrange shares out the axes of a board's crossed runs.
func (p Pivot) arrange(board string, runs []result.Entry) (down, across []axis, err error) {
	rest := axesOf(runs)
	if len(rest) == 0 {
		return nil, nil, fmt.Errorf("board %q has no crossed runs to pivot; list several values in a campaign's run, or leave out --pivot", board)
	}
	if down, err = take(&rest, p.Rows); err != nil {
		return nil, nil, err
	}
	if across, err = take(&rest, p.Columns); err != nil {
		return nil, nil, err
	}
	switch {
	case across == nil && down != nil:
		across, rest = rest, nil
	case across == nil && len(rest) > 1: // a plugin's option across the top, or else the last axis
		i := slices.IndexFunc(rest, func(a axis) bool { return strings.HasPrefix(a.name, "options.") })
		if i < 0 {
			i = len(rest) - 1
		}
		across = []axis{rest[i]}
		rest = slices.Delete(rest, i, i+1)
	}
	down = append(down, rest...)

	// Runs of different [[run]] entries may have the same values; what is left of the name parts them.
	all := slices.Concat(down, across)
	if down == nil || len(positions(all, runs)) < len(runs) {
		entry := newAxis("run", runs, result.Entry.Stem)
		if len(positions(append(all, entry), runs)) < len(runs) {
			entry = newAxis("run", runs, func(r result.Entry) string { return r.Name })
		}
		down = slices.Insert(down, 0, entry)
	}
	return down, across, nil
}

// position is a run's value on each axis, as an index.
func position(axes []axis, r result.Entry) []int {
	return collect(axes, func(a axis) int { return slices.Index(a.values, a.of(r)) })
}

// positions lists those that some run has, in order.
func positions(axes []axis, runs []result.Entry) [][]int {
	list := collect(runs, func(r result.Entry) []int { return position(axes, r) })
	slices.SortFunc(list, slices.Compare)
	return slices.CompactFunc(list, slices.Equal)
}

// headline picks a pivot table's usual measures: the one that ranks and, where there are rounds, the task's own and every ERDE.
func (b *Board) headline(m metrics.Measure) bool {
	return m.Name == b.By.Name || b.Task.Rounds && (m.Name == b.Task.RankBy || strings.HasPrefix(m.Name, "erde"))
}

func (p Pivot) table(b *Board, medium render.Medium) (render.Table, error) {
	all := b.lines()
	crossed := filter(all, func(l line) bool { return l.Axes != nil })
	runs := filter(b.Runs, func(run result.Entry) bool { // in the campaign's order
		return slices.ContainsFunc(crossed, func(l line) bool { return l.Name == run.Name })
	})
	down, across, err := p.arrange(b.Name, runs)
	if err != nil {
		return render.Table{}, err
	}
	marked := filter(crossed, func(l line) bool { return l.label().Marks != nil })
	columns := collect(b.Measures, measure)
	if medium == render.Spreadsheet && slices.ContainsFunc(crossed, line.seeded) {
		columns = append(columns, collect(b.Measures, spread)...)
	}
	if medium == render.Spreadsheet && len(marked) > 0 {
		columns = append(columns, words("marks", "Marks", line.marks))
	}
	rows := positions(down, runs)
	t := render.Table{Title: b.title(), Keys: len(down), Fixed: len(down) > 1, Legend: "measure"}
	for i, a := range down {
		c := render.Column{Heading: a.shortName(), Cells: make([]render.Cell, len(rows))}
		for n, row := range rows {
			if medium == render.Spreadsheet || n == 0 || !slices.Equal(row[:i+1], rows[n-1][:i+1]) {
				c.Cells[n] = render.Text(cmp.Or(a.values[row[i]], "–"))
			}
		}
		t.Columns = append(t.Columns, c)
	}
	for _, at := range positions(across, runs) {
		lines := make([]line, len(rows))
		for _, l := range filter(crossed, func(l line) bool { return slices.Equal(position(across, l.Entry), at) }) {
			row, _ := slices.BinarySearchFunc(rows, position(down, l.Entry), slices.Compare)
			lines[row] = l
		}
		values := lo.Map(across, func(a axis, i int) string { return cmp.Or(a.values[at[i]], "–") })
		for _, c := range tabulate("", lines, columns...).Columns {
			c.Group, c.Short = strings.Join(values, ", "), ""
			t.Columns = append(t.Columns, c)
		}
	}
	t.MarkBest()

	if len(across) > 0 {
		t.Notes = []string{"Across the top: " + namesOf(across) + "."}
	}
	t.Notes = append(t.Notes, b.Changes()...)
	for _, l := range filter(marked, func(l line) bool { return !l.failed() }) {
		t.Notes = append(t.Notes, fmt.Sprintf("Includes %s.", l.label()))
	}
	t.Notes = append(t.Notes, b.remarks(crossed)...)
	if others := len(all) - len(crossed); others > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Rows that are not crossed, and so not shown: %d.", others))
	}
	return t, nil
}
