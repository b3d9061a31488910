package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/leaderboard"
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

var (
	ink, muted, faint, pale, white = rgb(0x1b2430), rgb(0x5c6675), rgb(0xc3c9d2), rgb(0xeef0f4), rgb(0xffffff)
	blue, orange                   = rgb(0x17609e), rgb(0xd55e00)
)

// MostFeatured is the number of runs that can be told apart in one figure.
const MostFeatured = len(lineColours)

// lineColours follow Okabe and Ito, so that colour-blind readers can tell them apart.
var lineColours = [...]uint32{0x17609e, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x6b4c9a, 0x1b2430}

func (s Scene) featured(name string) int {
	return slices.IndexFunc(s.Featured, func(f leaderboard.Row) bool { return f.Name == name })
}

// Colour is a featured run's colour in CSS, or empty for another.
func (s Scene) Colour(name string) string {
	if i := s.featured(name); i >= 0 {
		return fmt.Sprintf("#%06x", lineColours[i])
	}
	return ""
}

// line is how a run is drawn among others. Dashes keep featured runs apart in grey print, and where
// they coincide.
func (s Scene) line(r leaderboard.Row) draw.LineStyle {
	i := s.featured(r.Name)
	if i < 0 {
		return stroke(faint, 0.5)
	}
	dashes := [][]vg.Length{nil, {5, 1.5}, {1.4, 1.2}, {5, 1.4, 1.4, 1.4}}
	return stroke(rgb(lineColours[i]), 1.3, dashes[i%len(dashes)]...)
}

func stroke(colour color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: colour, Width: width, Dashes: dashes}
}

// shade is the colour of a share in a heat map. There are few, so that cells can share a path.
func shade(share float64) color.RGBA {
	const steps = 32
	t := math.Ceil(min(share, 1)*steps) / steps
	from, to := rgb(0xf4f7fb), rgb(0x6ba6d6)
	if t *= 2; t > 1 {
		from, to, t = to, rgb(0x0b3d6e), t-1
	}
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + t*(float64(b)-float64(a))) }
	return color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}

// legibleOn is the colour for text on a background.
func legibleOn(background color.Color) color.Color {
	if color.GrayModel.Convert(background).(color.Gray).Y < 135 {
		return white
	}
	return ink
}

func box(x, y, width, height vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x, Y: y}, Max: vg.Point{X: x + width, Y: y + height}}
}

func fill(c draw.Canvas, colour color.Color, path vg.Path) {
	c.SetColor(colour)
	c.Fill(path)
}

func outline(c draw.Canvas, style draw.LineStyle, path vg.Path) {
	c.SetLineStyle(style)
	c.Stroke(path)
}

// dot is a disc with a rim, which keeps it apart from whatever lies below.
func dot(c draw.Canvas, at vg.Point, radius vg.Length, inside, rim color.Color) {
	const bulge = 0.5523 // of a cubic curve that follows a quarter circle
	var path vg.Path
	from := vg.Point{X: radius}
	path.Move(at.Add(from))
	for range 4 {
		to := vg.Point{X: -from.Y, Y: from.X}
		path.CubeTo(at.Add(from).Add(to.Scale(bulge)), at.Add(to).Add(from.Scale(bulge)), at.Add(to))
		from = to
	}
	path.Close()
	fill(c, inside, path)
	outline(c, stroke(rim, 0.7), path)
}

// A mosaic gathers the cells of a heat map into one path for each colour, which keeps files small.
type mosaic struct {
	colours []color.RGBA
	paths   []vg.Path
	texts   []func(draw.Canvas)
}

// add takes a cell, with a text that is shown if it fits.
func (m *mosaic) add(cell vg.Rectangle, colour color.RGBA, text string) {
	i := slices.Index(m.colours, colour)
	if i < 0 {
		i, m.colours, m.paths = len(m.colours), append(m.colours, colour), append(m.paths, nil)
	}
	size := cell.Size()
	gap := min(size.X, size.Y, 12) / 24
	m.paths[i] = append(m.paths[i], box(cell.Min.X+gap, cell.Min.Y+gap, size.X-2*gap, size.Y-2*gap).Path()...)
	if p := small.in(legibleOn(colour)).centred(); text != "" && size.Y >= 10 && p.width(text) < size.X-2 {
		m.texts = append(m.texts, func(c draw.Canvas) { p.write(c, cell.Min.X+size.X/2, cell.Min.Y+size.Y/2, text) })
	}
}

func (m *mosaic) draw(c draw.Canvas) {
	for i, colour := range m.colours {
		fill(c, colour, m.paths[i])
	}
	for _, write := range m.texts {
		write(c)
	}
}
