package collection

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

const orClassify = `; for TRAC's files, use the task "classify"`

// postsLayout is what a table of posts has. Among several files, one may be a subject's own. The set
// has its rows by the time that unread columns are judged.
func (s Source) postsLayout(several bool, set *rowSet) table.Layout {
	id, text, date, round, label := SubjectField, textField, dateField, roundField, labelField
	if s.Labels.Classify { // TRAC's id,text,label may lack a header
		id, text.Place, label.Place, label.Lone = itemField, 2, 3, true
	} else {
		_, given := s.Columns[id.Name]
		id.Needed, date.Resembles = !several && !given, likeDate
		round.Resembles = func(taken, unread table.Column) bool { return likeRound(taken, unread) && set.hasTies() }
		id.Resembles = func(taken, unread table.Column) bool { // without a truth, nothing else would show a wrong one
			return likeSubject(taken, unread) || s.Truth == "" && taken.Heading == "" && unread.Distinct() > 1 && unread.Distinct() < len(unread.Values)
		}
	}
	layout := table.Layout{
		Fields:  []table.Field{id, text, titleField, date, timeField, round},
		Columns: maps.Clone(s.Columns), Shared: several, Flag: "input-columns", Key: "columns",
	}
	if s.Truth != "" { // and the labels' column is that file's
		layout.Others = label.Names
		delete(layout.Columns, label.Name)
		return layout
	}
	layout.Fields, layout.Columns = append(layout.Fields, label), withLabel(s.Columns, s.Labels.Column)
	return layout
}

// readPosts reads a table, of any format, with a post in each row.
func (s Source) readPosts(f textfile.File, name string, several bool) ([]part, error) {
	var set rowSet
	layout := s.postsLayout(several, &set)
	t, err := table.New(f, layout)
	if errors.Is(err, table.ErrNoHeader) && !s.Labels.Classify {
		return nil, fmt.Errorf("%w%s", err, orClassify)
	}
	if err != nil {
		return nil, err
	}
	id, text, title, label := t.Column(layout.Fields[0].Name), t.Column("text"), t.Column("title"), t.Column("label")
	date, clock, round := t.Column("date"), t.Column("time"), t.Column("round")
	if _, given := layout.Columns["label"]; t.Header == nil && t.Width > 3 && s.Truth == "" && !given && s.Labels.Classify {
		return nil, fmt.Errorf("%s: has %d columns and no header; add one, or %s", f.Path, t.Width, t.Remedy("label", "3"))
	}
	set = rowSet{rows: make([]row, 0, min(t.Rows, len(f.Data)/8)), errorf: func(line int, format string, args ...any) error {
		return textfile.Errorf(f.Path, line, format, args...)
	}}
	for t.Next() {
		if t.Delimited && (!t.Has(text) || label >= 0 && !t.Has(label)) {
			return nil, t.Errorf("the row has too few columns; put a text that spans lines in quotes")
		}
		if !t.Has(text) && !t.Has(title) {
			return nil, t.Errorf("the object has no %q; if the posts keep their texts under several keys, %s", t.Choice().Columns["text"], t.Remedy("text", "KEY+KEY"))
		}
		if id >= 0 {
			name = table.Restore(t.Cell(id))
		}
		set.rows = append(set.rows, row{
			subject: name, title: t.Cell(title), text: t.Cell(text),
			date: stamp(t.Cell(date), t.Cell(clock)), round: roundOf(t.Cell(round)), label: t.Cell(label), place: t.Line,
		})
	}
	if err := cmp.Or(t.Err(), s.checkCells(t, set)); err != nil {
		return nil, err
	}
	parts, err := set.parts(s.Labels, nil)
	if len(parts) == 0 {
		return nil, err
	}
	choice := t.Choice()
	if table.Heading(choice.Columns["subject"]) == "id" && s.Columns["subject"] == "" && s.Truth == "" && round < 0 &&
		len(parts) == len(set.rows) && len(parts) > 1 && (several || len(choice.Unread) > 0) {
		return nil, fmt.Errorf("%s: no id is repeated, so it may be the post's, and the subject could be in %s; %s",
			f.Path, cmp.Or(textfile.Some(choice.Unread), "the file's name (an empty heading)"), t.Remedy("subject", "HEADING"))
	}
	parts[0].choice = &choice
	return parts, nil
}

// checkCells refuses texts in the place of ids, which would end up in messages and results, and
// labels in the place of texts.
func (s Source) checkCells(t *table.Table, set rowSet) error {
	spaced, rows := map[string]int{}, 0
	for _, r := range set.rows {
		if strings.ContainsAny(r.subject, " \n") {
			spaced[r.subject]++
			rows++
		}
	}
	const longWord = 20
	switch {
	case t.Header == nil && rows > len(set.rows)/2:
		return fmt.Errorf("%s: the first column must be an id, not a text; give the file the columns id, text and label", t.Path)
	case t.Header == nil && t.Width == 2 && len(s.Columns) == 0 &&
		!slices.ContainsFunc(set.rows, func(r row) bool { return len(r.text) > longWord || strings.Contains(r.text, " ") }):
		return fmt.Errorf("%s: the second column could hold labels or texts of one word; give labels as the truth or, for texts, %s", t.Path, t.Remedy("text", "2"))
	case s.Labels.Classify || rows == 0 || rows > len(set.rows)/2: // TRAC-1 has one such id, and it does no harm
		return nil
	}
	for _, r := range set.rows {
		if spaced[r.subject] == 1 && t.Delimited {
			return set.errorf(r.place, "the subject has spaces and no other post, like the rest of a text that spans lines; "+
				"put that text in quotes, or write the id without spaces")
		}
	}
	return nil
}
