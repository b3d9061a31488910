package figure

import (
	"math"
	"slices"
	"strings"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/store"
)

var signalLine, thresholdLine = stroke(blue, 0.7), stroke(ink, 0.8, 3, 1.8)

// Trajectories draws a run's scores on some of its cases against its threshold. It is nil if none of
// them has scores over time.
func (s Scene) Trajectories(r leaderboard.Row, cases []Case) *Figure {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return len(c.signal) == 0 })
	if len(cases) == 0 {
		return nil
	}
	var values, ends []float64
	for _, c := range cases {
		values, ends = append(append(values, c.signal...), c.threshold...), append(ends, max(c.rounds[len(c.rounds)-1], float64(c.Round)))
	}
	panels, up := make([]panel, len(cases)), valueAxis(4, values...)
	for i, c := range cases {
		panels[i] = panel{title: render.Text(c.Name), remark: c.Outcome, across: postAxis(ends[i], slices.Max(ends) > longHistory), up: up}
	}
	f := &Figure{
		Name: "trajectories-" + store.FileName(r.Name), Title: "Score trajectories", Width: fullWidth,
		Caption: "Scoring goes on after an alert, which is final.", traced: []leaderboard.Row{r},
	}
	columns, height := min(len(cases), casesOfAKind), 112.0
	if len(cases) == 1 {
		f.Width = narrowWidth
	} else if len(cases) > 15 { // so that the most there can be fit on a page
		columns, height = 4, 78
	}
	f.tile(panels, columns, height, postsSeen, signalName(r))
	for i, c := range cases {
		c.draw(panels[i])
	}
	f.lineKey(strings.ToLower(signalName(r))+" of "+body.label(r.Label(), 190, s.names()...), signalLine)
	if ruled(r) {
		f.lineKey("threshold", thresholdLine)
	} else if r.Schedule == nil && r.Provenance.Tuning != nil {
		f.Caption += " Each part of the subjects has a schedule of its own, so there is no one threshold to draw."
	} else {
		f.Caption += " The run made its own decisions, so there is no threshold to draw."
	}
	f.dotKey("alert", orange, white)
	return s.stamped(f)
}

func (c Case) draw(p panel) {
	p.curve(signalLine, c.rounds, c.signal)
	p.curve(thresholdLine, c.rounds[:len(c.threshold)], c.threshold)
	if c.alerted {
		height := p.up.low // where the run sent no score with its alert
		if i, scored := slices.BinarySearch(c.rounds, float64(c.Round)); scored && !math.IsNaN(c.signal[i]) {
			height = max(p.up.low, min(c.signal[i], p.up.high))
		}
		p.dot(p.at(float64(c.Round), height), 2.8, orange, white)
	}
}
