package collection

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// readCSV reads a table with a post in each row. For classification it may be TRAC's
// id,text,label without a header.
func readCSV(path string, how Labels, hasTruth bool) ([]part, error) {
	open := table.Open
	if how.Classify {
		open = table.OpenBare
	}
	t, err := open(path, how.idColumn(), textColumn)
	if errors.Is(err, table.ErrNoHeader) {
		return nil, fmt.Errorf("%w; add one or, for TRAC's files, use the task \"classify\"", err)
	}
	if err != nil {
		return nil, err
	}
	id, text, title, date := t.Column(how.idColumn()), t.Column(textColumn), t.Column(titleColumn), t.Column(dateColumn)
	clock, round := t.Column(timeColumn), t.Column(roundColumn)
	if t.Header == nil {
		id, text = 0, 1
	}
	label := -1
	switch {
	case hasTruth: // and Column is that file's
	case t.Header != nil || how.Column != "":
		label, err = how.column(t, how.Classify, id, text, title, date, clock, round)
	case t.Width == 3:
		label = 2
	case t.Width > 3:
		err = fmt.Errorf("%s: has %d columns and no header; add one, or pick the labels' column by number with label = \"…\"", path, t.Width)
	}
	if err != nil {
		return nil, err
	}
	set := rowSet{errorf: func(line int, format string, args ...any) error { return textfile.Errorf(path, line, format, args...) }}
	for t.Next() {
		if !t.Has(text) || label >= 0 && !t.Has(label) {
			return nil, t.Errorf("the row has too few columns; put a text that spans lines in quotes")
		}
		if len(set.rows) == 0 && date < 0 && clock < 0 && !how.Classify {
			for column, heading := range t.Header {
				if column != id && column != text && column != title {
					set.note = cmp.Or(set.note, unusedDates(path, heading, t.Cell(column)))
				}
			}
		}
		set.rows = append(set.rows, row{
			subject: table.Restore(t.Cell(id)), title: t.Cell(title), text: t.Cell(text),
			date: stamp(t.Cell(date), t.Cell(clock)), round: roundOf(t.Cell(round)), label: t.Cell(label), place: t.Line,
		})
	}
	if err := cmp.Or(t.Err(), checkIDs(path, set, how, t.Header == nil)); err != nil {
		return nil, err
	}
	return set.parts(how, nil)
}

// checkIDs refuses texts in the place of ids, which would end up in messages and results.
func checkIDs(path string, set rowSet, how Labels, bare bool) error {
	spaced, rows := map[string]int{}, 0
	for _, r := range set.rows {
		if strings.ContainsAny(r.subject, " \n") {
			spaced[r.subject]++
			rows++
		}
	}
	if bare && rows > len(set.rows)/2 {
		return fmt.Errorf("%s: the first column must be an id, not a text; give the file the columns id, text and label", path)
	}
	if how.Classify || rows == 0 || rows > len(set.rows)/2 { // TRAC-1 has one such id, and it does no harm
		return nil
	}
	for _, r := range set.rows {
		if spaced[r.subject] == 1 {
			return set.errorf(r.place, "the subject has spaces and no other post, like the rest of a text that spans lines; "+
				"put that text in quotes, or write the id without spaces")
		}
	}
	return nil
}
