package collection

import (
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
	if err != nil {
		return nil, err
	}
	id, text, title, date := t.Column(how.idColumn()), t.Column(textColumn), t.Column(titleColumn), t.Column(dateColumn)
	if t.Header == nil {
		id, text = 0, 1
	}
	label := -1
	switch {
	case hasTruth: // and Column is that file's
	case t.Header != nil || how.Column != "":
		label, err = how.column(t, how.Classify, id, text, title, date)
	case t.Width == 3:
		label = 2
	case t.Width > 3:
		err = fmt.Errorf("%s: has %d columns and no header; add one, or pick the labels' column by number with label = \"…\"", path, t.Width)
	}
	if err != nil {
		return nil, err
	}
	set := rowSet{errorf: func(line int, format string, args ...any) error { return textfile.Errorf(path, line, format, args...) }}
	spaced := 0
	for t.Next() {
		if !t.Has(text) || label >= 0 && !t.Has(label) {
			return nil, t.Errorf("the row has too few columns; put a text that spans lines in quotes")
		}
		if strings.ContainsAny(t.Cell(id), " \n") {
			spaced++
		}
		set.rows = append(set.rows, row{
			subject: table.Restore(t.Cell(id)), title: t.Cell(title), text: t.Cell(text),
			date: t.Cell(date), label: t.Cell(label), place: t.Line,
		})
	}
	if t.Err() != nil {
		return nil, t.Err()
	}
	// Texts taken for ids would end up in the results. One odd id is fine: TRAC-1 has one.
	if t.Header == nil && spaced > len(set.rows)/2 {
		return nil, fmt.Errorf("%s: the first column must be an id, not a text; give the file the columns id, text and label", path)
	}
	return set.parts(how, nil)
}
