package figure

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// rounds shows how right and wrong alerts add up.
func (s Scene) rounds() *Figure {
	if !s.Task.Rounds {
		return nil
	}
	last, alarms := 1, []float64{0, 0.01}
	for _, r := range s.Rows {
		_, shares := s.alerted(r, 0)
		last, alarms = max(last, s.lastRound(r)), append(alarms, shares[len(shares)-1])
	}
	side := func(title string, subjects int, kind string, up axis) panel {
		remark := fmt.Sprintf("share of %s %s", humanize.Comma(int64(subjects)), kind)
		return panel{title: render.Text(title), remark: remark, across: postAxis(float64(last), last > longHistory), up: up}
	}
	panels := []panel{
		side("Recall", s.Positives(), "positives", valueAxis(5, 0, 1)),
		side("False alarms", len(s.Truth.Labels)-s.Positives(), "negatives", valueAxis(5, alarms...)),
	}
	f := &Figure{
		Name: "rounds", Title: "Alerts by round", Width: fullWidth, traced: s.Rows,
		Caption: "The share of the positive and of the negative subjects on which each run has alerted so far. " +
			"A line ends at the run's last round.",
	}
	f.tile(panels, 2, 165, postsSeen, "")
	for i, label := range []int{1, 0} {
		for _, r := range s.featuredLast(s.Rows) {
			rounds, shares := s.alerted(r, label)
			panels[i].curve(s.line(r), rounds, shares)
		}
	}
	s.runKeys(f, s.Rows)
	return f
}

// alerted gives the corners of a staircase: the share of the subjects with a label that have an alert,
// by round.
func (s Scene) alerted(r leaderboard.Row, label int) (rounds, shares []float64) {
	var alerts []int
	subjects, atRisk := 0.0, s.AtRisk()
	for i, round := range r.Answers {
		if atRisk[i] == label {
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
