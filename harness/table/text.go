package table

import (
	"errors"
	"io"
	"slices"
	"strings"
)

// separators are in order of trust: a decimal comma or a space inside a cell is common, and a tab
// or semicolon inside one is not.
var separators = []byte{'\t', ';', ',', '|', ' '}

// openText reads rows of cells between separators.
func (t *Table) openText(text string) error {
	separator, rows := t.layout.findSeparator(text)
	r := newRecords(text, separator)
	t.next, t.Rows, t.Delimited = r.next, strings.Count(text, "\n"), true
	width, _ := commonWidth(rows)
	s, err := t.takeShape(rows, func(row []string) bool { return filled(row) < 2 || separator == ' ' && filled(row) != width })
	if err != nil {
		return err
	}
	data := slices.DeleteFunc(rows[s.above:], func(row []string) bool { return filled(row) < 2 })
	// R leaves the column of row names without a heading. With commas, only its quotes tell that from a stray comma.
	if t.Header != nil && len(data) > 0 && (separator == '\t' || separator == ' ' || strings.HasPrefix(r.rest, `"`)) &&
		!slices.ContainsFunc(data, func(row []string) bool { return len(row) != len(t.Header)+1 || stem(row[0]) != "" }) &&
		slices.ContainsFunc(data, func(row []string) bool { return used(row) > t.Width }) {
		t.Header, t.Width = append([]string{""}, t.Header...), t.Width+1
	}
	shortest, padded := len(t.Header)+1, strings.Contains(r.raw, string(separator)+" ")
	if len(data) > 0 {
		shortest = len(slices.MinFunc(data, func(a, b []string) int { return len(a) - len(b) }))
	}
	t.next = func() ([]string, int, error) {
		cells, line, err := r.next()
		switch {
		case err != nil:
		case r.line > line+1 && swallows(r.raw, separator, len(cells)):
			err = errors.New("a quotation mark opens a cell that swallows the rows after it; put the cell in quotes and double the quotes inside it")
		case t.Header == nil || separator == '\t' || separator == ' ' || len(cells) <= shortest || used(cells) > t.Width || used(cells) <= shortest-1:
		case len(cells) > len(t.Header) && used(cells) == t.Width, !padded && strings.HasSuffix(strings.TrimSpace(r.raw), string(separator)+" "+last(cells)):
			err = errors.New("the row has more cells than others, as if one had spilled into the last column; put a cell that holds the separator in quotes")
		}
		return cells, line, err
	}
	return nil
}

// findSeparator takes the one that gives a header, or else the most rows of one width.
func (l Layout) findSeparator(text string) (separator byte, rows [][]string) {
	most := -1
	placed := !slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Needed && f.Place == 0 })
	for _, candidate := range separators {
		first := sample(text, candidate)
		if at := l.findHeader(first); at >= 0 {
			// A title or a post may hold the same words, so with spaces the rows below must be as wide, but for R's row names.
			if width, votes := commonWidth(first[at+1:]); candidate != ' ' || votes == 0 || width == used(first[at]) || width == used(first[at])+1 {
				return candidate, first
			}
		}
		// Spaces are in every text, so they must win outright and, where columns go by place, with rows of two.
		if width, votes := commonWidth(first); votes > most && (candidate != ' ' || width == 2 || !placed && most == 0) {
			separator, rows, most = candidate, first, votes
		}
	}
	return separator, rows
}

func sample(text string, separator byte) (rows [][]string) {
	const most = 4 << 20
	r := newRecords(text[:min(len(text), most)], separator)
	for len(rows) < sampleRows {
		cells, _, err := r.next()
		if err == io.EOF {
			break
		}
		rows = append(rows, slices.Clone(cells))
	}
	return rows
}

// swallows reports whether each line of a row that spans several would be a whole row by itself.
// Posts often hold commas, so there the lines must also start with ids of one kind.
func swallows(row string, separator byte, width int) bool {
	id, _, _ := strings.Cut(row, string(separator))
	for line := range strings.Lines(row) {
		cells := strings.Split(line, string(separator))
		if strings.TrimSpace(line) != "" && (len(cells) != width || separator != '\t' && (width < 3 || stem(cells[0]) != stem(id))) {
			return false
		}
	}
	return true
}
