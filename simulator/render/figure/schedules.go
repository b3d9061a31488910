package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"earlymark/harness/schedule"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// ruled reports whether a run's alerts come from a threshold of ours, rather than from its own mind.
func ruled(r leaderboard.Row) bool { return r.Schedule != nil && r.Schedule.Kind.Name != "plugin" }

// thresholds gives a schedule's threshold in each round, infinite where there can be no alert.
func thresholds(s *schedule.Schedule, rounds int) []float64 {
	list := make([]float64, rounds)
	s.Thresholds(list)
	for i := range min(s.Wait(), rounds) {
		list[i] = math.Inf(1)
	}
	return list
}

// signalName says what a run's threshold is compared with.
func signalName(r leaderboard.Row) string {
	if !ruled(r) || slices.Contains([]string{"constant", "exponential"}, r.Schedule.Kind.Name) {
		return "Score"
	}
	return "Signal (" + r.Schedule.Kind.Name + ")"
}

// schedules draws thresholds, together where they apply to the same scores.
func (s Scene) schedules() *Figure {
	var panels []panel
	var groups [][]leaderboard.Row
	for _, first := range s.Featured {
		sibling := func(r leaderboard.Row) bool {
			return ruled(first) && ruled(r) && r.TraceKey == first.TraceKey && signalName(r) == signalName(first)
		}
		runs := s.rowsThat(sibling)
		if len(runs) == 0 || slices.ContainsFunc(slices.Concat(groups...), sibling) {
			continue
		}
		if p, telling := s.schedulePanel(first, runs); telling {
			panels, groups = append(panels, p), append(groups, runs)
		}
	}
	if panels == nil {
		return nil
	}
	f := &Figure{
		Name: "schedules", Title: "Threshold schedules", Width: fullWidth, traced: slices.Concat(groups...),
		Caption: "A run alerts in the first round in which its score, or the signal made from its scores, reaches the line. " +
			"Runs that share their scores share a panel; a line starts late where the run waits.",
	}
	if len(panels) == 1 {
		f.Width = narrowWidth
	}
	f.tile(panels, columnsFor(len(panels), 3), 145, postsSeen, "Threshold")
	for i, p := range panels {
		shown := min(int(p.across.high), max(s.lastRound(groups[i][0]), 1))
		for _, r := range s.featuredLast(groups[i]) {
			p.curve(s.line(r), counting(shown), thresholds(r.Schedule, shown))
		}
	}
	s.runKeys(f, f.traced)
	return f
}

// schedulePanel ends soon after the thresholds settle. It is not telling if all it holds is one level line.
func (s Scene) schedulePanel(first leaderboard.Row, runs []leaderboard.Row) (p panel, telling bool) {
	last, changing := max(s.lastRound(first), 1), 0
	for _, r := range runs {
		changing = max(changing, settles(thresholds(r.Schedule, last)))
	}
	shown := min(last, max(10, changing+changing/4))
	var values []float64
	for _, r := range runs {
		values = append(values, thresholds(r.Schedule, shown)...)
	}
	p = panel{title: first.Label(), across: postAxis(float64(shown), shown > 100), up: valueAxis(4, values...)}
	if len(runs) > 1 {
		p.title = render.Text(cmp.Or(stem(runs), "Scores of "+p.title.String()))
	}
	if signalName(first) != "Score" {
		p.remark = first.Schedule.Kind.Name
	}
	return p, changing > 0 || len(runs) > 1
}

// stem is the whole words that some runs' names begin with, as in "bow" for "bow/erde5" and "bow/f1".
func stem(runs []leaderboard.Row) string {
	name := runs[0].Name
	for {
		end := strings.LastIndexAny(name, "/#-_ ")
		if end < 0 {
			return ""
		}
		prefix := name[:end+1]
		if name = name[:end]; !slices.ContainsFunc(runs, func(r leaderboard.Row) bool { return !strings.HasPrefix(r.Name, prefix) }) {
			return name
		}
	}
}

// settles is the last round in which a threshold is visibly off its final value, or 0.
func settles(thresholds []float64) int {
	final := thresholds[len(thresholds)-1]
	near := math.Abs(final-thresholds[max(0, slices.IndexFunc(thresholds, onScale))]) / 50
	for i, t := range slices.Backward(thresholds) {
		if t != final && (math.IsInf(final, 0) || math.Abs(t-final) > near) {
			return i + 1
		}
	}
	return 0
}
