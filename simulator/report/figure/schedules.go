package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"earlymark/harness/schedule"
	"earlymark/simulator/leaderboard"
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
	var drawn []leaderboard.Row
	for _, first := range s.Featured {
		siblings := s.rowsThat(func(r leaderboard.Row) bool {
			return ruled(first) && ruled(r) && r.TraceKey == first.TraceKey && signalName(r) == signalName(first)
		})
		if len(siblings) == 0 || slices.ContainsFunc(drawn, func(r leaderboard.Row) bool { return r.Name == first.Name }) {
			continue
		}
		if p, telling := s.schedulePanel(first, siblings); telling {
			panels, drawn = append(panels, p), append(drawn, siblings...)
		}
	}
	if panels == nil {
		return nil
	}
	f := &Figure{
		Name: "schedules", Title: "Threshold schedules", Width: textWidth,
		Caption: "A run alerts in the first round in which its score, or the signal made from its scores, reaches the line. " +
			"Runs that share their scores share a panel; " +
			"a line starts late where the run waits.",
	}
	columns := min(len(panels), 3)
	switch len(panels) {
	case 1:
		f.Width = 300
	case 4:
		columns = 2
	}
	return s.runKeys(drawn).below(tile(f, panels, columns, 155))
}

// schedulePanel is not telling if all it holds is one level line.
func (s Scene) schedulePanel(first leaderboard.Row, runs []leaderboard.Row) (p panel, telling bool) {
	runs = s.featuredLast(runs)
	last, changing := max(s.lastRound(first), 1), 0
	curves := make([][]float64, len(runs))
	for i, r := range runs {
		curves[i] = thresholds(r.Schedule, last)
		changing = max(changing, settles(curves[i]))
	}
	shown := min(last, max(10, changing+changing/4))
	for i := range curves {
		curves[i] = curves[i][:shown]
	}
	p = panel{title: first.Label().String(), x: postAxis(postsSeen, float64(shown), shown > 100), y: valueAxis("Threshold", 4, curves...)}
	if len(runs) > 1 {
		p.title = cmp.Or(stem(runs), "Scores of "+p.title)
	}
	if name := signalName(first); name != "Score" {
		p.remark = first.Schedule.Kind.Name
	}
	p.paint = func(area surface) {
		for i, r := range runs {
			area.curve(s.line(r), counting(shown), curves[i])
		}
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
	near := math.Abs(final-thresholds[max(0, slices.IndexFunc(thresholds, func(t float64) bool { return !math.IsInf(t, 0) }))]) / 50
	for i, t := range slices.Backward(thresholds) {
		if t != final && (math.IsInf(final, 0) || math.Abs(t-final) > near) {
			return i + 1
		}
	}
	return 0
}
