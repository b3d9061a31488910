package grid

import (
	"bytes"
	"encoding/csv"

	"earlymark/harness/table"
)

// spreadsheet leaves out the title and the notes, so that a program can read the result.
func spreadsheet(out *bytes.Buffer, g Grid) error {
	records := make([][]string, 1+len(g.Rows))
	for column := range g.Header {
		records[0] = append(records[0], table.Defuse(g.heading(column)))
		for row := range g.Rows {
			cell := g.cell(row, column)
			text := table.Defuse(cell.text)
			if cell.exact != nil {
				text = *cell.exact
			}
			records[1+row] = append(records[1+row], text)
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}
