package render

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// Markdown has the tables of the terminal, unbroken.
const Markdown Format = "markdown"

func markdown(out *bytes.Buffer, t Table) {
	if t.Title != "" {
		fmt.Fprintf(out, "**%s**\n\n", escapeMarkdown(strings.TrimSpace(t.Title)))
	}
	line := func(text func(Column) string) { fmt.Fprintf(out, "| %s |\n", strings.Join(t.across(text), " | ")) }
	line(func(c Column) string { return escapeMarkdown(c.under(c.Heading)) })
	line(func(c Column) string { return either(c.Numeric(), "--:", ":--") })
	for row := range t.Len() {
		line(func(c Column) string {
			text := escapeMarkdown(c.Cells[row].String())
			return either(c.Cells[row].Best, "**"+text+"**", text)
		})
	}
	for _, note := range t.notes(boldLegend) {
		fmt.Fprintf(out, "\n%s\n", escapeMarkdown(note))
	}
}

var (
	markdownSigns = regexp.MustCompile("[\\\\`*_\\[\\]|~$#]")
	htmlSigns     = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

func escapeMarkdown(text string) string {
	return htmlSigns.Replace(markdownSigns.ReplaceAllString(Visible(text), `\$0`))
}
