package leaderboard

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/render"
)

// OverviewTables are the names of the tables of a lab's overview paper.
var OverviewTables = []string{"participation", "decisions", "rankings"}

// WriteOverview prints boards by team, as a lab's overview paper does. Of the layout it takes the
// format, the measures and any of [OverviewTables]. It names no subject.
func WriteOverview(w io.Writer, boards []*Board, layout Layout) error {
	names, medium := lo.Uniq(lo.CoalesceSliceOrEmpty(layout.Tables, OverviewTables)), layout.Format.Medium()
	if unknown := lo.Without(names, OverviewTables...); len(unknown) > 0 {
		return fmt.Errorf("--table: unknown table %q (choose from: %s)", unknown[0], strings.Join(OverviewTables, ", "))
	}
	var tables []render.Table
	var sheet render.Table
	var documents []render.Object
	for _, whole := range boards {
		b, err := Layout{Measures: layout.Measures}.narrow(*whole)
		if err != nil {
			return err
		}
		o := overview{b, b.teams(), medium}
		made := map[string]render.Table{"participation": o.participation(), "decisions": o.decisions(), "rankings": o.rankings(whole.Measures)}
		doc := render.Members("name", b.Name, "task", b.Task, "rank_by", b.By.Name, "subjects", len(b.Truth.IDs))
		if b.Task.Rounds {
			doc.Add("params", b.Params)
		}
		for _, name := range names {
			for _, t := range telling(made[name]) {
				doc.Add(name, records(t))
				tables = append(tables, o.onPages(t)...)
				sheet.Append(labelled(t, b.Name, name))
			}
		}
		doc.Optional("notes", o.notes(slices.Concat(o.teams...)))
		documents = append(documents, doc)
	}
	if len(tables) == 0 {
		return errors.New("no board has anything for --table " + strings.Join(names, ","))
	}
	if medium == render.Spreadsheet {
		tables = []render.Table{sheet}
	}
	return render.Write(w, layout.Format, render.Members("boards", documents), tables...)
}

// An overview is a board's runs by team, for one medium.
type overview struct {
	*Board
	teams  [][]line
	medium render.Medium
}

// team is the name under which a line is grouped. A run without a team is its own.
func (l line) team() string { return cmp.Or(l.Team, l.Name) }

// number is what tells a line from the others of its team, such as the 2 of north#2.
func (l line) number() string { return strings.TrimPrefix(l.Name, l.Team+"#") }

// teams are in the order of their best runs, and each has its runs in the order of their numbers.
func (b *Board) teams() [][]line {
	teams := lo.PartitionBy(b.lines(), func(l line) entrant {
		return lo.Ternary(l.Team == "", entrant{run: l.Name}, entrant{team: l.Team})
	})
	for _, runs := range teams {
		slices.SortFunc(runs, func(x, y line) int {
			m, _ := strconv.Atoi(x.number()) // a name counts as 0
			n, _ := strconv.Atoi(y.number())
			return cmp.Or(cmp.Compare(m, n), cmp.Compare(x.Name, y.Name))
		})
	}
	return teams
}

func (o overview) forPeople() bool {
	return o.medium != render.Spreadsheet && o.medium != render.Program
}

// notes leave out why a run failed, since that can name subjects and the organiser's files.
func (o overview) notes(lines []line) []string {
	failed, scored := lo.FilterReject(lines, func(l line, _ int) bool { return l.failed() })
	notes := slices.Concat(o.Changes(), o.remarks(scored))
	if len(failed) > 0 {
		notes = append(notes, "A failed run broke off or was refused, and has no figures.")
	}
	return notes
}

func (o overview) participation() render.Table {
	t := render.Table{Title: "Participation on board " + o.Name, Keys: 1, Columns: []render.Column{
		{Key: "team", Heading: "Team"}, {Key: "runs", Heading: "Runs"}, {Key: "rounds", Heading: "Rounds"}, {Key: "elapsed_seconds", Heading: "Time"},
	}}
	t.Notes = []string{"Rounds are the most that any of the team's runs answered. " +
		"Time goes from a team's first request to its last answer, or is that of its longest replay."}
	byName := func(x, y []line) int { return cmp.Compare(strings.ToLower(x[0].team()), strings.ToLower(y[0].team())) }
	for _, runs := range slices.SortedStableFunc(slices.Values(o.teams), byName) {
		rounds, elapsed := 0, 0.0
		for _, l := range filter(runs, func(l line) bool { return !l.failed() }) {
			rounds, elapsed = max(rounds, l.Trace.Rounds), max(elapsed, l.Replay.Wall)
		}
		t.Add(render.Text(runs[0].team()), render.Int(len(runs)), known(rounds), lapse(elapsed))
	}
	if !o.Task.Rounds {
		t.Columns, t.Notes = slices.Delete(t.Columns, 2, 3), []string{"Time is that of the team's longest replay."}
	}
	return t
}

