// Package figure draws a leaderboard for a paper, with gonum/plot.
//
// A figure is described once, as strokes on a canvas, so the page, the SVG and the PDF cannot
// differ. It is drawn at the size it will be printed at, holds no title that a caption would repeat,
// and shows the board's own values: nothing here estimates or tests anything.
package figure

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/leaderboard"
)

// textWidth is that of a one-column paper, 16 cm. No figure is wider.
const textWidth vg.Length = 454

// A Figure is a drawing with the words that explain it.
type Figure struct {
	// Name is safe in a file name, and differs among the figures of a board.
	Name           string
	Title, Caption string
	Width, Height  vg.Length
	draw           func(draw.Canvas)
}

// A Scene is a board and the few runs that its figures single out.
type Scene struct {
	*leaderboard.Board
	// Featured are at most [MostFeatured] of the ranked rows.
	Featured []leaderboard.Row
	// IDs allows the figures to name subjects that the user did not.
	IDs bool
}

// Figures draws all that applies to the board.
func (s Scene) Figures() []*Figure {
	var figures []*Figure
	if len(s.Featured) == 0 {
		return nil
	}
	for _, describe := range []func() *Figure{
		s.ranking, s.significance, s.stability, s.tradeoff, s.rounds, s.schedules, s.confusion, s.cost,
	} {
		if f := describe(); f != nil {
			figures = append(figures, s.stamped(f))
		}
	}
	return figures
}

// stamped writes changed rules into a figure, whose file may travel without the page.
func (s Scene) stamped(f *Figure) *Figure {
	if s.WhatIf == nil {
		return f
	}
	var keys legend
	rule := func(c draw.Canvas, at vg.Point) { c.StrokeLine2(stroke(orange, 1.5), at.X, at.Y-5, at.X, at.Y+5) }
	for _, change := range s.WhatIf.Changes {
		keys = append(keys, key{body.fit("What if: "+change, f.Width-20), 1, rule})
	}
	return keys.below(f)
}

// rowsThat lists the board's rows of some kind, in order.
func (s Scene) rowsThat(are func(leaderboard.Row) bool) []leaderboard.Row {
	return slices.DeleteFunc(slices.Clone(s.Rows), func(r leaderboard.Row) bool { return !are(r) })
}

// lastRound is the last round in which a run's answers count.
func (s Scene) lastRound(r leaderboard.Row) int {
	if s.WhatIf != nil && s.WhatIf.Deadline > 0 {
		return min(r.Trace.Rounds, s.WhatIf.Deadline)
	}
	return r.Trace.Rounds
}

func (f *Figure) drawOn(c vg.Canvas) {
	const margin = 2 // for the width of strokes at the edge
	f.draw(draw.Crop(draw.NewCanvas(c, f.Width, f.Height), margin, -margin, margin, -margin))
}
