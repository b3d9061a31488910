package leaderboard

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// A Layout says how to show boards.
type Layout struct {
	Format render.Format
	// Pivot, if set, shows crossed runs as one table in place of the leaderboard.
	Pivot *Pivot
	// Details adds the paired tests, all of rank stability, every run's confusion matrix and what it
	// was trained on.
	Details bool
}

// Check refuses options and a layout that cannot work on a board, before its runs are made. The
// board needs no truth, and its runs only their names and axes. If Runs is nil, any axes may come.
func Check(planned result.Board, opt Options, layout Layout) error {
	b, err := withRules(planned, opt)
	if err != nil || layout.Pivot == nil {
		return err
	}
	if layout.Format.Medium() == render.Program {
		return errNoPivot
	}
	if _, err = layout.Pivot.measures(b); err == nil && planned.Runs != nil {
		_, _, err = layout.Pivot.arrange(planned.Name, planned.Runs)
	}
	return err
}

var errNoPivot = errors.New("a pivot table has no JSON form; the plain JSON lists each run's axes")

// Write prints boards. Programs get one flat shape at full precision. People get a few narrow tables,
// each of which answers one question, rather than one that is too wide to read.
func Write(w io.Writer, boards []*Board, layout Layout) error {
	var tables []render.Table
	switch medium := layout.Format.Medium(); {
	case medium == render.Program && layout.Pivot != nil:
		return errNoPivot
	case medium == render.Program:
		return render.Write(w, layout.Format, Document(boards, layout.Details))
	case layout.Pivot != nil:
		for _, b := range boards {
			t, err := layout.Pivot.table(b, medium)
			if err != nil {
				return err
			}
			tables = append(tables, t)
		}
	case medium == render.Spreadsheet:
		tables = make([]render.Table, 1)
		for _, b := range boards {
			tables[0].Append(b.Table())
		}
	default:
		for _, b := range boards {
			tables = append(tables, b.tables(medium, layout.Details)...)
		}
	}
	return render.Write(w, layout.Format, nil, tables...)
}

// Document is boards as programs get them.
func Document(boards []*Board, details bool) render.Object {
	return render.Members("boards", collect(boards, func(b *Board) render.Object { return b.document(details) }))
}

// tables is a board for people.
func (b *Board) tables(medium render.Medium, details bool) []render.Table {
	further := []render.Table{b.certainty(medium), b.rankings(), b.tuned(), b.classes()}
	if details {
		further = slices.Concat(further, collect(b.Rows, confusion), []render.Table{b.training(), b.stability(), b.pairs()})
	} else if len(b.Rows) > 0 {
		further = append(further, confusion(b.Rows[0]))
	}
	further = telling(further...)
	for i, t := range further {
		if medium == render.Paper {
			further[i].Title = fmt.Sprintf("Board %s. %s", b.Name, t.Title)
			further[i].Notes = append(t.Notes, explain(linesOf(b.Rows...), nameMarks...)...)
		}
	}
	return append([]render.Table{b.Standings(medium)}, further...)
}