// lapse reads like "2 days 03:15:07". Zero means that no time was recorded.
func lapse(seconds float64) render.Cell {
	const minute, hour, day = 60, 3600, 86400
	s := int(math.Round(seconds))
	text := fmt.Sprintf("%02d:%02d:%02d", s%day/hour, s%hour/minute, s%minute)
	if s >= day {
		text = plural(s/day, "day") + " " + text
	}
	return lo.Ternary(seconds == 0, render.Undefined, render.Figure(text, seconds))
}

func (o overview) decisions() render.Table {
	measures := filter(o.Measures, func(m metrics.Measure) bool { return m.Ranking == nil })
	return o.byTeam("Decisions on board "+o.Name+": "+o.Size(), o.teams, o.By, collect(measures, measure))
}

// rankings orders the teams by the last of all the ranking measures in which any run is above 0, unless
// one of them ranks the board. Some editions give 0 at a checkpoint that was not reached.
func (o overview) rankings(all []metrics.Measure) render.Table {
	lines := slices.Concat(o.teams...)
	by := o.By
	if by.Ranking == nil {
		by = lo.LastOr(filter(all, func(m metrics.Measure) bool {
			return m.Ranking != nil && slices.ContainsFunc(lines, func(l line) bool { return valueOf(l.Values, m) > 0 })
		}), by)
	}
	best := func(runs []line) float64 {
		return lo.MaxBy(collect(runs, func(l line) float64 { return valueOf(l.Values, by) }), by.Better)
	}
	teams := slices.SortedStableFunc(slices.Values(o.teams), func(x, y []line) int {
		return lo.If(by.Better(best(x), best(y)), -1).ElseIf(by.Better(best(y), best(x)), 1).Else(0)
	})
	columns := collect(reachedBy(lines, o.Measures), checkpointColumn)
	t := o.byTeam("Rankings by score on board "+o.Name+", after so many posts", teams, by, columns)
	if o.medium == render.Paper && len(columns) > 6 { // the headings would shrink it to small print
		for i, c := range t.Columns {
			t.Columns[i].Heading = cmp.Or(c.Short, c.Heading)
		}
		t.Notes = slices.Insert(t.Notes, 0, "N stands for NDCG.")
	}
	return t
}

// byTeam has a row for each run. People read a team's name once, on its first row.
func (o overview) byTeam(title string, teams [][]line, by metrics.Measure, measures []column) render.Table {
	lines := slices.Concat(teams...)
	keys := []column{words("team", "Team", line.team), nameColumn, words("marks", "Marks", line.marks)}
	if o.forPeople() {
		first := lo.Keyify(collect(teams, func(runs []line) string { return runs[0].Name }))
		keys = []column{
			words("team", "Team", func(l line) string { return lo.Ternary(lo.HasKey(first, l.Name), l.team(), "") }),
			newColumn(nameColumn.Key, "Run", func(l line) render.Cell {
				cell := l.label()
				cell.Text = l.number()
				return cell
			}),
		}
	} else { // a measure's key names its checkpoint
		for i := range measures {
			measures[i].Group = ""
		}
	}
	t := tabulate(title, lines, append(keys, measures...)...)
	t.Keys, t.Fixed, t.Ruled, t.Legend, t.Notes = len(keys), true, true, "column", o.notes(lines)
	if len(teams) > 1 {
		t.Notes = slices.Insert(t.Notes, 0, "Teams are in the order of their best "+by.Title+".")
	}
	return t
}

// onPages divides a table between teams where it is too long for a sheet of paper, whose lower
// edge would otherwise cut it off.
func (o overview) onPages(t render.Table) (parts []render.Table) {
	const rowsOnAPage = 30
	if o.medium != render.Paper {
		return []render.Table{t}
	}
	teams := t.Columns[0].Cells
	for from, to := 0, 0; from < len(teams); from = to {
		to = min(from+rowsOnAPage, len(teams))
		for at := to; at > from && to < len(teams); at-- {
			if teams[at].Text != "" {
				to = at
				break
			}
		}
		part := t
		part.Columns = collect(t.Columns, func(c render.Column) render.Column { c.Cells = c.Cells[from:to]; return c })
		if from > 0 {
			part.Title, part.Legend, part.Notes = t.Title+" (continued)", "", nil
		}
		parts = append(parts, part)
	}
	return parts
}

// records are a table's rows for a program.
func records(t render.Table) []render.Object {
	return lo.Times(t.Len(), func(row int) (record render.Object) {
		for _, c := range t.Columns {
			record.Add(c.Key, c.Cells[row].Data())
		}
		return record
	})
}

// labelled says on each row which table it is from, since a spreadsheet takes just one.
func labelled(t render.Table, board, name string) render.Table {
	same := func(key, text string) render.Column {
		return render.Column{Key: key, Cells: slices.Repeat([]render.Cell{render.Text(text)}, t.Len())}
	}
	t.Columns = append([]render.Column{same("board", board), same("table", name)}, t.Columns...)
	return t
}
