package figure

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"earlymark/simulator/leaderboard"
)

// mostNamed is the number of runs beyond which only those that stand out are named.
const mostNamed = 16

// tradeoff sets each run's F1 against its latency.
func (s Scene) tradeoff() *Figure {
	runs := s.rowsThat(func(r leaderboard.Row) bool {
		return s.Task.Rounds && !s.Params.Chunks && !math.IsNaN(r.Values["latency"])
	})
	if len(runs) < 2 {
		return nil
	}
	var f1s []float64
	slowest := 1.0
	for _, r := range runs { // with some room, so that a trifling difference looks like one
		f1s, slowest = append(f1s, max(0, r.Values["f1"]-0.05), min(1, r.Values["f1"]+0.05)), max(slowest, r.Values["latency"])
	}
	f := &Figure{
		Name: "tradeoff", Title: "Accuracy against delay", Width: fullWidth,
		Caption: "Up and to the left is better. The line joins the runs that no other beats on both " + s.Tradeoff +
			". A run without a right alert has no latency and is left out.",
	}
	if len(runs) > mostNamed {
		f.Caption += " A run that is neither on the line nor singled out has its rank for a name."
	}
	panels := []panel{{across: postAxis(1.25*slowest, slowest > 12), up: valueAxis(5, f1s...)}}
	panels[0].across.low = 0.85
	f.tile(panels, 1, min(200+2*float64(len(runs)), 300), "Latency: median posts seen at a right alert", "F1")
	s.scatter(panels[0], runs)
	f.dotKey("not beaten on both "+s.Tradeoff, blue, white)
	f.dotKey("beaten", white, muted)
	return f
}

func (s Scene) scatter(p panel, runs []leaderboard.Row) {
	place := func(r leaderboard.Row) point { return p.at(r.Values["latency"], r.Values["f1"]) }
	var front []point
	var taken []box
	var notable, others []leaderboard.Row
	for _, r := range runs {
		taken = append(taken, place(r).around(6, 6))
		if r.Pareto {
			front = append(front, place(r))
		} else {
			p.dot(place(r), 2.2, white, muted)
		}
		if r.Pareto || s.featured(r.Name) >= 0 {
			notable = append(notable, r)
		} else {
			others = append(others, r)
		}
	}
	slices.SortFunc(front, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	for i, from := range front {
		if i+1 < len(front) {
			to := front[i+1]
			p.draw(stroke(shade(0.4), 0.8), []point{from, {to.x, from.y}, to})
			taken = append(taken, box{from.x, from.y, to.x - from.x, 0}, box{to.x, to.y, 0, from.y - to.y})
		}
		p.dot(from, 3, blue, white)
	}
	for i, r := range slices.Concat(notable, others) {
		words := small.label(r.Label(), 150, s.names()...)
		if i >= len(notable) && len(runs) > mostNamed {
			words = strconv.Itoa(r.Rank)
		}
		taken = append(taken, p.name(place(r), words, taken))
	}
}

// name writes at the nearest free place about a point, and returns the room that it took. A name that
// is not right beside its point gets a line to it.
func (p panel) name(at point, words string, taken []box) box {
	const height = 8.0
	width := small.width(words)
	for rise := 0.0; rise < p.height; rise += height {
		reach := 5 + rise/2
		for _, by := range []point{{-reach, -rise}, {reach, -rise}, {reach, rise}, {-reach, rise}} {
			room := point{at.x + by.x + math.Copysign(width/2, by.x), at.y + by.y}.around(width, height-1)
			meets := func(t box) bool {
				return room.x < t.right() && t.x < room.right() && room.y < t.bottom() && t.y < room.bottom()
			}
			outside := room.x <= p.x || room.right() > p.right() || room.y < p.y-height || room.bottom() >= p.bottom()
			if outside || slices.ContainsFunc(taken, meets) {
				continue
			}
			if length := math.Hypot(by.x, by.y); rise > 0 {
				along := func(distance float64) point { return point{at.x + by.x*distance/length, at.y + by.y*distance/length} }
				p.draw(stroke(muted, 0.4), []point{along(2.6), along(length - 1.5)})
			}
			p.write(small.in(ink), room.x, room.centre().y, words)
			return room
		}
	}
	return box{}
}
