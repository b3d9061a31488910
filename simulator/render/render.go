// Package render lays out typed tables for a terminal, a spreadsheet, a paper or a page.
//
// It knows nothing of what a table is about, and computes no figure. Callers never escape anything:
// whatever a cell holds stays text in every format. A number is rounded for people, and whole for
// spreadsheets and for sorting. A new format is one file here, and a line in [Formats].
package render

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Format names a way to print results. It is a flag's value, and the first of [Formats] when empty.
type Format string

// A Medium is where a format is read, which decides what its tables must hold.
type Medium int

// The media.
const (
	// Screen takes a few narrow tables, which are read from the top.
	Screen Medium = iota
	// Paper takes tables that float apart, so that each must stand alone.
	Paper
	// Page has room for an interval below each value.
	Page
	// Spreadsheet takes one wide table, without title or notes.
	Spreadsheet
	// Program takes a value, and no table.
	Program
)

// A Renderer is the definition of a format.
type Renderer struct {
	Format Format
	Medium Medium
	Write  func(out *bytes.Buffer, value any, tables []Table) error
}

// Formats lists the formats.
var Formats = []Renderer{
	{Terminal, Screen, each(terminal)},
	{JSON, Program, indented},
	{CSV, Spreadsheet, each(spreadsheet)},
	{Markdown, Screen, each(markdown)},
	{LaTeX, Paper, each(latex)},
	{HTML, Page, webPage},
}

// each prints tables with an empty line between them.
func each(write func(*bytes.Buffer, Table)) func(*bytes.Buffer, any, []Table) error {
	return func(out *bytes.Buffer, _ any, tables []Table) error {
		for i, t := range tables {
			if i > 0 {
				out.WriteByte('\n')
			}
			write(out, t)
		}
		return nil
	}
}

// Write prints a result: its value if the format is for a program, and otherwise its tables.
func Write(w io.Writer, format Format, value any, tables ...Table) error {
	r, err := format.renderer()
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err = r.Write(&out, value, tables); err == nil {
		_, err = out.WriteTo(w)
	}
	return err
}

// Names lists the names of [Formats].
func Names() (names []string) {
	for _, r := range Formats {
		names = append(names, string(r.Format))
	}
	return names
}

func (f Format) renderer() (Renderer, error) {
	i := slices.Index(Names(), f.String())
	if i < 0 {
		return Renderer{}, fmt.Errorf("choose %s", List(Names(), "or"))
	}
	return Formats[i], nil
}

// Medium is where the format is read.
func (f Format) Medium() Medium {
	r, _ := f.renderer() // Write refuses an unknown format
	return r.Medium
}

// Set reads a format's name in any letter case.
func (f *Format) Set(name string) error {
	*f = Format(strings.ToLower(name))
	_, err := f.renderer()
	return err
}

func (f Format) String() string { return string(cmp.Or(f, Formats[0].Format)) }

// Type names the flag's value in the help.
func (f Format) Type() string { return "format" }
