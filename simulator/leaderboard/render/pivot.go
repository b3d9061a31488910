package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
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
	a := axis{name: name, of: of}
	for _, r := range runs {
		if !slices.Contains(a.values, of(r)) {
			a.values = append(a.values, of(r))
		}
	}
	number := func(text string) float64 {
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return n
		}
		return math.Inf(1)
	}
	slices.SortStableFunc(a.values, func(x, y string) int { return cmp.Compare(number(x), number(y)) })
	return a
}

func (a axis) shortName() string { return a.name[strings.LastIndex(a.name, ".")+1:] }

func namesOf(axes []axis) string {
	names := make([]string, len(axes))
	for i, a := range axes {
		names[i] = a.name
	}
	return strings.Join(names, ", ")
}

func axesOf(runs []result.Entry) []axis {
	var axes []axis
	for _, r := range runs {
		for _, crossed := range r.Axes {
			if slices.ContainsFunc(axes, func(a axis) bool { return a.name == crossed.Name }) {
				continue
			}
			axes = append(axes, newAxis(crossed.Name, runs, func(r result.Entry) string {
				if i := slices.IndexFunc(r.Axes, func(a result.Axis) bool { return a.Name == crossed.Name }); i >= 0 {
					return r.Axes[i].Value
				}
				return "–"
			}))
		}
	}
	return axes
}

// take moves the named axes out of a list.
func take(axes *[]axis, names []string) ([]axis, error) {
	var taken []axis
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

func (p Pivot) arrange(runs []result.Entry) (rows, columns []axis, err error) {
	rest := axesOf(runs)
	if rows, err = take(&rest, p.Rows); err != nil {
		return nil, nil, err
	}
	if columns, err = take(&rest, p.Columns); err != nil {
		return nil, nil, err
	}
	switch {
	case columns == nil && rows != nil:
		columns, rest = rest, nil
	case columns == nil && len(rest) > 1: // a plugin's option across the top, or else the last axis
		i := slices.IndexFunc(rest, func(a axis) bool { return strings.HasPrefix(a.name, "options.") })
		if i < 0 {
			i = len(rest) - 1
		}
		columns = []axis{rest[i]}
		rest = slices.Delete(rest, i, i+1)
	}
	rows = append(rows, rest...)

	// Runs of different [[run]] entries may have the same values; what is left of the name parts them.
	all := slices.Concat(rows, columns)
	if rows == nil || len(positions(all, runs)) < len(runs) {
		entry := newAxis("run", runs, stem)
		if len(positions(append(all, entry), runs)) < len(runs) {
			entry = newAxis("run", runs, func(r result.Entry) string { return r.Name })
		}
		rows = slices.Insert(rows, 0, entry)
	}
	return rows, columns, nil
}

// stem is a run's name without the slash and the value that each axis adds.
func stem(r result.Entry) string {
	parts := strings.Split(r.Name, "/")
	added := 0
	for _, a := range r.Axes {
		added += 1 + strings.Count(a.Value, "/")
	}
	return strings.Join(parts[:max(1, len(parts)-added)], "/")
}

// position is a run's value on each axis, as an index.
func position(axes []axis, r result.Entry) []int {
	at := make([]int, len(axes))
	for i, a := range axes {
		at[i] = slices.Index(a.values, a.of(r))
	}
	return at
}

// positions lists those that some run has, in order.
func positions(axes []axis, runs []result.Entry) [][]int {
	var list [][]int
	for _, r := range runs {
		list = append(list, position(axes, r))
	}
	slices.SortFunc(list, slices.Compare)
	return slices.CompactFunc(list, slices.Equal)
}

// measures are by default the one that ranks and, for early detection, every ERDE before it.
func (p Pivot) measures(b *leaderboard.Board) ([]metrics.Measure, error) {
	var list []metrics.Measure
	for _, name := range p.Measures {
		m, err := metrics.Find(b.Measures, name)
		if err != nil {
			return nil, err
		}
		list = append(list, m)
	}
	if list != nil {
		return list, nil
	}
	return slices.DeleteFunc(slices.Clone(b.Measures), func(m metrics.Measure) bool {
		usual := b.Task != task.Classify && (strings.HasPrefix(m.Name, "erde") || m.Name == b.Task.RankBy)
		return !usual && m.Name != b.By.Name
	}), nil
}

func (p Pivot) table(b *leaderboard.Board, format grid.Format) (grid.Grid, error) {
	crossed := filter(b.Rows, func(r leaderboard.Row) bool { return r.Axes != nil })
	if len(crossed) == 0 {
		return grid.Grid{}, fmt.Errorf("board %q has no crossed runs to pivot; list several values in a campaign's run, or leave out --pivot", b.Name)
	}
	runs := slices.DeleteFunc(slices.Clone(b.Runs), func(run result.Entry) bool {
		return !slices.ContainsFunc(crossed, func(r leaderboard.Row) bool { return r.Name == run.Name })
	})
	down, across, err := p.arrange(runs)
	if err != nil {
		return grid.Grid{}, err
	}
	measures, err := p.measures(b)
	if err != nil {
		return grid.Grid{}, err
	}
	lines, columns := positions(down, runs), positions(across, runs)

	s := newSheet(subject(b), crossed)
	s.Rows, s.Keys = make([][]grid.Cell, len(lines)), len(down)
	for i, a := range down {
		cells := make([]grid.Cell, len(lines))
		for n, line := range lines {
			if format == grid.CSV || n == 0 || !slices.Equal(line[:i+1], lines[n-1][:i+1]) {
				cells[n] = grid.Text(a.values[line[i]])
			}
		}
		s.cells(a.shortName(), cells)
	}
	cells := make([][]grid.Cell, len(measures)) // a column after the other
	for i, m := range measures {
		values := slices.Repeat([]float64{math.NaN()}, len(lines)*len(columns))
		for _, r := range crossed {
			line, _ := slices.BinarySearchFunc(lines, position(down, r.Entry), slices.Compare)
			col, _ := slices.BinarySearchFunc(columns, position(across, r.Entry), slices.Compare)
			values[col*len(lines)+line] = r.Values[m.Name]
		}
		cells[i] = Column(m, values)
	}
	for col, at := range columns {
		for i, m := range measures {
			heading := Heading(m)
			if format == grid.CSV {
				heading = m.Name
			}
			s.cells(heading, cells[i][col*len(lines):][:len(lines)])
		}
		var words []string
		for i, a := range across {
			words = append(words, a.values[at[i]])
		}
		s.under(strings.Join(words, ", "), len(measures))
	}

	s.note("%s", legend(format, "measure"))
	if len(across) > 0 {
		s.note("Across the top: %s.", namesOf(across))
	}
	explainChanges(s, b)
	for _, r := range filter(crossed, func(r leaderboard.Row) bool { return r.Marks() != nil && !r.Failed() }) {
		s.note("Includes %s.", Label(r))
	}
	explainMarks(s)
	if others := len(b.Rows) - len(crossed); others > 0 {
		s.note("Rows that are not crossed, and so not shown: %d.", others)
	}
	return s.Grid, nil
}
