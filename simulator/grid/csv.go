package grid

import (
	"bytes"
	"encoding/csv"
	"strings"
)

// spreadsheet leaves out the title and the notes, so that a program can read the result.
func spreadsheet(out *bytes.Buffer, g Grid) error {
	records := make([][]string, 1+len(g.Rows))
	for column := range g.Header {
		records[0] = append(records[0], inert(g.heading(column)))
		for row := range g.Rows {
			cell := g.cell(row, column)
			text := inert(cell.text)
			if cell.exact != nil {
				text = *cell.exact
			}
			records[1+row] = append(records[1+row], text)
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}

// inert puts an apostrophe before text that a spreadsheet would run as a formula.
func inert(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " \n"), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
