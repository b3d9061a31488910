package render

import (
	"bytes"
	"cmp"
	"encoding/csv"

	"earlymark/harness/table"
)

// CSV leaves out the title and the notes, so that a program can read it.
const CSV Format = "csv"

func spreadsheet(out *bytes.Buffer, t Table) {
	text := func(text string) string { return table.Defuse(VisibleLines(text)) }
	records := [][]string{t.across(func(c Column) string { return text(c.under(cmp.Or(c.Key, c.Heading))) })}
	for row := range t.Len() {
		records = append(records, t.across(func(c Column) string {
			cell := c.Cells[row]
			return either(cell.undefined(), "", cmp.Or(cell.Exact(), text(cell.Text)))
		}))
	}
	_ = csv.NewWriter(out).WriteAll(records) // a buffer cannot fail
}
