package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
)

// Scale spans the values of the measure that ranks, with their intervals.
func (s Scene) Scale() plot.Axis {
	var values []float64
	for _, r := range s.Rows {
		values = append(values, r.Values[s.By.Name])
		if interval, has := r.Intervals[s.By.Name]; has {
			values = append(values, interval[:]...)
		}
	}
	return valueAxis("", 6, values)
}

// ranking is a forest plot of the measure that ranks.
func (s Scene) ranking() *Figure {
	list := newRoster(s.rowsThat(func(r leaderboard.Row) bool { return !r.Failed() }))
	f := &Figure{Name: "ranking", Title: "Ranking", Caption: s.By.Title + " of each run", Width: textWidth, Height: list.height() + 42}
	columns := []textColumn{{render.Heading(s.By), func(r leaderboard.Row) string { return render.Value(s.By, r.Values[s.By.Name]).String() }}}
	if s.Draws > 0 {
		f.Caption += ", with its 95% bootstrap interval"
	}
	if s.Pairs != nil {
		f.Caption += ". The rank range holds the ranks that the paired tests cannot rule out"
		columns = append(columns, textColumn{"Rank range", func(r leaderboard.Row) string { return render.Range(r.RankRange).String() }})
	}
	f.Caption += "." + list.note
	f.draw = func(c draw.Canvas) {
		c = list.draw(c, 12, true)
		for _, column := range slices.Backward(columns) {
			small.flushRight().write(c, c.Max.X, c.Max.Y+6, column.heading)
			for i, r := range list.rows {
				list.pen.flushRight().write(c, c.Max.X, list.middle(c, i), column.text(r))
			}
			c.Max.X -= max(small.width(column.heading), 28) + 10
		}
		s.forest(c, list)
	}
	if slices.ContainsFunc(list.rows, func(r leaderboard.Row) bool { return r.Published != "" }) {
		return legend{dotKey("run", blue, white), dotKey("published value, not tested", white, orange)}.below(f)
	}
	return f
}

type textColumn struct {
	heading string
	text    func(leaderboard.Row) string
}

func (s Scene) forest(c draw.Canvas, list roster) {
	scale := s.Scale()
	x := func(value float64) vg.Length { return c.X(scale.Norm(value)) }
	for _, t := range scale.Tick.Marker.Ticks(scale.Min, scale.Max) {
		c.StrokeLine2(stroke(rgb(0xdde1e7), 0.4), x(t.Value), c.Min.Y, x(t.Value), c.Max.Y)
		small.centred().write(c, x(t.Value), c.Min.Y-7, t.Label)
	}
	c.StrokeLine2(scale.LineStyle, c.Min.X, c.Min.Y, c.Max.X, c.Min.Y)
	body.centred().write(c, c.Center().X, c.Min.Y-19, s.By.Title)
	for i, r := range list.rows {
		y, value := list.middle(c, i), r.Values[s.By.Name]
		if interval, has := r.Intervals[s.By.Name]; has {
			c.StrokeLine2(stroke(shade(0.45), list.pitch/6), x(interval[0]), y, x(interval[1]), y)
		}
		inside, rim := blue, white
		if r.Published != "" {
			inside, rim = white, orange
		}
		if !math.IsNaN(value) {
			dot(c, vg.Point{X: x(value), Y: y}, 1.3+list.pitch/9, inside, rim)
		}
	}
}
