package table

import (
	"io"
	"slices"
	"strings"
)

// separators are in order of trust: a decimal comma or a space inside a cell is common, and a tab
// or semicolon inside one is not.
var separators = []byte{'\t', ';', ',', '|', ' '}

// sampleRows is how far down the header, and the evidence for a separator, may be.
const sampleRows = 200

// findShape leaves the table just before its first row of data.
func (t *Table) findShape(text string, needed []Names) {
	var best [][]string
	bestVotes, separator := -1, separators[0]
	for _, candidate := range separators {
		rows := sample(text, candidate)
		if at := findHeader(rows, needed, candidate); at >= 0 {
			t.Header, t.Width = rows[at], used(rows[at])
			t.skip(text, candidate, at+1)
			return
		}
		// Spaces are in every text, so they must win outright, with rows of two.
		if width, votes := commonWidth(rows); votes > bestVotes && (candidate != ' ' || width == 2) {
			best, bestVotes, separator = rows, votes, candidate
		}
	}
	titles := max(0, slices.IndexFunc(best, func(row []string) bool { return isData(row, best, separator) }))
	t.skip(text, separator, titles)
	t.margin = len(best[titles])
	for _, row := range best[titles:] {
		if first := slices.IndexFunc(row, func(cell string) bool { return cell != "" }); first >= 0 {
			t.margin = min(t.margin, first)
		}
	}
	width, _ := commonWidth(best[titles:])
	t.Width = max(1, width-t.margin)
	if t.Width == 2 { // a pair may be spaced by several tabs, which Filled passes over
		for _, row := range best[titles:] {
			if filled(row) == 2 {
				t.Width = max(t.Width, used(row)-t.margin)
			}
		}
	}
}

func (t *Table) skip(text string, separator byte, rows int) {
	t.records = newRecords(text, separator)
	for range rows {
		_, t.Line, _ = t.records.next() // the sample has read these already
	}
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
	if len(rows) == 0 {
		return [][]string{nil}
	}
	return rows
}

// findHeader finds the first row that names all the needed columns. A title or a post may hold
// the same words, so with spaces for separators the rows below must be as wide.
func findHeader(rows [][]string, needed []Names, separator byte) int {
	for at, row := range rows {
		if len(needed) == 0 || slices.ContainsFunc(needed, func(names Names) bool { return find(row, names) < 0 }) {
			continue
		}
		if width, votes := commonWidth(rows[at+1:]); filled(row) > 1 && (separator != ' ' || votes == 0 || width == used(row)) {
			return at
		}
	}
	return -1
}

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

// isData tells a row from a title or from a header of unknown names. Such a header shows by having
// no digit where all the other rows have one in their id, and a last cell that no other row has.
func isData(row []string, rows [][]string, separator byte) bool {
	if filled(row) < 2 || separator == ' ' && filled(row) != 2 {
		// A damaged first row is no title, and shows by an id like the last row's.
		var last []string
		for _, other := range rows {
			if filled(other) > 1 {
				last = other
			}
		}
		stem := func(id string) string { return strings.TrimRight(id, "0123456789") }
		return filled(row) > 0 && len(last) > 0 && stem(row[0]) != row[0] && stem(row[0]) == stem(last[0]) && stem(last[0]) != last[0]
	}
	hasDigit := func(cell string) bool { return strings.ContainsAny(cell, "0123456789") }
	if slices.ContainsFunc(row, hasDigit) {
		return true
	}
	plain, sameEnd, others := 0, 0, 0
	for _, other := range rows {
		if filled(other) < 2 || used(other) != used(row) {
			continue
		}
		others++
		if !slices.ContainsFunc(other[:used(other)-1], hasDigit) {
			plain++
		}
		if strings.EqualFold(other[used(other)-1], row[used(row)-1]) {
			sameEnd++
		}
	}
	return others < 3 || plain > 1 || sameEnd > 1
}
