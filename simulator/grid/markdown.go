package grid

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

func markdown(out *bytes.Buffer, g Grid) error {
	if g.Title != "" {
		fmt.Fprintf(out, "**%s**\n\n", escapeMarkdown(strings.TrimSpace(g.Title)))
	}
	line := func(text func(column int) string) {
		for column := range g.Header {
			fmt.Fprintf(out, "| %s ", text(column))
		}
		out.WriteString("|\n")
	}
	line(func(column int) string { return escapeMarkdown(g.heading(column)) })
	line(func(column int) string {
		if g.flushRight(column) {
			return "--:"
		}
		return ":--"
	})
	for row := range g.Rows {
		line(func(column int) string {
			cell := g.cell(row, column)
			if cell.Best {
				return "**" + escapeMarkdown(cell.text) + "**"
			}
			return escapeMarkdown(cell.text)
		})
	}
	for _, note := range g.Notes {
		fmt.Fprintf(out, "\n%s\n", escapeMarkdown(note))
	}
	return nil
}

var (
	markdownSigns = regexp.MustCompile("[\\\\`*_\\[\\]|~$#]")
	htmlSigns     = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

func escapeMarkdown(text string) string {
	return htmlSigns.Replace(markdownSigns.ReplaceAllString(Visible(text), `\$0`))
}
