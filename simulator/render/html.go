package render

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"
)

// HTML is a page that is whole in itself: it loads nothing, and its policy forbids it to. It reads
// the same without its one script, which only sorts tables.
const HTML Format = "html"

var (
	//go:embed page/page.html
	pageSource string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/sort.js
	pageScript string
)

// Policy is the content security policy of every page.
func Policy() string {
	hash := sha256.Sum256([]byte(pageScript))
	return "default-src 'none'; img-src data:; style-src 'unsafe-inline'; " +
		"script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// NewPage gives the function that writes a kind of page. Its source defines the templates "title"
// and "body", and "head" if it needs to. These may call "table" on a [Table], "tables" on several,
// "name" on a run's name, and the function visible on a user's text.
//
// It is parsed on first use, since every plugin's process starts this program too.
func NewPage(source string) func(out *bytes.Buffer, data any) error {
	parsed := sync.OnceValue(func() *template.Template {
		return template.Must(template.Must(template.New("page").Funcs(template.FuncMap{
			"visible": Visible, "pieces": pieces, "policy": Policy, "bars": bars, "spans": Table.spans, "grouped": Table.grouped,
			"notes":  func(t Table) []string { return t.notes(boldLegend) },
			"style":  func() template.CSS { return template.CSS(pageStyle) },
			"script": func() template.JS { return template.JS(pageScript) },
		}).Parse(pageSource)).Parse(source))
	})
	return func(out *bytes.Buffer, data any) error { return parsed().Execute(out, data) }
}

var plainPage = NewPage(`{{define "title"}}{{with .}}{{visible (index . 0).Title}}{{end}}{{end}}
{{- define "body"}}{{template "tables" .}}{{end}}`)

func webPage(out *bytes.Buffer, _ any, tables []Table) error { return plainPage(out, tables) }

// pieces divides a long name after its slashes, where a line may break.
func pieces(text string) []string {
	if len(text) <= 16 {
		return []string{text}
	}
	return strings.SplitAfter(text, "/")
}

// A bar is a value and its interval, in percent of a scale.
type bar struct{ At, From, Width string }

// bars puts the lead column's values and intervals on one scale. An undefined value has none.
func bars(t Table) []*bar {
	c := t.Lead()
	low, high := c.Extent()
	if low == high {
		low, high = low-1, high+1
	}
	percent := func(length float64) string { return fmt.Sprintf("%.1f", 100*length/(high-low)) }
	list := make([]*bar, len(c.Cells))
	for i, cell := range c.Cells {
		if cell.Exact() != "" {
			list[i] = &bar{At: percent(cell.Value - low)}
		}
		if ends := cell.Interval; ends != nil {
			list[i].From, list[i].Width = percent(ends[0].Value-low), percent(ends[1].Value-ends[0].Value)
		}
	}
	return list
}
