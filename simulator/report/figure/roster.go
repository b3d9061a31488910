package figure

import (
	"fmt"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// mostRows is the most runs that a figure lists.
const mostRows = 100

// A roster is the column of ranks and names at the left of a figure with a line for each row of a table.
type roster struct {
	table  render.Table
	labels []string
	pen    pen
	// pitch is the height of a line, and width that of the column with the gap after it.
	pitch, width, indent vg.Length
	// note ends the caption if some runs are left out.
	note string
}

// newRoster sets many runs closer, so that those of a whole shared task fit on a page.
func newRoster(t render.Table) roster {
	r, shown := roster{table: t, pen: body, pitch: 15}, min(t.Len(), mostRows)
	switch {
	case shown > 36:
		r.pen.size, r.pitch = 6.5, 8.6
	case shown > 16:
		r.pen.size, r.pitch = 7, 11.5
	}
	if shown < t.Len() {
		r.note = fmt.Sprintf(" Only the first %d of %d are shown.", shown, t.Len())
	}
	r.indent = r.pen.width(strconv.Itoa(shown)) + 5
	for i, name := range t.Column("name").Cells[:shown] {
		r.labels = append(r.labels, r.pen.label(name, 150))
		r.width = max(r.width, r.indent+r.pen.width(r.labels[i])+8)
	}
	return r
}

// roster lists the board's Rows and, among them, some published results.
func (s Scene) roster(published []leaderboard.Published) roster {
	b := *s.Board
	b.Published, b.Failures = published, nil
	return newRoster(b.Standings(render.Page))
}

// cells are those of a column that have a line.
func (r roster) cells(c render.Column) []render.Cell { return c.Cells[:len(r.labels)] }

func (r roster) height() vg.Length { return r.pitch * vg.Length(len(r.labels)) }

// middle is the height of a line, the first of which is at the top of the canvas.
func (r roster) middle(c draw.Canvas, i int) vg.Length { return c.Max.Y - r.pitch*(vg.Length(i)+0.5) }

// draw writes the column below a heading's room and returns the area beside it.
func (r roster) draw(c draw.Canvas, headroom vg.Length, striped bool) draw.Canvas {
	c.Max.Y -= headroom
	c.Min.Y = c.Max.Y - r.height()
	for i, rank := range r.cells(*r.table.Column("rank")) {
		y := r.middle(c, i)
		if striped && i%2 == 0 {
			fill(c, rgb(0xf6f7f9), box(c.Min.X-2, y-r.pitch/2, c.Size().X+4, r.pitch).Path())
		}
		if rank.Value > 0 {
			r.pen.in(muted).flushRight().write(c, c.Min.X+r.indent-5, y, rank.Text)
		}
		r.pen.write(c, c.Min.X+r.indent, y, r.labels[i])
	}
	return draw.Crop(c, r.width, 0, 0, 0)
}

// figures writes a column flush right, and returns its width with a gap.
func (r roster) figures(c draw.Canvas, right vg.Length, column render.Column) vg.Length {
	small.flushRight().write(c, right, c.Max.Y+6, column.Heading)
	for i, cell := range r.cells(column) {
		r.pen.flushRight().write(c, right, r.middle(c, i), cell.Text)
	}
	return max(small.width(column.Heading), 28) + 10
}

// matrix makes a figure with a row and a column for each run. The columns have a title and numbers.
func (r roster) matrix(f *Figure, title string, number func(column int) int, paint func(c draw.Canvas, cell func(i, j int) vg.Rectangle)) *Figure {
	const headroom, narrowest = 23, 300
	n := vg.Length(len(r.labels))
	wide := min(44, (textWidth-4-r.width)/n)
	f.Width, f.Height = max(narrowest, 4+r.width+n*wide), 4+headroom+r.height()
	f.Caption += r.note
	f.draw = func(c draw.Canvas) {
		c = r.draw(c, headroom, false)
		body.write(c, c.Min.X, c.Max.Y+18, title)
		for j := range r.labels {
			if wide >= 10 || j == 0 || j%5 == 4 {
				small.centred().write(c, c.Min.X+wide*(vg.Length(j)+0.5), c.Max.Y+6, strconv.Itoa(number(j)))
			}
		}
		paint(c, func(i, j int) vg.Rectangle {
			return box(c.Min.X+wide*vg.Length(j), r.middle(c, i)-r.pitch/2, wide, r.pitch)
		})
	}
	return f
}
