package figure

import (
	"slices"

	"earlymark/simulator/render"
)

// A panel is a pair of axes. Once it has its box in a figure, data can be drawn between them.
type panel struct {
	// title may be a user's text; remark follows it in a lighter pen.
	title      render.Cell
	remark     string
	across, up axis
	*Figure
	box
}

func (p panel) at(x, y float64) point {
	return point{p.x + p.width*p.across.share(x), p.bottom() - p.height*p.up.share(y)}
}

var axisLine, gridLine = stroke(muted, 0.5), stroke(pale, 0.5)

// tile places panels in rows of some length, each of a height, and draws their axes in line. The
// names of the axes stand once beside each row and below each column.
func (f *Figure) tile(panels []panel, columns int, height float64, across, up string) {
	const titleRoom, tickRoom, gap = 15, 16, 12
	var titles, labels []string
	for _, p := range panels {
		titles, labels = append(titles, p.title.Text), append(labels, p.up.labels...)
	}
	rows, side := (len(panels)+columns-1)/columns, small.width(labels...)+5
	all := box{0, 0, f.Width, height * float64(rows)}
	if up != "" {
		all.x, all.width = gap, f.Width-gap
	}
	f.Height = all.height + 9
	for i := range panels {
		p, room := &panels[i], all.cell(i/columns, rows, i%columns, columns)
		p.Figure, p.box = f, box{room.x + side, room.y + titleRoom, room.width - side - gap, height - titleRoom - tickRoom}
		title := heading.label(p.title, p.width+gap, titles...)
		f.write(heading, p.x, room.y+6, title)
		if after := heading.width(title) + 4; after+small.width(p.remark) <= p.width+gap {
			f.write(small, p.x+after, room.y+6.35, p.remark)
		} else {
			f.write(small, p.x, room.y+15, p.remark)
			p.y, p.height = p.y+8, p.height-8
		}
		for k, value := range p.up.ticks {
			y := p.at(p.across.low, value).y
			f.draw(gridLine, []point{{p.x, y}, {p.right(), y}})
			f.write(small.flushRight(), p.x-4, y, p.up.labels[k])
		}
		f.ruler(p.box, p.across)
		if i%columns == 0 {
			f.write(body.centred().turned(), 4, p.centre().y, up)
		}
		if i+columns >= len(panels) {
			f.write(body.centred(), p.centre().x, p.bottom()+19, across)
		}
	}
}

// columnsFor is the length of a row of panels, at most so many. Four make a square.
func columnsFor(panels, most int) int {
	if panels == 4 {
		return min(most, 2)
	}
	return min(most, panels)
}

// ruler draws an axis along the bottom of a box.
func (f *Figure) ruler(b box, a axis) {
	lines := [][]point{{{b.x, b.bottom()}, {b.right(), b.bottom()}}}
	for i, value := range a.ticks {
		x := b.x + b.width*a.share(value)
		lines = append(lines, []point{{x, b.bottom()}, {x, b.bottom() + 2.5}})
		f.write(small.centred(), x, b.bottom()+8, a.labels[i])
	}
	f.draw(axisLine, lines...)
}

// curve joins points whose x does not fall. It breaks where y is off the scale.
func (p panel) curve(s style, xs, ys []float64) {
	var lines [][]point
	for i := 0; i < len(xs); i++ {
		var line []point
		for ; i < len(xs) && onScale(ys[i]); i++ {
			line = append(line, p.at(xs[i], ys[i]))
		}
		if line = thin(line); len(line) == 1 { // a line of one point would not show
			p.dot(line[0], s.width/2, s.colour, s.colour)
		} else if len(line) > 1 {
			lines = append(lines, line)
		}
	}
	p.draw(s, lines...)
}

// thin keeps the ends of a level stretch and, of the points that no printer could tell apart in x, the
// lowest and the highest.
func thin(line []point) (kept []point) {
	const grain = 0.4
	for i := 0; i < len(line); {
		low, high := i, i
		for edge := line[i].x + grain; i < len(line) && line[i].x < edge; i++ {
			if line[i].y < line[low].y {
				low = i
			} else if line[i].y > line[high].y {
				high = i
			}
		}
		for _, k := range slices.Compact([]int{min(low, high), max(low, high)}) {
			if n := len(kept); n > 1 && kept[n-2].y == line[k].y && kept[n-1].y == line[k].y {
				kept = kept[:n-1]
			}
			kept = append(kept, line[k])
		}
	}
	return kept
}

// counting gives the numbers from 1 to n.
func counting(n int) []float64 {
	list := make([]float64, n)
	for i := range list {
		list[i] = float64(i + 1)
	}
	return list
}
