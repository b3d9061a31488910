package grid

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A Format is a way to print results. It is a flag's value, and Table when empty.
type Format string

// JSON has a shape of its own for each command, which prints it with [WriteJSON].
const (
	Table    Format = "table"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	LaTeX    Format = "latex"
)

var renderers = map[Format]func(*bytes.Buffer, Grid) error{
	Table: terminal, CSV: spreadsheet, Markdown: markdown, LaTeX: latex,
}

// Formats names the formats, for a flag's help.
const Formats = "table, json, csv, markdown or latex"

// Set reads a format's name in any letter case.
func (f *Format) Set(name string) error {
	format := Format(strings.ToLower(name))
	if format != JSON && renderers[format] == nil {
		return errors.New("choose " + Formats)
	}
	*f = format
	return nil
}

func (f Format) String() string { return string(cmp.Or(f, Table)) }

// Type names the flag's value in the help.
func (f Format) Type() string { return "format" }

// Write prints grids with an empty line between them.
func Write(w io.Writer, format Format, grids ...Grid) error {
	render := renderers[cmp.Or(format, Table)]
	if render == nil {
		return fmt.Errorf("a table cannot be printed as %s", format)
	}
	var out bytes.Buffer
	for i, g := range grids {
		if i > 0 {
			out.WriteByte('\n')
		}
		if err := render(&out, g); err != nil {
			return err
		}
	}
	_, err := out.WriteTo(w)
	return err
}
