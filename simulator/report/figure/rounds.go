package figure

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"earlymark/simulator/leaderboard"
)

// rounds shows how right and wrong alerts add up.
func (s Scene) rounds() *Figure {
	if !s.Task.Rounds {
		return nil
	}
	runs, last := s.Rows, 1
	for _, r := range runs {
		last = max(last, s.lastRound(r))
	}
	side := func(title, remark string, label int) panel {
		return panel{title: title, remark: remark, x: postAxis(postsSeen, float64(last), last > longHistory), paint: func(area surface) {
			for _, r := range s.featuredLast(runs) {
				xs, ys := s.alerted(r, label)
				area.curve(s.line(r), xs, ys)
			}
		}}
	}
	of := func(n int, what string) string { return fmt.Sprintf("share of %s %s", humanize.Comma(int64(n)), what) }
	hits := side("Recall", of(s.Positives(), "positives"), 1)
	hits.y = valueAxis("", 5, []float64{0, 1})
	alarms := side("False alarms", of(len(s.Truth.Labels)-s.Positives(), "negatives"), 0)
	shares := []float64{0, 0.01}
	for _, r := range runs {
		_, ys := s.alerted(r, 0)
		shares = append(shares, ys[len(ys)-1])
	}
	alarms.y = valueAxis("", 5, shares)
	f := &Figure{
		Name: "rounds", Title: "Alerts by round", Width: textWidth,
		Caption: "The share of the positive and of the negative subjects on which each run has alerted so far. A line ends at the run's last round.",
	}
	return s.runKeys(runs).below(tile(f, []panel{hits, alarms}, 2, 175))
}

// featuredLast orders runs so that the best featured one is drawn on top.
func (s Scene) featuredLast(runs []leaderboard.Row) []leaderboard.Row {
	runs = slices.Clone(runs)
	slices.Reverse(runs)
	slices.SortStableFunc(runs, func(a, b leaderboard.Row) int { return min(s.featured(a.Name), 0) - min(s.featured(b.Name), 0) })
	return runs
}

// alerted gives the corners of a staircase: the share of the subjects with a label that have an alert,
// by round.
func (s Scene) alerted(r leaderboard.Row, label int) (rounds, shares []float64) {
	var alerts []int
	subjects := 0.0
	for i, round := range r.Answers {
		if s.Truth.Labels[i] == label {
			if subjects++; round > 0 {
				alerts = append(alerts, round)
			}
		}
	}
	slices.Sort(alerts)
	rounds, shares = []float64{1}, []float64{0}
	for i, round := range alerts {
		if float64(round) > rounds[len(rounds)-1] {
			before := shares[len(shares)-1]
			rounds, shares = append(rounds, float64(round), float64(round)), append(shares, before, before)
		}
		shares[len(shares)-1] = float64(i+1) / subjects
	}
	return append(rounds, float64(max(s.lastRound(r), 1))), append(shares, shares[len(shares)-1])
}
