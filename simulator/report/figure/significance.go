package figure

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/stats"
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
		for _, p := range s.Pairs {
			text := ""
			if numbered {
				text = shortP(p.Adjusted)
			}
			if above, below := verdict(p); p.B < len(list.labels) {
				cells.add(cell(p.A, p.B), above, text)
				cells.add(cell(p.B, p.A), below, text)
			}
		}
		cells.draw(c)
	})
	return legend{cellKey("row is better", better), cellKey("row is worse", worse), cellKey("no significant difference", undecided)}.below(f)
}

var better, worse, undecided = blue, rgb(0xf0a868), rgb(0xe6e9ee)

// verdict colours a pair in the row of its first run, which is the better one, and in that of its second.
func verdict(p leaderboard.Pair) (first, second color.RGBA) {
	if p.Significant() {
		return better, worse
	}
	return undecided, undecided
}

func shortP(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
