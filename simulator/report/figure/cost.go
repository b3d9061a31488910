package figure

import (
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/render"
)

// cost sets what each run used beside what it reached.
func (s Scene) cost() *Figure {
	t := s.Costs()
	if t.Len() == 0 {
		return nil
	}
	list, reached, resources := newRoster(t), t.Columns[t.Keys], t.Columns[t.Keys+1:]
	f := &Figure{
		Name: "cost", Title: "Cost", Width: textWidth, Height: list.height() + 16,
		Caption: "The time and the peak memory that each run's plugin used when its model and its scores were made; " +
			"runs that share them show the same cost. For a team that played over HTTP, the replay time is its elapsed time. " +
			strings.Join(t.Notes, " ") + list.note,
	}
	f.draw = func(c draw.Canvas) {
		c = list.draw(c, 12, true)
		c.Min.X += list.figures(c, c.Min.X+max(small.width(reached.Heading), 28), reached)
		for i, used := range resources {
			list.bars(draw.Tiles{Rows: 1, Cols: len(resources), PadX: 6}.At(c, i, 0), used)
		}
	}
	return f
}

// bars draws a column's values from zero, each with its text.
func (r roster) bars(c draw.Canvas, used render.Column) {
	small.write(c, c.Min.X, c.Max.Y+6, used.Heading)
	_, most := used.Extent()
	widest := r.pen.width("00.0 min")
	for _, cell := range r.cells(used) {
		widest = max(widest, r.pen.width(cell.String()))
	}
	var bars vg.Path
	for i, cell := range r.cells(used) {
		y, length := r.middle(c, i), vg.Length(0)
		if cell.Value > 0 {
			length = max(0.4, (c.Size().X-widest-3)*vg.Length(cell.Value/most))
			bars = append(bars, box(c.Min.X, y-r.pitch/4, length, r.pitch/2).Path()...)
		}
		r.pen.in(muted).write(c, c.Min.X+length+3, y, cell.String())
	}
	fill(c, shade(0.55), bars)
}
