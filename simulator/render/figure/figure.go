// Package figure draws a leaderboard for a paper.
//
// A figure is a list of shapes, dots and texts, which the SVG and the PDF only transcribe, so they cannot
// differ. It is drawn at the size it will be printed at, holds no title that a caption would repeat,
// and shows the board's own values: nothing here estimates or tests anything.
package figure

import (
	"slices"

	"earlymark/simulator/leaderboard"
)

// Lengths are in points. With its margins, the widest figure spans the text of a one-column paper, 16 cm.
const (
	fullWidth, narrowWidth = 450.0, 296.0
	margin                 = 2.0 // for the width of strokes at the edge
)

// A Figure is a drawing with the words that explain it. It is drawn from the top, and grows downwards.
type Figure struct {
	// Name is safe in a file name, and differs among the figures of a board.
	Name           string
	Title, Caption string
	Width, Height  float64
	// marks are each a shape, a dot or a text. Later ones cover earlier ones.
	marks []any
	// keysEnd is where the legend's last line ends, or 0 without a legend.
	keysEnd float64
	// traced are the runs whose single answers or schedules it shows, and so only under one seed.
	traced []leaderboard.Row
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
func (s Scene) Figures() (figures []*Figure) {
	if len(s.Featured) == 0 {
		return nil
	}
	for _, draw := range []func() *Figure{s.ranking, s.significance, s.stability, s.tradeoff, s.rounds, s.schedules, s.confusion, s.cost} {
		if f := draw(); f != nil {
			figures = append(figures, s.stamped(f))
		}
	}
	return figures
}

// stamped writes changed rules, and the one seed that it shows, into a figure, whose file may travel without the page.
func (s Scene) stamped(f *Figure) *Figure {
	stamps := leaderboard.SeedShown(f.traced...)
	if s.WhatIf != nil {
		for _, change := range s.WhatIf.Changes {
			stamps = append(stamps, "What if: "+change)
		}
	}
	f.keysEnd = f.Width // on a line of their own
	for _, stamp := range stamps {
		f.draw(style{colour: orange}, f.key(body.fit(stamp, f.Width-20), 1).around(1.5, 10).outline())
	}
	return f
}

// MostFeatured is the number of runs that can be told apart in one figure.
const MostFeatured = len(runColours)

// runColours follow Okabe and Ito, so that colour-blind readers can tell them apart.
var runColours = [...]colour{blue, orange, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x6b4c9a, ink}

func (s Scene) featured(name string) int {
	return slices.IndexFunc(s.Featured, func(f leaderboard.Row) bool { return f.Name == name })
}

// Colour is a featured run's colour in CSS, or empty for another.
func (s Scene) Colour(name string) string {
	if i := s.featured(name); i >= 0 {
		return runColours[i].String()
	}
	return ""
}

// line is how a run is drawn among others. Dashes keep featured runs apart in grey print, and where
// they coincide.
func (s Scene) line(r leaderboard.Row) style {
	i := s.featured(r.Name)
	if i < 0 {
		return stroke(faint, 0.5)
	}
	dashes := [][]float64{nil, {5, 1.5}, {1.4, 1.2}, {5, 1.4, 1.4, 1.4}}
	return stroke(runColours[i], 1.3, dashes[i%len(dashes)]...)
}

// runKeys names the featured ones among some runs, and the rest together.
func (s Scene) runKeys(f *Figure, runs []leaderboard.Row) {
	for _, r := range runs {
		if s.featured(r.Name) >= 0 {
			f.lineKey(body.label(r.Label(), 195, s.names()...), s.line(r))
		}
	}
	if i := slices.IndexFunc(runs, func(r leaderboard.Row) bool { return s.featured(r.Name) < 0 }); i >= 0 {
		f.lineKey("other runs", s.line(runs[i]))
	}
}

// featuredLast orders runs so that the best featured one is drawn on top.
func (s Scene) featuredLast(runs []leaderboard.Row) []leaderboard.Row {
	runs = slices.Clone(runs)
	slices.Reverse(runs)
	slices.SortStableFunc(runs, func(a, b leaderboard.Row) int { return min(s.featured(a.Name), 0) - min(s.featured(b.Name), 0) })
	return runs
}

// names are those of the ranked runs, from which a shortened one must differ.
func (s Scene) names() (names []string) {
	for _, r := range s.Rows {
		names = append(names, r.Name)
	}
	return names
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
