package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A panel is a pair of axes and what is drawn between them.
type panel struct {
	// title may be a user's text; remark follows it in a lighter pen.
	title, remark string
	x, y          plot.Axis
	paint         func(surface)
}

// A surface is a panel's area for data.
type surface struct {
	draw.Canvas
	x, y plot.Axis
}

func (s surface) at(x, y float64) vg.Point {
	return vg.Point{X: s.X(s.x.Norm(x)), Y: s.Y(s.y.Norm(y))}
}

// Plot draws the grid, the title and the data, as a [plot.Plotter].
func (p panel) Plot(c draw.Canvas, _ *plot.Plot) {
	s := surface{c, p.x, p.y}
	for _, t := range p.y.Tick.Marker.Ticks(p.y.Min, p.y.Max) {
		if y := s.at(p.x.Min, t.Value).Y; y > c.Min.Y {
			c.StrokeLine2(stroke(pale, 0.6), c.Min.X, y, c.Max.X, y)
		}
	}
	title := heading.fit(p.title, c.Size().X-small.width(p.remark)-4)
	heading.write(c, c.Min.X, c.Max.Y+8, title)
	small.write(c, c.Min.X+heading.width(title)+4, c.Max.Y+7.65, p.remark)
	p.paint(s)
}

// tile lays panels out in rows of some length, each of a height, with their axes in line.
func tile(f *Figure, panels []panel, columns int, height vg.Length) *Figure {
	tiles := draw.Tiles{Cols: columns, Rows: (len(panels) + columns - 1) / columns, PadX: 12, PadY: 20, PadTop: 13}
	f.Height = vg.Length(tiles.Rows) * height
	f.draw = func(c draw.Canvas) {
		plots := make([]*plot.Plot, tiles.Rows*tiles.Cols)
		for i, p := range panels {
			plots[i] = plot.New()
			plots[i].BackgroundColor, plots[i].X, plots[i].Y = nil, p.x, p.y
			plots[i].X.Tick.Label.XAlign, plots[i].X.Tick.Label.YAlign = draw.XCenter, draw.YTop-0.2
			plots[i].Y.Tick.Label.XAlign, plots[i].Y.Tick.Label.YAlign = draw.XRight, draw.YCenter
			plots[i].Add(p)
		}
		places := slices.Concat(plot.Align(slices.Collect(slices.Chunk(plots, columns)), tiles, c)...)
		for i := range panels {
			plots[i].Draw(places[i])
		}
	}
	return f
}

// curve joins points whose x does not fall. It breaks where y is off the scale and, of the points
// that no printer could tell apart in x, keeps the lowest and the highest.
func (s surface) curve(style draw.LineStyle, xs, ys []float64) {
	const grain = 0.4
	var path vg.Path
	var run []vg.Point
	finish := func() {
		if len(run) == 1 { // a line of one point would not show
			dot(s.Canvas, run[0], style.Width/2, style.Color, style.Color)
		}
		for i, p := range run {
			switch {
			case i == 0:
				path.Move(p)
			case i+1 == len(run) || run[i-1].Y != p.Y || run[i+1].Y != p.Y:
				path.Line(p)
			}
		}
		run = nil
	}
	for i := 0; i < len(xs); {
		if !(math.Abs(ys[i]) <= largest) {
			finish()
			i++
			continue
		}
		low, high, edge := i, i, s.at(xs[i], ys[i]).X+grain
		for ; i < len(xs) && math.Abs(ys[i]) <= largest && s.at(xs[i], ys[i]).X < edge; i++ {
			if ys[i] < ys[low] {
				low = i
			} else if ys[i] > ys[high] {
				high = i
			}
		}
		for _, k := range slices.Compact([]int{min(low, high), max(low, high)}) {
			run = append(run, s.at(xs[k], ys[k]))
		}
	}
	finish()
	if len(path) > 0 {
		outline(s.Canvas, style, path)
	}
}

// counting gives the numbers from 1 to n.
func counting(n int) []float64 {
	list := make([]float64, n)
	for i := range list {
		list[i] = float64(i + 1)
	}
	return list
}
