package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"earlymark/harness/textfile"
)

// maxCells is the limit on a sheet, with the empty cells to the left of others.
const maxCells = 10_000_000

var errCells = fmt.Errorf("a sheet is over the limit of %d cells; save it as \"CSV UTF-8\"", maxCells)

// isWorkbook holds for the only zips that textfile leaves packed.
func isWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// openWorkbook reads the only sheet that has cells side by side. Others can hold no more than notes.
func (t *Table) openWorkbook(data []byte) error {
	var sheets map[string][][]string
	var names []string
	if err := guarded(func() (err error) {
		names, sheets, err = readSheets(data)
		return err
	}); errors.Is(err, errCells) {
		return fmt.Errorf("%s: %w", t.Path, err)
	} else if err != nil {
		return fmt.Errorf("%s: is damaged, or no .xlsx workbook; save it as .xlsx or \"CSV UTF-8\"", t.Path)
	}
	if len(names) == 0 {
		return fmt.Errorf("%s: no visible sheet has a table of several columns", t.Path)
	} else if len(names) > 1 {
		return fmt.Errorf("%s: the table could be on the sheets %s; hide or remove all but one", t.Path, textfile.Some(names))
	}
	rows, line := sheets[names[0]], 0
	t.Rows, t.next = len(rows), func() ([]string, int, error) {
		if line++; line > len(rows) {
			return nil, line, io.EOF
		}
		row := rows[line-1] // a sheet leaves out empty cells at the end
		return append(row, make([]string, max(0, t.margin+t.Width-len(row)))...), line, nil
	}
	_, err := t.takeShape(rows[:min(sampleRows, len(rows))], func(row []string) bool { return filled(row) < 2 })
	return err
}

// readSheets gives the values of the visible sheets as they are stored, and not as they are rounded for show.
func readSheets(data []byte) (names []string, sheets map[string][][]string, err error) {
	limit := textfile.UnpackLimit(int64(len(data))) // with the two limits equal, the library uses no temporary file
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, nil, err
	}
	defer book.Close()
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, nil, err
	}
	sheets, isDate := map[string][][]string{}, map[int]bool{}
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		rows, err := readRows(book, name)
		if err != nil {
			return nil, nil, err
		}
		if _, err := book.GetCellStyle(name, "A1"); err != nil { // unlike the reader of rows, this reports a broken sheet
			return nil, nil, err
		}
		for r, row := range rows {
			for c := range row {
				row[c] = strings.TrimSpace(row[c])
				days, err := strconv.ParseFloat(row[c], 64)
				if err != nil {
					continue
				}
				cell, _ := excelize.CoordinatesToCellName(c+1, r+1) // the cell exists, so none of these fails
				style, _ := book.GetCellStyle(name, cell)
				if _, known := isDate[style]; !known {
					isDate[style] = showsDate(book, style)
				}
				if isDate[style] {
					row[c] = dateCell(days, properties.Date1904 != nil && *properties.Date1904)
				}
			}
		}
		if slices.ContainsFunc(rows, func(row []string) bool { return filled(row) > 1 }) {
			names, sheets[name] = append(names, name), rows
		}
	}
	return names, sheets, nil
}

func readRows(book *excelize.File, sheet string) (rows [][]string, err error) {
	reader, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	for cells := 0; reader.Next(); {
		row, err := reader.Columns(excelize.Options{RawCellValue: true})
		if cells += len(row); cells > maxCells || err != nil {
			return nil, cmp.Or(err, errCells)
		}
		rows = append(rows, row)
	}
	return rows, reader.Error()
}

// literals are the parts of a number format that stand for themselves, or for a colour or a language.
var literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)

func showsDate(book *excelize.File, id int) bool {
	style, err := book.GetStyle(id)
	if err != nil {
		return false
	}
	if style.CustomNumFmt != nil {
		return strings.ContainsAny(strings.ToLower(literals.ReplaceAllString(*style.CustomNumFmt, "")), "ydh")
	}
	n := style.NumFmt // the built-in formats of ECMA-376, 18.8.30
	return n >= 14 && n <= 22 || n >= 27 && n <= 36 || n >= 45 && n <= 47 || n >= 50 && n <= 58
}

func dateCell(days float64, from1904 bool) string {
	date, _ := excelize.ExcelDateToTime(days, from1904) // a negative number gives a date that no reader takes
	switch date = date.Round(time.Second); {
	case days < 1:
		return date.Format(time.TimeOnly)
	case days == float64(int64(days)):
		return date.Format(time.DateOnly)
	}
	return date.Format(time.DateTime)
}
