package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/leaderboard"
)

// A legend is a few lines of keys along the bottom of a figure.
type legend []key

// A key is a sample, drawn about a point, and what it stands for.
type key struct {
	text   string
	width  vg.Length
	sample func(c draw.Canvas, at vg.Point)
}

func lineKey(text string, style draw.LineStyle) key {
	return key{text, 18, func(c draw.Canvas, at vg.Point) { c.StrokeLine2(style, at.X-9, at.Y, at.X+9, at.Y) }}
}

func cellKey(text string, colour color.Color) key {
	return key{text, 8, func(c draw.Canvas, at vg.Point) { fill(c, colour, box(at.X-4, at.Y-4, 8, 8).Path()) }}
}

func dotKey(text string, inside, rim color.Color) key {
	return key{text, 6, func(c draw.Canvas, at vg.Point) { dot(c, at, 2.5, inside, rim) }}
}

// runKeys names the featured ones among some runs, and the rest together.
func (s Scene) runKeys(runs []leaderboard.Row) legend {
	var keys, others legend
	for _, r := range runs {
		if s.featured(r.Name) >= 0 {
			keys = append(keys, lineKey(body.label(r.Label(), 190), s.line(r)))
		} else {
			others = legend{lineKey("other runs", s.line(r))}
		}
	}
	return append(keys, others...)
}

const legendLine vg.Length = 12

// places gives each key's offset from the top left corner, and the height of them all with a gap above.
func (l legend) places(width vg.Length) (places []vg.Point, height vg.Length) {
	at := vg.Point{Y: legendLine}
	for _, k := range l {
		size := k.width + 4 + body.width(k.text)
		if at.X > 0 && at.X+size > width-4 {
			at = vg.Point{Y: at.Y + legendLine}
		}
		places, height = append(places, at), at.Y+legendLine/2
		at.X += size + 12
	}
	return places, height
}

// below adds the legend to the bottom of a figure.
func (l legend) below(f *Figure) *Figure {
	places, height := l.places(f.Width)
	above := f.draw
	f.Height += height
	f.draw = func(c draw.Canvas) {
		above(draw.Crop(c, 0, 0, height, 0))
		for i, k := range l {
			x, y := c.Min.X+places[i].X, c.Min.Y+height-places[i].Y
			k.sample(c, vg.Point{X: x + k.width/2, Y: y})
			body.write(c, x+k.width+4, y, k.text)
		}
	}
	return f
}
