package figure

import "fmt"

// A point is measured from the top left corner.
type point struct{ x, y float64 }

func (p point) around(width, height float64) box {
	return box{p.x - width/2, p.y - height/2, width, height}
}

type box struct{ x, y, width, height float64 }

func (b box) right() float64  { return b.x + b.width }
func (b box) bottom() float64 { return b.y + b.height }
func (b box) centre() point   { return point{b.x + b.width/2, b.y + b.height/2} }

func (b box) outline() []point {
	return []point{{b.x, b.y}, {b.right(), b.y}, {b.right(), b.bottom()}, {b.x, b.bottom()}, {b.x, b.y}}
}

// cell is one of the equal parts into which rows and columns divide a box.
func (b box) cell(row, rows, column, columns int) box {
	width, height := b.width/float64(columns), b.height/float64(rows)
	return box{b.x + width*float64(column), b.y + height*float64(row), width, height}
}

// A colour is 0xRRGGBB.
type colour int

const (
	ink, muted, faint, pale, white colour = 0x1b2430, 0x5c6675, 0xc3c9d2, 0xe8ebf0, 0xffffff
	blue, orange                   colour = 0x17609e, 0xd55e00
)

func (c colour) rgb() (r, g, b int) { return int(c >> 16), int(c >> 8 & 0xff), int(c & 0xff) }
func (c colour) String() string     { return fmt.Sprintf("#%06x", int(c)) }

// A style strokes lines or, without a width, fills them.
type style struct {
	colour colour
	width  float64
	dashes []float64
}

func stroke(c colour, width float64, dashes ...float64) style { return style{c, width, dashes} }

// The marks that all figures are made of.
type (
	shape struct {
		style
		lines [][]point
	}
	// A dot has a rim, which keeps it apart from whatever lies below.
	dot struct {
		at          point
		radius      float64
		inside, rim colour
	}
	// A text starts at a point of its baseline. Its pen says which way it runs from there.
	text struct {
		pen
		at    point
		words string
	}
)

const rimWidth = 0.7

func (f *Figure) draw(s style, lines ...[]point) {
	if len(lines) > 0 {
		f.marks = append(f.marks, shape{s, lines})
	}
}

func (f *Figure) dot(at point, radius float64, inside, rim colour) {
	f.marks = append(f.marks, dot{at, radius, inside, rim})
}

// write puts words with the middle of their digits on a point.
func (f *Figure) write(p pen, x, y float64, words string) {
	back, down := p.align*p.width(words), 0.35*p.size
	at := point{x - back, y + down}
	if p.upright {
		at = point{x + down, y + back}
	}
	if words != "" {
		f.marks = append(f.marks, text{p, at, words})
	}
}

// key adds words to the legend along the bottom, and gives the place for a sample of some width.
func (f *Figure) key(words string, width float64) point {
	const line = 12
	size := width + 4 + body.width(words)
	if f.keysEnd == 0 {
		f.Height += 1.5 * line
	} else if f.keysEnd+size > f.Width {
		f.keysEnd, f.Height = 0, f.Height+line
	}
	x, y := f.keysEnd, f.Height-line/2
	f.write(body, x+width+4, y, words)
	f.keysEnd += size + line
	return point{x + width/2, y}
}

func (f *Figure) lineKey(words string, s style) {
	at := f.key(words, 18)
	f.draw(s, []point{{at.x - 9, at.y}, {at.x + 9, at.y}})
}

func (f *Figure) cellKey(words string, s style) { f.draw(s, f.key(words, 8).around(8, 8).outline()) }

func (f *Figure) dotKey(words string, inside, rim colour) { f.dot(f.key(words, 6), 2.5, inside, rim) }
