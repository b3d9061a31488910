package leaderboard

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/harness/table"
	"earlymark/simulator/result"
)

// A Published is a line of a table from a paper: figures without the answers behind them.
type Published struct {
	Name, Team string
	// Board, if set, names the only board that the line belongs on.
	Board  string
	Source string
	// Values holds the measures that the table has, by name.
	Values map[string]float64
}

var (
	publishedFields = []table.Field{
		{Name: "run", Names: table.Names{"run", "name", "system", "systems", "model"}, Needed: true},
		{Name: "team", Names: table.Names{"team"}},
		{Name: "board", Names: table.Names{"board"}},
		{Name: "source", Names: table.Names{"source"}},
	}

	// otherNames are how papers head the measures, as table.Heading spells them.
	otherNames = map[string]string{
		"latencyweightedf1": "flatency", "lwf1": "flatency", "latencytp": "latency", "medianlatencytps": "latency",
		"f1(weighted)": "weighted_f1", "f1(macro)": "macro_f1",
	}
)

// ReadPublished reads a table with a column of names and one for each measure that it reports.
// An empty cell or a dash is a value that was not reported.
func ReadPublished(path string, given table.Columns) ([]Published, error) {
	t, err := table.Open(path, table.Layout{Fields: publishedFields, Columns: given, Flag: "published-columns"})
	if err != nil {
		return nil, err
	}
	measures, err := measureColumns(t, given)
	if err != nil {
		return nil, err
	}
	var lines []Published
	for t.Next() {
		p := Published{
			Name: t.Cell(t.Column("run")), Team: t.Cell(t.Column("team")), Board: t.Cell(t.Column("board")),
			Source: cmp.Or(t.Cell(t.Column("source")), filepath.Base(path)), Values: map[string]float64{},
		}
		if _, numbered := table.Whole(p.Name); numbered && p.Team != "" { // overviews number each team's runs
			p.Name = p.Team + "#" + p.Name
		}
		for _, name := range measures {
			if slices.Contains([]string{"", "-", "–", "—", "n/a", "na", "nan"}, strings.ToLower(t.Cell(t.Column(name)))) {
				continue
			}
			if p.Values[name], err = readValue(t, name); err != nil {
				return nil, err
			}
		}
		if latency, reported := p.Values["latency"]; reported && latency == 0 { // as overviews print it for a run without a correct alert
			delete(p.Values, "latency")
			delete(p.Values, "speed")
		}
		if len(p.Values) == 0 { // a subheading or a footnote
			continue
		}
		if p.Name == "" {
			return nil, t.Errorf("the row has no name; fill in its %s", t.Choice().Columns["run"])
		}
		if slices.ContainsFunc(lines, func(q Published) bool { return q.Name == p.Name && q.Board == p.Board && q.Team == p.Team }) {
			return nil, t.Errorf("%q is listed twice; give the rows different names", p.Name)
		}
		lines = append(lines, p)
	}
	if t.Err() == nil && lines == nil {
		return nil, fmt.Errorf("%s: the table has no rows with figures", path)
	}
	return lines, t.Err()
}

// measureColumns makes a field of each measure that the table or the user names, and of the others of
// its task. It gives those that have a column.
func measureColumns(t *table.Table, given table.Columns) ([]string, error) {
	headings := map[string]table.Names{}
	for _, heading := range slices.AppendSeq(slices.Clone(t.Header), maps.Keys(given)) {
		name := table.Heading(strings.Trim(heading, "↑↓ "))
		name = cmp.Or(otherNames[name], name)
		for _, measures := range [][]metrics.Measure{metrics.Official().Including(name).Early(), metrics.Classify(), metrics.Offering(nil, name)} {
			if found, err := metrics.Find(measures, name); err == nil {
				for _, m := range measures {
					headings[m.Name] = append(table.Names{}, headings[m.Name]...)
				}
				headings[found.Name] = append(headings[found.Name], heading)
			}
		}
	}
	names := slices.Sorted(maps.Keys(headings))
	fields := collect(names, func(name string) table.Field {
		return table.Field{Name: name, Names: headings[name], Resembles: func(taken, unread table.Column) bool {
			_, rest, found := strings.Cut(table.Heading(unread.Heading), table.Heading(name))
			return taken.Heading == "" && found && !strings.HasPrefix(rest, "0") // ERDE 50 is not ERDE 5
		}}
	})
	if err := t.Choose(fields...); err != nil {
		return nil, err
	}
	reported := filter(names, func(name string) bool { return t.Column(name) >= 0 })
	if len(reported) == 0 {
		return nil, t.Errorf("no column is a measure; head them with names such as f1, erde50, flatency or weighted_f1, or %s",
			t.Remedy("f1", "HEADING"))
	}
	return reported, nil
}

func readValue(t *table.Table, name string) (float64, error) {
	value, err := t.Number(t.Column(name), name)
	switch {
	case err != nil:
		return 0, err
	case name == "latency" && value < 0:
		return 0, t.Errorf("latency is %v, but it counts posts", value)
	case name != "latency" && (value < 0 || value > 1):
		return 0, t.Errorf("%s is %v, but must be from 0 to 1; write 6.2%% as 0.062", name, value)
	}
	return value, nil
}

// PublishedFor picks the lines of one table for each board. A line that names a board goes on that
// one, unless there is no choice: a table of one board, and one board to show.
func PublishedFor(boards []result.Board, lines []Published) ([][]Published, error) {
	noChoice := len(boards) == 1 && !slices.ContainsFunc(lines, func(p Published) bool { return p.Board != lines[0].Board })
	names := collect(boards, func(b result.Board) string { return b.Name })
	picked := collect(names, func(name string) []Published {
		return filter(lines, func(p Published) bool { return noChoice || p.Board == "" || strings.EqualFold(p.Board, name) })
	})
	if len(slices.Concat(picked...)) == 0 {
		return nil, fmt.Errorf("its board column names none of the boards (%s)", strings.Join(names, ", "))
	}
	return picked, nil
}

func (p Published) line() line {
	return line{Row: Row{Entry: result.Entry{Name: p.Name, Team: p.Team}, Values: p.Values}, source: p.Source}
}

// checkPublished refuses a table that cannot be placed on the board.
func (b *Board) checkPublished() error {
	for _, table := range lo.PartitionBy(b.Published, func(p Published) string { return p.Source }) {
		if !slices.ContainsFunc(table, func(p Published) bool { return lo.HasKey(p.Values, b.By.Name) }) {
			return fmt.Errorf("the published table (%s) has no %s, which ranks board %q; rank by a measure that it has (%s)",
				table[0].Source, b.By.Name, b.Name, strings.Join(slices.Sorted(maps.Keys(table[0].Values)), ", "))
		}
	}
	return nil
}
