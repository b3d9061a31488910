package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"earlymark/harness/textfile"
)

// Number reads a cell as a finite number, with a decimal point or comma. A column may not mix the
// two, since one of them might then separate thousands.
func (t *Table) Number(column int, what string) (float64, error) {
	cell := t.Cell(column)
	text := cell
	if rest, found := strings.CutPrefix(cell, "−"); found {
		text = "-" + rest
	}
	if at := max(strings.IndexByte(text, '.'), strings.IndexByte(text, ',')); at >= 0 {
		mark := text[at]
		if at > 4 && grouped.MatchString(text[:at]) {
			text = ungroup.Replace(text[:at]) + text[at:]
			at = strings.IndexByte(text, mark)
		}
		if known := t.decimal[column]; known == 0 {
			t.decimal[column] = mark
		} else if known != mark {
			return 0, t.Errorf("%s %s has %q where earlier rows have %q; use one decimal mark and no thousands separator",
				what, textfile.QuoteValue(cell), mark, known)
		}
		if mark == ',' {
			text = text[:at] + "." + text[at+1:]
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, t.Errorf("%s must be a finite number, not %s", what, textfile.QuoteValue(cell))
	}
	return number, nil
}

// grouped matches the digits before a decimal mark that makes plain what their separators are.
var (
	grouped = regexp.MustCompile(`^[-+]?\d{1,3}([.,' \x{a0}\x{202f}]\d{3})+$`)
	ungroup = strings.NewReplacer(".", "", ",", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")
)

// wholeWithZeros matches "3.0" and "3,00", but not "3.000", which may be three thousand.
var wholeWithZeros = regexp.MustCompile(`^(\d+)[.,](0{1,2}|0{4,})$`)

// Whole reads a whole number.
func Whole(cell string) (n int, ok bool) {
	if n, err := strconv.Atoi(cell); err == nil {
		return n, true
	}
	if strings.Contains(cell, "e+") || strings.Contains(cell, "E+") { // as NumPy's savetxt writes
		number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		return int(number), err == nil && number == math.Trunc(number) && math.Abs(number) < 1e15
	}
	n, err := strconv.Atoi(wholeWithZeros.ReplaceAllString(cell, "$1"))
	return n, err == nil
}

// Binary reads 0 or 1, also as spreadsheets and people spell them.
func Binary(cell string) (n int, ok bool) {
	switch strings.ToLower(cell) {
	case "0", "false", "no", "neg", "negative":
		return 0, true
	case "1", "true", "yes", "pos", "positive":
		return 1, true
	}
	n, ok = Whole(cell)
	return n, ok && (n == 0 || n == 1)
}

// IsNumber holds for a number with a decimal point or comma, or neither.
func IsNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return err == nil
}

// IsWhole holds for what [Whole] reads.
func IsWhole(cell string) bool {
	_, ok := Whole(cell)
	return ok
}

// IsFlag holds for what [Binary] reads.
func IsFlag(cell string) bool {
	_, ok := Binary(cell)
	return ok
}

// formulaStarts are the characters that make a spreadsheet run a cell.
const formulaStarts = "=+-@\t\r"

// Defuse keeps a spreadsheet from taking a user's text for a formula.
func Defuse(text string) string {
	if rest := strings.TrimLeft(text, "'"); rest != "" && strings.ContainsRune(formulaStarts, rune(rest[0])) {
		return "'" + text
	}
	return text
}

// Restore undoes Defuse.
func Restore(cell string) string {
	if text, marked := strings.CutPrefix(cell, "'"); marked && Defuse(text) == cell {
		return text
	}
	return cell
}
