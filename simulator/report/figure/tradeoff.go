package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"earlymark/simulator/leaderboard"
)

// tradeoff sets each run's F1 against its latency.
func (s Scene) tradeoff() *Figure {
	if !s.Task.Rounds {
		return nil
	}
	runs := s.rowsThat(func(r leaderboard.Row) bool { return !math.IsNaN(r.Values["latency"]) })
	if len(runs) < 2 {
		return nil
	}
	f1s, slowest := []float64{0}, 1.0
	for _, r := range runs {
		f1s, slowest = append(f1s, 1.04*r.Values["f1"]), max(slowest, r.Values["latency"])
	}
	p := panel{x: postAxis("Latency: median posts seen at a right alert", 1.25*slowest, slowest > 12), y: valueAxis("F1", 5, f1s)}
	p.x.Min, p.y.Min = p.x.Min*0.85, 0
	p.paint = func(area surface) { s.scatter(area, runs) }
	f := &Figure{
		Name: "tradeoff", Title: "Accuracy against delay", Width: textWidth,
		Caption: "Up and to the left is better. The line joins the runs that no other beats on both " + s.Tradeoff +
			". A run without a right alert has no latency and is left out.",
	}
	return legend{dotKey("not beaten on both "+s.Tradeoff, blue, white), dotKey("beaten", white, muted)}.below(tile(f, []panel{p}, 1, 215))
}

func (s Scene) scatter(area surface, runs []leaderboard.Row) {
	place := func(r leaderboard.Row) vg.Point { return area.at(r.Values["latency"], r.Values["f1"]) }
	var front []vg.Point
	var taken []vg.Rectangle
	for _, r := range runs {
		at := place(r)
		if taken = append(taken, box(at.X-3, at.Y-3, 6, 6)); r.Pareto {
			front = append(front, at)
		} else {
			dot(area.Canvas, at, 2.2, white, muted)
		}
	}
	slices.SortFunc(front, func(a, b vg.Point) int { return cmp.Compare(a.X, b.X) })
	for i := 1; i < len(front); i++ {
		from, to := front[i-1], front[i]
		area.StrokeLines(stroke(shade(0.4), 0.8), []vg.Point{from, {X: to.X, Y: from.Y}, to})
		taken = append(taken, box(from.X, from.Y, to.X-from.X, 0), box(to.X, from.Y, 0, to.Y-from.Y))
	}
	for _, at := range front {
		dot(area.Canvas, at, 3, blue, white)
	}
	const mostNamed = 16 // beyond which only the runs that stand out are named
	for _, first := range []bool{true, false} {
		for _, r := range runs {
			if standsOut := r.Pareto || s.featured(r.Name) >= 0; standsOut == first && (standsOut || len(runs) <= mostNamed) {
				taken = area.name(place(r), small.label(r.Label(), 130), taken)
			}
		}
	}
}

// name writes at the nearest free place about a point, and returns what is taken then. A name that
// is not right beside its point gets a line to it.
func (s surface) name(at vg.Point, text string, taken []vg.Rectangle) []vg.Rectangle {
	const height, beside = 7, 5
	width := small.width(text)
	for _, offset := range []vg.Point{
		{X: -beside}, {X: beside}, {X: -8, Y: 7}, {X: 8, Y: 7}, {X: 8, Y: -7}, {X: -8, Y: -7},
		{X: -12, Y: 15}, {X: 12, Y: 15}, {X: 12, Y: -15}, {X: -12, Y: -15}, {X: 16, Y: 23}, {X: 16, Y: -23},
	} {
		end := at.Add(offset)
		room := box(end.X, end.Y-height/2.0, width, height)
		if offset.X < 0 {
			room = room.Add(vg.Point{X: -width})
		}
		if room.Min.X <= s.Min.X || room.Max.X > s.Max.X || room.Min.Y <= s.Min.Y || room.Max.Y > s.Max.Y+height ||
			slices.ContainsFunc(taken, func(t vg.Rectangle) bool {
				return room.Min.X < t.Max.X && t.Min.X < room.Max.X && room.Min.Y < t.Max.Y && t.Min.Y < room.Max.Y
			}) {
			continue
		}
		if distance := vg.Length(math.Hypot(float64(offset.X), float64(offset.Y))); distance > beside {
			s.StrokeLines(stroke(muted, 0.4), []vg.Point{at.Add(offset.Scale(2.6 / distance)), at.Add(offset.Scale(1 - 1.5/distance))})
		}
		small.in(ink).write(s.Canvas, room.Min.X, end.Y, text)
		return append(taken, room)
	}
	return taken
}
