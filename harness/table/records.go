package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// records cuts text into rows of trimmed cells at one separator, where a space means any white space.
type records struct {
	rest      string
	separator byte
	line      int // of rest
	// raw is the last row as the file has it, and cells are its cells.
	raw    string
	cells  []string
	buffer *bufio.Reader
}

var errOpenQuote = errors.New("a quotation mark opens a cell and never properly closes it; " +
	"put the cell in quotes and double the quotes inside it")

func newRecords(text string, separator byte) *records {
	if separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	return &records{rest: text, separator: separator, line: 1, buffer: bufio.NewReader(nil)}
}

// next returns the next row, which holds until the next call, and the line where it starts.
func (r *records) next() (cells []string, line int, err error) {
	if r.rest == "" {
		return nil, r.line, io.EOF
	}
	line = r.line
	row, rest, _ := strings.Cut(r.rest, "\n")
	if strings.IndexByte(row, '"') >= 0 {
		cells, err = r.quoted()
		return cells, line, err
	}
	// Most rows have no quotes, and their cells can share the text's memory.
	r.raw, r.rest, r.line, r.cells = row, rest, line+1, r.cells[:0]
	for more := true; more; {
		cell := row
		at := strings.IndexByte(row, r.separator)
		if more = at >= 0; more {
			cell, row = row[:at], row[at+1:]
		}
		if cell = strings.TrimSpace(cell); cell != "" || r.separator != ' ' {
			r.cells = append(r.cells, cell)
		}
	}
	return r.cells, line, nil
}

// quoted is lenient within a line, where 5" nails is a fine cell. A row that spans lines must be
// strictly right, or a stray quote could swallow the rows after it.
func (r *records) quoted() ([]string, error) {
	cells, size, err := r.readCSV(true)
	if err == nil && slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
		_, _, err = r.readCSV(false)
	}
	r.line += strings.Count(r.rest[:size], "\n")
	r.raw, r.rest = r.rest[:size], r.rest[size:]
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	if err != nil {
		return cells, errOpenQuote
	}
	return cells, nil
}

func (r *records) readCSV(lenient bool) (cells []string, size int, err error) {
	r.buffer.Reset(strings.NewReader(r.rest))
	reader := csv.NewReader(r.buffer)
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = rune(r.separator), lenient, r.separator != '\t'
	cells, err = reader.Read()
	return cells, int(reader.InputOffset()), err
}
