// Package table reads tables as people and spreadsheets really save them.
//
// Tabs, semicolons, commas, bars or spaces may separate the columns. A header is found by its
// names, in any letter case; titles above it and empty rows are passed over. A row that could be
// read in two ways is an error, never a guess.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"earlymark/harness/textfile"
)

// MaxFile is the limit on a table, in bytes.
const MaxFile = 16 << 30

// Names are the headings that one column may have, the preferred one first.
type Names []string

// A Table is an open file, read a row at a time with Next.
type Table struct {
	Path string
	// Header is nil if the file has none.
	Header []string
	// Width is the number of columns in use.
	Width int
	// Line is where the current row starts.
	Line int

	records *records
	cells   []string
	// margin counts the empty columns to the left of a table without a header.
	margin  int
	decimal []byte // by column
	err     error
}

// ErrNoHeader is in the error of Open for a file that lacks the needed columns.
var ErrNoHeader = errors.New("found no header")

// Open reads a file whose header has the needed columns.
func Open(path string, needed ...Names) (*Table, error) {
	t, err := OpenBare(path, needed...)
	if err == nil && t.Header == nil {
		names := make([]string, len(needed))
		for i, column := range needed {
			names[i] = column[0]
		}
		return nil, fmt.Errorf("%s: %w with the columns %s", path, ErrNoHeader, strings.Join(names, ", "))
	}
	return t, err
}

// OpenBare is like Open, but also takes a file without such a header.
func OpenBare(path string, needed ...Names) (*Table, error) {
	text, err := textfile.Read(path, MaxFile, nil)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", path)
	}
	t := &Table{Path: path}
	t.findShape(unsafe.String(unsafe.SliceData(text), len(text)), needed) // nothing writes to it again
	t.decimal = make([]byte, max(t.Width, len(t.Header)))
	for _, column := range needed {
		if t.Column(column); t.err != nil {
			return nil, t.err
		}
	}
	return t, nil
}

// Column finds a column by its heading, or returns -1. A heading that is there twice ends the
// reading, with an error in Err.
func (t *Table) Column(names Names) int {
	i := find(t.Header, names)
	if i >= 0 && t.err == nil && find(t.Header[i+1:], Names{t.Header[i]}) >= 0 {
		t.err = t.Errorf("two columns are named %q; remove one", t.Header[i])
	}
	return i
}

func find(header []string, names Names) int {
	for _, name := range names {
		if i := slices.IndexFunc(header, func(heading string) bool { return Heading(heading) == Heading(name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// Heading makes "Subject ID" and "subject_id" the same.
func Heading(name string) string { return strings.ToLower(unspace.Replace(strings.TrimSpace(name))) }

var unspace = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "")

// Next moves to the next row that holds anything. After false, see Err.
func (t *Table) Next() bool {
	for t.err == nil {
		var err error
		t.cells, t.Line, err = t.records.next()
		switch {
		case err == io.EOF:
			return false
		case err != nil:
			t.err = t.Errorf("%w", err)
		case used(t.cells) == 0 || t.Header != nil && slices.Equal(t.cells, t.Header): // as in files joined by cat
		case used(t.cells) > t.margin+t.Width:
			t.err = t.Errorf("the row has %d columns and the table %d; put a cell that holds %q in quotes",
				used(t.cells)-t.margin, t.Width, t.records.separator)
		default:
			return true
		}
	}
	return false
}

// Err is what ended Next early, if anything did.
func (t *Table) Err() error { return t.err }

// Has reports whether the current row reaches a column, be the cell empty.
func (t *Table) Has(column int) bool { return column >= 0 && t.margin+column < len(t.cells) }

// Cell is the text in a column of the current row, without padding. It is empty for column -1.
func (t *Table) Cell(column int) string {
	if !t.Has(column) {
		return ""
	}
	return t.cells[t.margin+column]
}

// Filled lists the cells of the current row that are not empty. Since people mix tabs and spaces,
// a lone cell is split at white space.
func (t *Table) Filled() []string {
	filled := slices.DeleteFunc(slices.Clone(t.cells), func(cell string) bool { return cell == "" })
	if len(filled) == 1 {
		return strings.Fields(filled[0])
	}
	return filled
}

// Errorf makes an error about the current row.
func (t *Table) Errorf(format string, args ...any) error {
	return textfile.Errorf(t.Path, t.Line, format, args...)
}

// used is the number of cells up to the last that is not empty.
func used(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}
