package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// ranking is a forest plot of the measure that ranks.
func (s Scene) ranking() *Figure {
	list := s.roster(s.Published)
	f := &Figure{Name: "ranking", Title: "Ranking", Caption: s.By.Title + " of each run", Width: textWidth, Height: list.height() + 42}
	if s.Draws > 0 {
		f.Caption += ", with its 95% bootstrap interval"
	}
	ranges := list.table.Column("rank_range")
	if ranges != nil {
		ranges.Heading = "Rank range"
		f.Caption += ". The rank range holds the ranks that the paired tests cannot rule out"
	}
	f.Caption += "." + list.note
	f.draw = func(c draw.Canvas) {
		if c = list.draw(c, 12, true); ranges != nil {
			c.Max.X -= list.figures(c, c.Max.X, *ranges)
		}
		c.Max.X -= list.figures(c, c.Max.X, list.table.Lead())
		s.forest(c, list)
	}
	if len(s.Published) > 0 {
		return legend{dotKey("run", blue, white), dotKey("published value, not tested", white, orange)}.below(f)
	}
	return f
}

func (s Scene) forest(c draw.Canvas, list roster) {
	low, high := list.table.Lead().Extent()
	scale := valueAxis("", 6, []float64{low, high})
	x := func(value float64) vg.Length { return c.X(scale.Norm(value)) }
	for _, t := range scale.Tick.Marker.Ticks(scale.Min, scale.Max) {
		c.StrokeLine2(stroke(rgb(0xdde1e7), 0.4), x(t.Value), c.Min.Y, x(t.Value), c.Max.Y)
		small.centred().write(c, x(t.Value), c.Min.Y-7, t.Label)
	}
	c.StrokeLine2(scale.LineStyle, c.Min.X, c.Min.Y, c.Max.X, c.Min.Y)
	body.centred().write(c, c.Center().X, c.Min.Y-19, s.By.Title)
	for i, cell := range list.cells(list.table.Lead()) {
		y, inside, rim := list.middle(c, i), blue, white
		if ends := cell.Interval; ends != nil {
			c.StrokeLine2(stroke(shade(0.45), list.pitch/6), x(ends[0].Value), y, x(ends[1].Value), y)
		}
		if slices.Contains(list.table.Column("name").Cells[i].Marks, "published") {
			inside, rim = white, orange
		}
		if !math.IsNaN(cell.Value) {
			dot(c, vg.Point{X: x(cell.Value), Y: y}, 1.3+list.pitch/9, inside, rim)
		}
	}
}
