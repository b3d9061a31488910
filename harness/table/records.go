package table

import (
	"bytes"
	"encoding/csv"
	"strings"

	"earlymark/harness/textfile"
)

// records cuts text into rows of cells at one separator, where a space means any white space.
type records struct {
	text      []byte
	separator rune
	reader    *csv.Reader
	start     int // of the last record
}

func newRecords(text []byte, separator rune) *records {
	if separator == ' ' {
		text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
	}
	r := &records{text: text, separator: separator, reader: newReader(text, separator)}
	r.reader.LazyQuotes = true // 5" nails is a fine cell
	return r
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func (r *records) next() (cells []string, line int, err error) {
	r.start = int(r.reader.InputOffset())
	if cells, err = r.reader.Read(); err != nil {
		return nil, textfile.Line(r.text, r.start), err
	}
	line, _ = r.reader.FieldPos(0)
	return cells, line, nil
}

// wellQuoted trims the cells. It is false if a stray quote may have swallowed the rows after it.
func (r *records) wellQuoted(cells []string) bool {
	spansLines := false
	for i, cell := range cells {
		spansLines = spansLines || strings.Contains(cell, "\n")
		cells[i] = strings.TrimSpace(cell)
	}
	if !spansLines {
		return true
	}
	_, err := newReader(r.text[r.start:r.reader.InputOffset()], r.separator).Read()
	return err == nil
}
