package figure

import (
	"math"
	"slices"
	"strings"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/store"
)

// Trajectories draws a run's scores on some of its cases against its threshold. It is nil if none of
// them has scores over time.
func (s Scene) Trajectories(r leaderboard.Row, cases []Case) *Figure {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return len(c.signal) == 0 })
	if len(cases) == 0 {
		return nil
	}
	var values [][]float64
	last, longest := func(c Case) float64 { return max(c.rounds[len(c.rounds)-1], float64(c.Round)) }, 0.0
	for _, c := range cases {
		values, longest = append(values, c.signal, c.threshold), max(longest, last(c))
	}
	columns := min(len(cases), casesOfAKind)
	panels, y := make([]panel, len(cases)), valueAxis("", 4, values...)
	for i, c := range cases {
		panels[i] = panel{title: c.Name, remark: c.Outcome, x: postAxis(postsSeen, last(c), longest > longHistory), y: y, paint: c.paint}
		if i%columns == 0 {
			panels[i].y.Label.Text = signalName(r)
		}
		if i+columns < len(cases) {
			panels[i].x.Label.Text = ""
		}
	}
	f := &Figure{
		Name: "trajectories-" + store.FileName(r.Name), Title: "Score trajectories", Width: textWidth,
		Caption: "Scoring goes on after an alert, which is final.",
	}
	if len(cases) == 1 {
		f.Width = 300
	}
	keys := legend{lineKey(strings.ToLower(signalName(r))+" of "+body.label(r.Label(), 190), signalLine)}
	if ruled(r) {
		keys = append(keys, lineKey("threshold", thresholdLine))
	} else {
		f.Caption += " The run made its own decisions, so there is no threshold to draw."
	}
	return s.stamped(append(keys, dotKey("alert", orange, white)).below(tile(f, panels, columns, 118)))
}

var signalLine, thresholdLine = stroke(blue, 0.7), stroke(ink, 0.8, 3, 1.8)

func (c Case) paint(area surface) {
	area.curve(signalLine, c.rounds, c.signal)
	if c.threshold != nil {
		area.curve(thresholdLine, c.rounds, c.threshold)
	}
	if !c.alerted {
		return
	}
	height := area.y.Min // where the run sent no score with its alert
	if i, scored := slices.BinarySearch(c.rounds, float64(c.Round)); scored && !math.IsNaN(c.signal[i]) {
		height = max(area.y.Min, min(c.signal[i], area.y.Max))
	}
	dot(area.Canvas, area.at(float64(c.Round), height), 2.8, orange, white)
}
