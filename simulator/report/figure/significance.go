package figure

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/stats"
)

// significance is the matrix of paired tests.
func (s Scene) significance() *Figure {
	if s.Pairs == nil {
		return nil
	}
	list := s.roster(nil)
	f := &Figure{
		Name: "significance", Title: "Which differences are real",
		Caption: fmt.Sprintf("Each run against every other on %s, by %ss at the 5%% level, "+
			"with Holm's correction over all pairs. The columns are the same runs in the same order.", s.By.Title, stats.TestName),
	}
	const mostWithNumbers = 11
	numbered := len(s.Rows) <= mostWithNumbers
	if numbered {
		f.Caption += " Cells give the corrected p-value."
	}
	rank := func(j int) int { return s.Rows[j].Rank }
	list.matrix(f, "Against the run of rank", rank, func(c draw.Canvas, cell func(i, j int) vg.Rectangle) {
		var cells mosaic
		for i := range list.labels {
			for j := range list.labels {
				if p := s.Pairs[i][j]; numbered && !math.IsNaN(p.Adjusted) {
					cells.add(cell(i, j), s.verdict(p), shortP(p.Adjusted))
				} else if !math.IsNaN(p.Adjusted) {
					cells.add(cell(i, j), s.verdict(p), "")
				}
			}
		}
		cells.draw(c)
	})
	return legend{cellKey("row is better", better), cellKey("row is worse", worse), cellKey("no significant difference", undecided)}.below(f)
}

var better, worse, undecided = blue, rgb(0xf0a868), rgb(0xe6e9ee)

func (s Scene) verdict(p leaderboard.Pair) color.RGBA {
	switch {
	case !p.Significant():
		return undecided
	case s.By.Better(p.Difference, 0):
		return better
	}
	return worse
}

func shortP(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
