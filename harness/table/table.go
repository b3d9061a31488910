// Package table reads tables as people and programs really save them: as text with any usual
// separator, JSON Lines, Parquet or a workbook.
//
// A header is found by its names, in any letter case; titles above it and empty rows are passed
// over. One rule gives fields their columns in all formats. A row or a column that could be read in
// two ways is an error, never a guess.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"earlymark/harness/textfile"
)

// MaxFile is the limit on a table, in bytes.
const MaxFile = 16 << 30

// A Table is an open file, read a row at a time with Next.
type Table struct {
	Path string
	// Header is nil if the file has none.
	Header []string
	// Width is the number of columns in use.
	Width int
	// Line is where the current row starts; in Parquet, its number.
	Line int
	// Rows is about how many there are, or 0 if that is unknown.
	Rows int
	// Delimited says that the file is text with separators, where a cell can spill into its neighbours.
	Delimited bool

	layout  Layout
	fields  []Field
	columns []Column
	chosen  map[string][]int
	joined  [][]int
	absent  []string

	// next gives a row, which holds until the next call, and its line. It ends with io.EOF.
	next  func() (cells []string, line int, err error)
	cells []string
	// present marks the keys that the current JSON object has. It is nil in other formats.
	present []bool
	// margin counts the empty columns to the left of a table without a header.
	margin  int
	decimal []byte // by column
	err     error
}

// ErrNoHeader is in the error of Open for a file without the header that it needs.
var ErrNoHeader = errors.New("found no header")

// Open reads a file, and chooses the columns of the layout's fields.
func Open(path string, layout Layout) (*Table, error) {
	file, err := textfile.Load(path, MaxFile, nil)
	if err != nil {
		return nil, err
	}
	return New(file, layout)
}

// New is Open for a file in memory, which the cells may share.
func New(file textfile.File, layout Layout) (*Table, error) {
	layout.Columns = maps.Clone(layout.Columns)
	t := &Table{Path: file.Path, layout: layout, chosen: map[string][]int{}}
	if err := t.open(file); err != nil {
		return nil, err
	}
	t.decimal = make([]byte, t.Width)
	t.columns = append(t.columns, make([]Column, t.Width-len(t.columns))...)
	for i := range min(t.Width, len(t.Header)) {
		t.columns[i].Heading = t.Header[i]
	}
	if err := t.Choose(layout.Fields...); err != nil {
		return nil, err
	}
	for _, at := range t.chosen {
		if len(at) > 1 {
			t.joined = append(t.joined, at)
		}
	}
	return t, nil
}

// IsBinary tells Parquet and workbooks from text.
func IsBinary(data []byte) bool { return isParquet(data) || isWorkbook(data) }

func (t *Table) open(file textfile.File) error {
	switch {
	case isParquet(file.Data):
		return t.openParquet(file.Data)
	case isWorkbook(file.Data):
		return t.openWorkbook(file.Data)
	}
	text, err := file.Text()
	switch ending := strings.ToLower(filepath.Ext(textfile.Uncompressed(file.Path))); {
	case err != nil:
		return err
	case len(bytes.TrimSpace(text)) == 0:
		return fmt.Errorf("%s: the file is empty", t.Path)
	case jsonStart.Match(text) || strings.Contains(ending, "json"):
		return t.openJSON(text)
	}
	return t.openText(unsafe.String(unsafe.SliceData(text), len(text))) // nothing writes to it again
}

// Next moves to the next row that holds anything. After false, see Err.
func (t *Table) Next() bool {
	for t.err == nil {
		var err error
		t.cells, t.Line, err = t.next()
		switch {
		case err == io.EOF:
			t.err = t.checkUnread()
			return false
		case err != nil:
			t.err = t.Errorf("%w", err)
		case used(t.cells) == 0 || t.Header != nil && slices.Equal(t.cells, t.Header): // as in files joined by cat
		case used(t.cells) > t.margin+t.Width:
			t.err = t.Errorf("the row has %d columns and the table %d; put a cell that holds the separator in quotes", used(t.cells)-t.margin, t.Width)
		default:
			t.cells = t.cells[min(t.margin, len(t.cells)):]
			t.digest()
			return true
		}
	}
	return false
}

// digest keeps a sample of the row's cells, and joins those that the user gave to one field.
func (t *Table) digest() {
	for i := range t.columns {
		if c, cell := &t.columns[i], t.Cell(i); cell == "" {
			c.Empty++
		} else if c.Filled++; c.Filled <= sampleRows {
			c.Values = append(c.Values, cell)
		}
	}
	for _, at := range t.joined {
		for _, i := range at[1:] {
			if t.present != nil && t.present[i] {
				t.present[at[0]] = true
			}
			if t.Has(at[0]) {
				t.cells[at[0]] = strings.TrimSpace(t.cells[at[0]] + " " + t.Cell(i))
			}
		}
	}
}

// Err is what ended Next early, or what is wrong with the table as a whole.
func (t *Table) Err() error { return t.err }

// Has reports whether the current row has a column, be the cell empty.
func (t *Table) Has(column int) bool {
	return column >= 0 && column < len(t.cells) && (t.present == nil || t.present[column])
}

// Cell is the text in a column of the current row, without padding. It is empty for column -1.
func (t *Table) Cell(column int) string {
	if !t.Has(column) {
		return ""
	}
	return t.cells[column]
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
