package grid

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	// Width is the most columns of a terminal that a line takes.
	Width = 100
	// widestText is where a cell's text goes on in a second line.
	widestText = 60
	// Every cell ends in a slot for the star of the best; with the space after it, that is the gap.
	gap = 2
)

// narrow counts arrows and dashes as one column in any locale.
var narrow = &runewidth.Condition{StrictEmojiNeutral: true}

// A column is ready for the terminal: its cells are broken into lines and padded to its width.
type column struct {
	group string
	width int
	// cells starts with the heading.
	cells []string
}

func terminal(out *bytes.Buffer, g Grid) error {
	paragraph(out, g.Title)
	if g.Title != "" {
		out.WriteByte('\n')
	}
	keys, parts := fit(g)
	if len(parts) > 1 && g.Shorter != nil {
		g.Header = slices.Clone(g.Header)
		for i, heading := range g.Header {
			g.Header[i] = g.Shorter.Replace(heading)
		}
		if shortKeys, fewer := fit(g); len(fewer) < len(parts) {
			keys, parts = shortKeys, fewer
		}
	}
	for i, part := range parts {
		if i > 0 {
			out.WriteByte('\n')
		}
		if err := draw(out, slices.Concat(keys, part)); err != nil {
			return err
		}
	}
	if len(g.Notes) > 0 {
		out.WriteByte('\n')
	}
	for _, note := range g.Notes {
		paragraph(out, note)
	}
	return nil
}

// fit gives the columns that name the rows, and the others in as many parts as the width demands.
func fit(g Grid) (keys []column, parts [][]column) {
	var blocks [][]column
	for _, s := range g.spans() {
		block := layOut(g, s, Width-widthOf(keys))
		switch {
		case s.to <= g.Keys:
			keys = append(keys, block...)
		case widthOf(keys)+widthOf(block) <= Width:
			blocks = append(blocks, block)
		default:
			blocks = slices.AppendSeq(blocks, slices.Chunk(block, 1))
		}
	}
	return keys, divide(blocks, Width-widthOf(keys))
}

// layOut prepares the columns under one heading, given the room that the keys so far have left.
func layOut(g Grid, s span, room int) []column {
	limit := min(widestText, room-gap)
	if s.to <= g.Keys { // a third of the line is for the figures, and later keys need their share
		limit = min(limit, room-gap-Width/3-(g.Keys-s.to)*Width/10)
	}
	limit = max(limit, gap)
	var block []column
	for at := s.from; at < s.to; at++ {
		c := column{group: narrow.Truncate(Visible(s.name), limit, "…")}
		cells := []Cell{Text(g.Header[at])}
		for row := range g.Rows {
			cells = append(cells, g.cell(row, at))
		}
		lines := make([][]string, len(cells))
		for i, cell := range cells {
			lines[i] = wrap(Visible(cell.text), limit)
			for _, line := range lines[i] {
				c.width = max(c.width, narrow.StringWidth(line))
			}
		}
		if at == s.to-1 {
			c.width = max(c.width, narrow.StringWidth(c.group)-widthOf(block))
		}
		pad := narrow.FillRight
		if g.flushRight(at) {
			pad = narrow.FillLeft
		}
		for i, cell := range cells {
			for j, line := range lines[i] {
				lines[i][j] = pad(line, c.width) + map[bool]string{true: "*", false: " "}[cell.Best]
			}
			c.cells = append(c.cells, strings.Join(lines[i], "\n"))
		}
		block = append(block, c)
	}
	return block
}

func widthOf(columns []column) int {
	width := 0
	for _, c := range columns {
		width += c.width + gap
	}
	return width
}

// divide shares out blocks of columns over as few tables as the room allows, and evenly, so that
// no table is left with a single stray column.
func divide(blocks [][]column, room int) [][]column {
	fill := func(room int) [][]column {
		parts := [][]column{nil}
		for _, block := range blocks {
			if last := parts[len(parts)-1]; last != nil && widthOf(last)+widthOf(block) > room {
				parts = append(parts, nil)
			}
			parts[len(parts)-1] = append(parts[len(parts)-1], block...)
		}
		return parts
	}
	fewest := len(fill(room))
	for room > 0 && len(fill(room-1)) == fewest {
		room--
	}
	return fill(room)
}

func draw(out *bytes.Buffer, columns []column) error {
	rows := make([][]string, len(columns[0].cells))
	groups := ""
	for i := 0; i < len(columns); i++ {
		for row, cell := range columns[i].cells {
			rows[row] = append(rows[row], cell)
		}
		if i+1 == len(columns) || columns[i+1].group != columns[i].group {
			groups += groupHeading(columns[i].group, widthOf(columns[:i+1])-narrow.StringWidth(groups)-gap) + "  "
		}
	}
	var drawn bytes.Buffer
	if strings.TrimSpace(groups) != "" {
		drawn.WriteString(groups + "\n")
	}
	table := tablewriter.NewTable(&drawn,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone,
			Symbols: tw.NewSymbolCustom("rule").WithRow("─").WithColumn(" ").WithCenter("─"),
		})),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
		tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	table.Header(rows[0])
	if err := table.Bulk(rows[1:]); err != nil {
		return err
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(drawn.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return nil
}

// groupHeading centres a name on a rule as wide as its columns.
func groupHeading(name string, width int) string {
	spare := width - narrow.StringWidth(name) - 2
	if name == "" || spare < 2 {
		return narrow.FillLeft(narrow.Truncate(name, width, "…"), width)
	}
	return strings.Repeat("─", spare/2) + " " + name + " " + strings.Repeat("─", spare-spare/2)
}

func paragraph(out *bytes.Buffer, text string) {
	if text != "" {
		out.WriteString(strings.Join(wrap(Visible(text), Width), "\n") + "\n")
	}
}

// wrap breaks text into lines, at a space where there is one.
func wrap(text string, width int) []string {
	var lines []string
	for narrow.StringWidth(text) > width {
		line := narrow.Truncate(text, width, "")
		if line == "" {
			break
		}
		if space := strings.LastIndexByte(text[:len(line)+1], ' '); space > 0 {
			line = text[:space]
		}
		lines, text = append(lines, line), strings.TrimLeft(text[len(line):], " ")
	}
	return append(lines, text)
}
