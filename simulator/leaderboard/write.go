package leaderboard

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// A Layout says how to show boards.
type Layout struct {
	Format render.Format
	// Pivot, if set, shows crossed runs as one table in place of the leaderboard.
	Pivot *Pivot
	// Details adds the paired tests, all of rank stability and every run's confusion matrix.
	Details bool
	// Tables, if set, are the only [TableNames] to show, and Measures the only measures.
	Tables, Measures []string
}

// TableNames are those of a board's tables for people. The last two are details.
var TableNames = []string{"standings", "certainty", "rankings", "schedules", "classes", "confusion", "stability", "pairs"}

// Check refuses options and a layout that cannot work on a board, before its runs are made. The
// board needs no truth, and its runs only their names and axes. If Runs is nil, any axes may come.
func Check(planned result.Board, opt Options, layout Layout) error {
	b, err := withRules(planned, opt)
	if err == nil {
		_, err = layout.narrow(*b)
	}
	if err == nil && layout.Pivot != nil && planned.Runs != nil {
		_, _, err = layout.Pivot.arrange(planned.Name, planned.Runs)
	}
	return err
}

// narrow gives a board with only the measures to show, unless the layout cannot work.
func (l Layout) narrow(b Board) (*Board, error) {
	switch medium, unknown := l.Format.Medium(), lo.Without(l.Tables, TableNames...); {
	case len(unknown) > 0:
		return nil, fmt.Errorf("--table: unknown table %q (choose from: %s)", unknown[0], strings.Join(TableNames, ", "))
	case l.Pivot != nil && medium == render.Program:
		return nil, errors.New("a pivot table has no JSON form; the plain JSON lists each run's axes")
	case l.Tables != nil && (l.Pivot != nil || medium == render.Program || medium == render.Spreadsheet):
		return nil, errors.New("--table does not go with a pivot table, CSV or JSON, which have one shape each; leave it out")
	}
	flag, names := "--measures", l.Measures
	if l.Pivot != nil && l.Pivot.Measures != nil {
		flag, names = "--cells", l.Pivot.Measures
	}
	picked, err := lo.MapErr(names, func(name string, _ int) (metrics.Measure, error) { return metrics.Find(b.Measures, name) })
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", flag, err)
	case len(picked) > 0:
		b.Measures = lo.UniqBy(picked, func(m metrics.Measure) string { return m.Name })
	case l.Pivot != nil:
		b.Measures = filter(b.Measures, b.headline)
	}
	return &b, nil
}

// Write prints boards. Programs get one flat shape at full precision. People get a few narrow tables,
// each of which answers one question, rather than one that is too wide to read.
func Write(w io.Writer, boards []*Board, layout Layout) error {
	boards, err := lo.MapErr(boards, func(b *Board, _ int) (*Board, error) { return layout.narrow(*b) })
	var tables []render.Table
	switch medium := layout.Format.Medium(); {
	case err != nil:
	case medium == render.Program:
		return render.Write(w, layout.Format, Document(boards, layout.Details))
	case layout.Pivot != nil:
		tables, err = lo.MapErr(boards, func(b *Board, _ int) (render.Table, error) { return layout.Pivot.table(b, medium) })
	case medium == render.Spreadsheet:
		tables = make([]render.Table, 1)
		for _, b := range boards {
			tables[0].Append(b.Table())
		}
	default:
		tables = slices.Concat(collect(boards, layout.tables)...)
	}
	if err != nil {
		return err
	}
	if layout.Tables != nil && len(tables) == 0 {
		return fmt.Errorf("no board has anything for --table %s", strings.Join(layout.Tables, ","))
	}
	return render.Write(w, layout.Format, nil, tables...)
}

// Document is boards as programs get them.
func Document(boards []*Board, details bool) render.Object {
	return render.Members("boards", collect(boards, func(b *Board) render.Object { return b.document(details) }))
}

// tables is a board for people.
func (l Layout) tables(b *Board) (tables []render.Table) {
	medium, names, matrices := l.Format.Medium(), TableNames, b.Rows
	if l.Tables != nil {
		names = l.Tables
	} else if !l.Details {
		names, matrices = lo.DropRight(names, 2), lo.Slice(matrices, 0, 1)
	}
	further := map[string][]render.Table{
		"certainty": {b.certainty(medium)}, "rankings": {b.rankings()}, "schedules": {b.tuned()}, "classes": {b.classes()},
		"confusion": collect(matrices, confusion), "stability": {b.stability()}, "pairs": {b.pairs()},
	}
	for _, name := range names {
		if name == "standings" {
			tables = append(tables, b.Standings(medium))
		}
		for _, t := range telling(further[name]...) {
			if medium == render.Paper || !slices.Contains(names, "standings") { // so the table must stand alone
				t.Title = fmt.Sprintf("Board %s. %s", b.Name, t.Title)
				t.Notes = slices.Concat(t.Notes, b.Changes(), b.remarks(linesOf(b.Rows...)))
			}
			tables = append(tables, t)
		}
	}
	return tables
}
