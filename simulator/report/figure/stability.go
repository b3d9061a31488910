package figure

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/render"
)

// stability is a heat map of each run's ranks over the bootstrap samples.
func (s Scene) stability() *Figure {
	if s.Draws == 0 || len(s.Rows) < 2 {
		return nil
	}
	list := s.roster(nil)
	rows := s.Rows[:len(list.labels)]
	f := &Figure{
		Name: "stability", Title: "Rank stability",
		Caption: fmt.Sprintf("How often each run takes each rank when the test set is resampled, over %s draws. "+
			"This shows stability; it is no confidence interval for a rank.", humanize.Comma(int64(s.Draws))),
	}
	// Among many runs all shares are small, so the shades spend their range on those.
	colour := func(share float64) float64 { return math.Sqrt(share) }
	frame := stroke(orange, 0.7)
	list.matrix(f, "Rank in a resampled test set", func(j int) int { return j + 1 }, func(c draw.Canvas, cell func(i, j int) vg.Rectangle) {
		var cells mosaic
		var own vg.Path
		for i, r := range rows {
			for j, share := range r.Stability[:len(rows)] {
				if text := render.Percent(share).String(); share > 0 && len(rows) <= 16 {
					cells.add(cell(i, j), shade(colour(share)), text)
				} else if share > 0 {
					cells.add(cell(i, j), shade(colour(share)), "")
				}
			}
			own = append(own, cell(i, r.Rank-1).Path()...)
		}
		last := len(rows) - 1
		outline(c, stroke(faint, 0.4), vg.Rectangle{Min: cell(last, 0).Min, Max: cell(0, last).Max}.Path())
		cells.draw(c)
		outline(c, frame, own)
	})
	var keys legend
	for _, share := range []float64{0.01, 0.1, 0.25, 0.5, 1} {
		keys = append(keys, cellKey(render.Percent(share).String(), shade(colour(share))))
	}
	framed := func(c draw.Canvas, at vg.Point) { outline(c, frame, box(at.X-3.5, at.Y-3.5, 7, 7).Path()) }
	return append(keys, key{"rank on the board", 8, framed}).below(f)
}
