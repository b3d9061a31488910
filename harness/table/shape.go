package table

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// sampleRows is how far down the header, and the evidence for a separator or a column, may be.
const sampleRows = 200

// A shape says where the data are among the first rows of a text or a sheet.
type shape struct {
	header []string
	// above counts the rows before the first of data.
	above, margin, width int
}

// findHeader returns the index of the first row that names all the needed fields, or -1. A row that
// ends in another row's label is data, whatever its words.
func (l Layout) findHeader(rows [][]string) int {
	return slices.IndexFunc(rows, func(row []string) bool {
		lacks := func(f Field) bool {
			return f.Needed && !slices.ContainsFunc(row, func(cell string) bool { return l.has(f, cell) })
		}
		endsAlike := func(other []string) bool {
			return used(other) == used(row) && last(other) == last(row) && other[0] != row[0]
		}
		return filled(row) > 1 && slices.ContainsFunc(row, l.knows) && !slices.ContainsFunc(l.Fields, lacks) &&
			(l.knows(last(row)) || !slices.ContainsFunc(rows, endsAlike))
	})
}

// findShape drops a row of several cells only where it is known to be no data. titled tells the
// rows that cannot be data for their width. With an error, shape.above is the row at fault.
func (l Layout) findShape(rows [][]string, titled func(row []string) bool) (shape, error) {
	at := l.findHeader(rows)
	for i := 0; at < 0 && i < len(rows) && !recurs(rows, i); i++ { // a header that names only some
		if !titled(rows[i]) && slices.ContainsFunc(rows[i], l.isField) && !slices.ContainsFunc(rows[i], IsNumber) {
			at = i
		}
	}
	if at >= 0 {
		for i, row := range rows[:at] {
			if used(row) == used(rows[at]) && filled(row) == filled(rows[at]) && recurs(rows, i) {
				return shape{above: i}, errors.New("this row is like the data, but lies above the header; move the header to the top")
			}
		}
		return shape{header: rows[at], above: at + 1, width: used(rows[at])}, nil
	}
	s := shape{above: max(0, slices.IndexFunc(rows, func(row []string) bool { return !titled(row) || isDamaged(row, rows) }))}
	switch rest := rows[s.above:]; {
	case !standsOut(rest):
	case filled(rest[0]) > 2 && l.mentioned(rest[0]):
		return shape{header: rest[0], above: s.above + 1, width: used(rest[0])}, nil
	case l.mentioned(rest[0]) || !slices.ContainsFunc(rest[1:], func(row []string) bool { return filled(row) > 1 && !IsFlag(last(row)) }):
		s.above++ // a header of unknown names, above a pair
	case len(l.Columns) == 0:
		return s, errors.New("this row could be data, or a header of unknown names; head the table with " + l.names() + ", in its own order")
	}
	rows = rows[s.above:]
	s.margin = len(rows[0])
	for _, row := range rows {
		if first := slices.IndexFunc(row, func(cell string) bool { return cell != "" }); first >= 0 {
			s.margin = min(s.margin, first)
		}
	}
	width, _ := commonWidth(rows)
	if s.width = max(1, width-s.margin); s.width == 2 { // a pair may be spaced by several tabs, which Filled passes over
		for _, row := range rows {
			if filled(row) == 2 {
				s.width = max(s.width, used(row)-s.margin)
			}
		}
	}
	return s, nil
}

func (l Layout) names() string {
	var names []string
	for _, f := range l.Fields {
		if f.Needed || f.Place != 0 {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, ", ")
}

// mentioned reports whether short cells have a word of the known headings, as "Comment ID" has.
func (l Layout) mentioned(row []string) bool {
	words := word.FindAllString(strings.Join(row, " "), -1)
	return len(words) <= 2*filled(row) && slices.ContainsFunc(words, l.knows)
}

// recurs reports whether another row is as wide, and has the same cell in some column.
func recurs(rows [][]string, at int) bool {
	for n, other := range rows {
		for i, cell := range rows[at] {
			if n != at && cell != "" && filled(other) > 1 && used(other) == used(rows[at]) && other[i] == cell && !slices.Equal(other, rows[at]) {
				return true
			}
		}
	}
	return false
}

// standsOut reports whether the first row is unlike the others as a header is. It has no digit, and
// its last cell is neither one of theirs nor in capitals as theirs are, while they all have a digit
// or all share their last cell with another.
func standsOut(rows [][]string) bool {
	hasDigit := func(cell string) bool { return strings.ContainsAny(cell, "0123456789") }
	inCapitals := func(cell string) bool { return cell == strings.ToUpper(cell) && cell != strings.ToLower(cell) }
	first, others, numbered, ends := rows[0], 0, true, map[string]int{}
	if filled(first) < 2 || slices.ContainsFunc(first, hasDigit) || IsFlag(last(first)) {
		return false
	}
	for _, row := range rows[1:] {
		if filled(row) < 2 {
			continue
		}
		if strings.EqualFold(last(row), last(first)) || inCapitals(last(row)) && inCapitals(last(first)) && !inCapitals(first[0]) {
			return false
		}
		others, numbered = others+1, numbered && slices.ContainsFunc(row, hasDigit)
		ends[last(row)]++
	}
	return others > 1 && (numbered || slices.Min(slices.Collect(maps.Values(ends))) > 1)
}

// isDamaged tells a broken first row from a title, by an id like the last row's.
func isDamaged(row []string, rows [][]string) bool {
	var end []string
	for _, other := range rows {
		if filled(other) > 1 {
			end = other
		}
	}
	return filled(row) > 0 && end != nil && stem(row[0]) != row[0] && stem(row[0]) == stem(end[0]) && stem(end[0]) != end[0]
}

func stem(id string) string { return strings.TrimRight(id, "0123456789") }

func last(row []string) string { return row[used(row)-1] }

// commonWidth is the width that most rows of several cells have, and how many have it.
func commonWidth(rows [][]string) (width, votes int) {
	counts := map[int]int{}
	for _, row := range rows {
		if n := used(row); filled(row) > 1 {
			if counts[n]++; counts[n] >= votes {
				width, votes = n, counts[n]
			}
		}
	}
	return width, votes
}

func filled(row []string) int {
	n := 0
	for _, cell := range row {
		if cell != "" {
			n++
		}
	}
	return n
}

// takeShape leaves the table just before its first row of data.
func (t *Table) takeShape(rows [][]string, titled func(row []string) bool) (shape, error) {
	s, err := t.layout.findShape(rows, titled)
	for range s.above {
		_, t.Line, _ = t.next() // the sample has read these already
	}
	if err != nil {
		_, t.Line, _ = t.next()
		return s, t.Errorf("%w", err)
	}
	t.Header, t.Width, t.margin = s.header, s.width, s.margin
	return s, nil
}
