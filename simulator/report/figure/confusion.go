package figure

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// mostClasses is the size of the largest confusion matrix that can be read on a page.
const mostClasses = 40

// A heatMap is the layout that the confusion matrices of a figure share.
type heatMap struct {
	gold, answers []string
	// side and top are the room for the names, which stand upright where they are wider than a cell.
	side, top vg.Length
	cell      vg.Point
	upright   bool
}

// confusion draws each featured run's answers against the truth.
func (s Scene) confusion() *Figure {
	if len(s.Truth.Classes) > mostClasses {
		return nil
	}
	m := heatMap{gold: []string{"positive", "negative"}, answers: []string{"alert", "no alert"}}
	if s.Task.ScorePerClass {
		m = heatMap{}
		for _, class := range s.Truth.Classes {
			m.gold = append(m.gold, small.fit(class, 60))
		}
		m.answers = slices.Clone(m.gold)
		if slices.ContainsFunc(s.Featured, func(r leaderboard.Row) bool { return len(r.Classes) > len(m.gold) }) {
			m.answers = append(m.answers, "(other)")
		}
	}
	columns := min(len(s.Featured), 3, max(1, 16/len(m.answers)))
	if len(s.Featured) == 4 {
		columns = min(columns, 2)
	}
	size := m.arrange(min((textWidth-4)/vg.Length(columns), max(200, 60+36*vg.Length(len(m.answers)))))
	rows := (len(s.Featured) + columns - 1) / columns
	f := &Figure{
		Name: "confusion", Title: "Confusion", Width: max(300, 4+size.X*vg.Length(columns)), Height: size.Y * vg.Length(rows),
		Caption: "Rows are the truth and columns are the run's answers. Cells give counts, and are shaded by their share of the row.",
	}
	f.draw = func(c draw.Canvas) {
		for i, r := range s.Featured {
			corner := vg.Point{X: c.Min.X + size.X*vg.Length(i%columns), Y: c.Max.Y - size.Y*vg.Length(i/columns)}
			heading.write(c, corner.X, corner.Y-5, heading.label(r.Label(), size.X-14))
			m.draw(c, corner.Add(vg.Point{X: m.side, Y: -m.top}), s.counts(r, len(m.answers)))
		}
	}
	var keys legend
	for _, share := range []float64{0, 0.25, 0.5, 0.75, 1} {
		keys = append(keys, cellKey(render.Percent(share).String(), shade(share)))
	}
	keys[len(keys)-1].text += " of the true class (row)"
	return keys.below(f)
}

// counts has a row for each class of the truth. Classes that only the run knows share the last column.
func (s Scene) counts(r leaderboard.Row, columns int) [][]int {
	if r.Confusion == nil {
		out := metrics.Tally(s.Truth.Labels, r.Answers)
		return [][]int{{out.Hits(), out.Misses}, {out.FalseAlarms, out.Subjects - out.Positives() - out.FalseAlarms}}
	}
	counts := make([][]int, len(s.Truth.Classes))
	for gold := range counts {
		counts[gold] = make([]int, columns)
		for answer, n := range r.Confusion[gold] {
			counts[gold][min(answer, columns-1)] += n
		}
	}
	return counts
}

// arrange fits a matrix to a width, and gives its size with the gaps around it.
func (m *heatMap) arrange(width vg.Length) vg.Point {
	widest := func(names []string) (w vg.Length) {
		for _, name := range names {
			w = max(w, small.width(name))
		}
		return w
	}
	m.side, m.top = widest(m.gold)+4, 22
	m.cell.X = (width - m.side - 14) / vg.Length(len(m.answers))
	m.cell.Y = min(m.cell.X, 22)
	if m.upright = widest(m.answers) > m.cell.X-2; m.upright {
		m.top = 16 + widest(m.answers)
	}
	return vg.Point{X: width, Y: m.top + m.cell.Y*vg.Length(len(m.gold)) + 10}
}

func (m heatMap) draw(c draw.Canvas, corner vg.Point, counts [][]int) {
	for j, name := range m.answers {
		x := corner.X + m.cell.X*(vg.Length(j)+0.5)
		if !m.upright {
			small.centred().write(c, x, corner.Y+5, name)
			continue
		}
		c.Push()
		c.Rotate(math.Pi / 2)
		small.write(c, corner.Y+3, -x, name)
		c.Pop()
	}
	var cells mosaic
	for i, row := range counts {
		y := corner.Y - m.cell.Y*vg.Length(i+1)
		small.flushRight().write(c, corner.X-4, y+m.cell.Y/2, m.gold[i])
		total := float64(max(1, metrics.Confusion(counts).Support(i)))
		for j, n := range row {
			cells.add(box(corner.X+m.cell.X*vg.Length(j), y, m.cell.X, m.cell.Y), shade(float64(n)/total), humanize.Comma(int64(n)))
		}
	}
	cells.draw(c)
}
