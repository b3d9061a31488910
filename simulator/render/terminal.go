package render

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	// Terminal is plain text. A table that would be too wide goes on below.
	Terminal Format = "table"
	// Width is the most columns of a terminal that a line takes.
	Width = 100
	// widestText is where a cell's text goes on in a second line.
	widestText = 60
	// Every cell ends in a slot for the star of the best; with the space after it, that is the gap.
	gap = 2
)

// narrow counts arrows and dashes as one column in any locale.
var narrow = &runewidth.Condition{StrictEmojiNeutral: true}

// A strip is a column that is ready for the terminal: its cells are broken into lines and padded to its width.
type strip struct {
	group string
	width int
	// cells starts with the heading, and has the lines of each.
	cells [][]string
}

func terminal(out *bytes.Buffer, t Table) {
	if t.Title != "" {
		paragraph(out, t.Title)
		out.WriteByte('\n')
	}
	keys, parts := fit(t)
	if len(parts) > 1 {
		t.Columns = slices.Clone(t.Columns)
		for i, c := range t.Columns {
			t.Columns[i].Heading = cmp.Or(c.Short, c.Heading)
		}
		if shortKeys, fewer := fit(t); len(fewer) < len(parts) {
			keys, parts = shortKeys, fewer
		}
	}
	for i, part := range parts {
		if i > 0 {
			out.WriteByte('\n')
		}
		draw(out, slices.Concat(keys, part))
	}
	for i, note := range t.notes("↑ higher is better   ↓ lower is better   * best of each %s") {
		if i == 0 {
			out.WriteByte('\n')
		}
		paragraph(out, note)
	}
}

// fit gives the columns that name the rows, and the others in as many parts as the width demands.
func fit(t Table) (keys []strip, parts [][]strip) {
	var blocks [][]strip
	laterKeys := t.Keys
	for _, span := range t.spans() {
		limit := Width - widthOf(keys) - gap
		laterKeys -= len(span)
		if laterKeys >= 0 { // a third of the line is for the figures, and later keys need their share
			limit -= Width/3 + laterKeys*Width/10
		}
		switch block := layOut(span, max(gap, min(widestText, limit))); {
		case laterKeys >= 0:
			keys = append(keys, block...)
		case widthOf(keys)+widthOf(block) <= Width:
			blocks = append(blocks, block)
		default:
			blocks = slices.AppendSeq(blocks, slices.Chunk(block, 1))
		}
	}
	return keys, divide(blocks, Width-widthOf(keys))
}

// layOut prepares the columns under one heading, none wider than a limit.
func layOut(span []Column, limit int) (block []strip) {
	for at, c := range span {
		s := strip{group: narrow.Truncate(Visible(c.Group), limit, "…")}
		cells := append([]Cell{Text(c.Heading)}, c.Cells...)
		for i, cell := range cells {
			s.cells = append(s.cells, wrap(Visible(cell.String()), limit))
			for _, line := range s.cells[i] {
				s.width = max(s.width, narrow.StringWidth(line))
			}
		}
		if at == len(span)-1 {
			s.width = max(s.width, narrow.StringWidth(s.group)-widthOf(block))
		}
		pad := narrow.FillRight
		if c.Numeric() {
			pad = narrow.FillLeft
		}
		for i, cell := range cells {
			for j, line := range s.cells[i] {
				s.cells[i][j] = pad(line, s.width) + either(cell.Best, "* ", "  ")
			}
		}
		block = append(block, s)
	}
	return block
}

func widthOf(columns []strip) int {
	width := 0
	for _, c := range columns {
		width += c.width + gap
	}
	return width
}

// divide shares out blocks of columns over as few tables as the room allows, and evenly, so that
// no table is left with a single stray column.
func divide(blocks [][]strip, room int) [][]strip {
	fill := func(room int) [][]strip {
		parts := [][]strip{nil}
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

func draw(out *bytes.Buffer, columns []strip) {
	write := func(line string) { out.WriteString(strings.TrimRight(line, " ") + "\n") }
	groups := ""
	for i, c := range columns {
		if i+1 == len(columns) || columns[i+1].group != c.group {
			groups += groupHeading(c.group, widthOf(columns[:i+1])-narrow.StringWidth(groups)-gap) + "  "
		}
	}
	if strings.TrimSpace(groups) != "" {
		write(groups)
	}
	for row := range columns[0].cells {
		for n, height := 0, 1; n < height; n++ {
			line := ""
			for _, c := range columns {
				height = max(height, len(c.cells[row]))
				if n < len(c.cells[row]) {
					line += c.cells[row][n]
				} else {
					line += strings.Repeat(" ", c.width+gap)
				}
			}
			write(line)
		}
		if row == 0 {
			write(strings.Repeat("─", widthOf(columns)-1))
		}
	}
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
	out.WriteString(strings.Join(wrap(Visible(text), Width), "\n") + "\n")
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
