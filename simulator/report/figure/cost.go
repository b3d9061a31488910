package figure

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
)

// A resource is a column of bars.
type resource struct {
	heading string
	used    func(leaderboard.Row) float64
	text    func(float64) grid.Cell
}

// cost sets what each run used beside what it reached.
func (s Scene) cost() *Figure {
	list := newRoster(s.rowsThat(func(r leaderboard.Row) bool { return r.Ranked() && r.Cost().Wall > 0 }))
	if len(list.rows) == 0 {
		return nil
	}
	resources := slices.DeleteFunc([]resource{
		{"Training time", func(r leaderboard.Row) float64 { return r.Training.Wall }, render.Duration},
		{"Replay time", func(r leaderboard.Row) float64 { return r.Replay.Wall }, render.Duration},
		{"CPU time", func(r leaderboard.Row) float64 { return r.Cost().CPU }, render.Duration},
		{"Peak memory", func(r leaderboard.Row) float64 { return float64(r.Cost().PeakMemory) }, func(n float64) grid.Cell { return render.Memory(int64(n)) }},
	}, func(what resource) bool { return what.most(list) == 0 })
	f := &Figure{
		Name: "cost", Title: "Cost", Width: textWidth, Height: list.height() + 16,
		Caption: "What each run's plugin used when its model and its scores were made; runs that share them show the same cost. " +
			"For a team that played over HTTP, the replay time is its elapsed time." + list.note,
	}
	f.draw = func(c draw.Canvas) {
		c = list.draw(c, 12, true)
		title := render.Heading(s.By)
		small.write(c, c.Min.X, c.Max.Y+6, title)
		for i, r := range list.rows {
			list.pen.write(c, c.Min.X, list.middle(c, i), render.Value(s.By, r.Values[s.By.Name]).String())
		}
		c.Min.X += max(small.width(title), 28) + 10
		for i, what := range resources {
			what.draw(draw.Tiles{Rows: 1, Cols: len(resources), PadX: 6}.At(c, i, 0), list)
		}
	}
	return f
}

func (what resource) most(list roster) (most float64) {
	for _, r := range list.rows {
		most = max(most, what.used(r))
	}
	return most
}

func (what resource) draw(c draw.Canvas, list roster) {
	small.write(c, c.Min.X, c.Max.Y+6, what.heading)
	room, most := c.Size().X-list.pen.width("00.0 min")-3, what.most(list)
	var bars vg.Path
	for i, r := range list.rows {
		y, length := list.middle(c, i), room*vg.Length(what.used(r)/most)
		if what.used(r) > 0 {
			bars = append(bars, box(c.Min.X, y-list.pitch/4, max(length, 0.4), list.pitch/2).Path()...)
		}
		list.pen.in(muted).write(c, c.Min.X+length+3, y, what.text(what.used(r)).String())
	}
	fill(c, shade(0.55), bars)
}
