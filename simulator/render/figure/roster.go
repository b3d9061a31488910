package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// mostRows is the most runs that a figure lists.
const mostRows = 100

// A roster is a figure with a line for each row of a table. Its box is the room beside the ranks and names.
type roster struct {
	*Figure
	box
	pen   pen
	lines int
}

// list writes a table's ranks and names below the room for headings. It sets many runs closer, so that
// those of a whole shared task fit on a page.
func (f *Figure) list(t render.Table, headroom float64, striped bool) roster {
	r, pitch := roster{Figure: f, pen: body, lines: min(t.Len(), mostRows)}, 15.0
	switch {
	case r.lines > 36:
		r.pen.size, pitch = 6.5, 8.6
	case r.lines > 16:
		r.pen.size, pitch = 7, 11.5
	}
	if r.lines < t.Len() {
		f.Caption += fmt.Sprintf(" Only the first %d of %d are shown.", r.lines, t.Len())
	}
	r.y, r.height = headroom, pitch*float64(r.lines)
	indent, cells := r.pen.width(strconv.Itoa(r.lines))+5, t.Column("name").Cells[:r.lines]
	var names []string
	for _, name := range cells {
		names = append(names, name.Text)
	}
	for i, name := range cells {
		if striped && i%2 == 0 {
			f.draw(style{colour: 0xf6f7f9}, box{-margin, r.middle(i) - pitch/2, f.Width + 2*margin, pitch}.outline())
		}
		if rank := t.Column("rank").Cells[i]; rank.Value > 0 {
			f.write(r.pen.in(muted).flushRight(), indent-5, r.middle(i), rank.Text)
		}
		label := r.pen.label(name, 160, names...)
		f.write(r.pen, indent, r.middle(i), label)
		r.x = max(r.x, indent+r.pen.width(label)+8)
	}
	r.width, f.Height = f.Width-r.x, r.bottom()
	return r
}

// standings are the board's Rows and, among them, some published results.
func (s Scene) standings(published []leaderboard.Published) render.Table {
	b := *s.Board
	b.Published, b.Failures = published, nil
	return b.Standings(render.Page)
}

// middle is the height of a line.
func (r roster) middle(line int) float64 { return r.cell(line, r.lines, 0, 1).centre().y }

func columnWidth(c render.Column) float64 { return max(small.width(c.Heading), 28) }

// figures writes a column flush right, and returns its width with a gap.
func (r roster) figures(right float64, c render.Column) float64 {
	r.write(small.flushRight(), right, r.y-6, c.Heading)
	for i, cell := range c.Cells[:r.lines] {
		r.write(r.pen.flushRight(), right, r.middle(i), cell.Text)
	}
	return columnWidth(c) + 10
}

// ranking is a forest plot of the measure that ranks.
func (s Scene) ranking() *Figure {
	t := s.standings(s.Published)
	f := &Figure{Name: "ranking", Title: "Ranking", Caption: s.By.Title + " of each run.", Width: fullWidth}
	if s.Draws > 0 {
		f.Caption = s.By.Title + " of each run, with its 95% bootstrap interval."
	}
	r := f.list(t, 12, true)
	if ranges := t.Column("rank_range"); ranges != nil {
		f.Caption += " The rank range holds the ranks that the paired tests cannot rule out."
		ranges.Heading = "Rank range"
		r.width -= r.figures(r.right(), *ranges)
	}
	r.width -= r.figures(r.right(), t.Lead())
	low, high := t.Lead().Extent()
	scale, pitch := valueAxis(6, low, high), r.height/float64(r.lines)
	x := func(value float64) float64 { return r.x + r.width*scale.share(value) }
	for _, value := range scale.ticks {
		f.draw(stroke(0xdde1e7, 0.4), []point{{x(value), r.y}, {x(value), r.bottom()}})
	}
	f.ruler(r.box, scale)
	f.write(body.centred(), r.centre().x, r.bottom()+19, s.By.Title)
	f.Height += 25
	for i, cell := range t.Lead().Cells[:r.lines] {
		y, inside, rim := r.middle(i), blue, white
		if ends := cell.Interval; ends != nil {
			f.draw(stroke(shade(0.45), pitch/6), []point{{x(ends[0].Value), y}, {x(ends[1].Value), y}})
		}
		if slices.Contains(t.Column("name").Cells[i].Marks, "published") {
			inside, rim = white, orange
		}
		if !math.IsNaN(cell.Value) {
			f.dot(point{x(cell.Value), y}, 1.3+pitch/9, inside, rim)
		}
	}
	if len(s.Published) > 0 {
		f.dotKey("run", blue, white)
		f.dotKey("published value, not tested", white, orange)
	}
	return f
}

// cost sets what each run used beside what it reached.
func (s Scene) cost() *Figure {
	t := s.Costs()
	if t.Len() == 0 {
		return nil
	}
	f := &Figure{
		Name: "cost", Title: "Cost", Width: fullWidth,
		Caption: "The time and the peak memory that each run's plugin used when its model and its scores were made; " +
			"runs that share them show the same cost. For a team that played over HTTP, the replay time is its elapsed time. " +
			strings.Join(t.Notes, " "),
	}
	r, reached, resources := f.list(t, 12, true), t.Columns[t.Keys], t.Columns[t.Keys+1:]
	left := r.x + r.figures(r.x+columnWidth(reached), reached)
	width := (f.Width - left) / float64(len(resources))
	for i, used := range resources {
		r.bars(left+width*float64(i), width-4, used)
	}
	return f
}

// bars draws a column's values from zero, each with its text.
func (r roster) bars(left, width float64, used render.Column) {
	r.write(small, left, r.y-6, used.Heading)
	_, most := used.Extent()
	widest, thickness := r.pen.width("00.0 min"), r.height/float64(r.lines)/2
	for _, cell := range used.Cells[:r.lines] {
		widest = max(widest, r.pen.width(cell.String()))
	}
	for i, cell := range used.Cells[:r.lines] {
		y, end := r.middle(i), left
		if cell.Value > 0 {
			end += max(0.4, (width-widest-3)*cell.Value/most)
			r.draw(stroke(shade(0.55), thickness), []point{{left, y}, {end, y}})
		}
		r.write(r.pen.in(muted), end+3, y, cell.String())
	}
}
