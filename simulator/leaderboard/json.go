package leaderboard

import (
	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
)

// document is the board in the shape that scripts depend on. Details grow with the square of the
// runs: the paired tests, and each run's share of every rank.
func (b *Board) document(details bool) render.Object {
	doc := render.Members("name", b.Name, "task", b.Task, "rank_by", b.By.Name, "subjects", len(b.Truth.IDs))
	if b.Task.Rounds {
		doc.Add("params", b.Params)
	}
	if b.Draws > 0 {
		doc.Add("statistics", render.Members("seed", b.Seed, "alpha", stats.Alpha, "bootstrap_draws", b.Draws))
	}
	if w := b.WhatIf; w != nil {
		whatIf := render.Members("changes", w.Changes)
		whatIf.Optional("deadline", w.Deadline)
		whatIf.Optional("prevalence", w.Prevalence)
		whatIf.Add("kendall_tau", w.Tau)
		doc.Add("what_if", whatIf)
	}
	runs, lines := []render.Object{}, b.lines()
	var published []render.Object
	for _, l := range lines {
		entry := render.Members("name", l.Name)
		if entry.Optional("team", l.Team); l.source == "" {
			runs = append(runs, append(entry, b.runDocument(l, details)...))
		} else {
			published = append(published, append(entry, render.Members("place", l.place, "source", l.source, "metrics", Values(b.Measures, l.Values))...))
		}
	}
	doc.Add("runs", runs)
	doc.Optional("published", published)
	if details && b.Pairs != nil {
		doc.Add("pairs", collect(b.Pairs, func(p Pair) render.Object {
			return render.Members("a", b.Rows[p.A].Name, "b", b.Rows[p.B].Name,
				"difference", p.Difference, "p", p.P, "p_holm", p.Adjusted, "significant", p.Significant())
		}))
	}
	doc.Optional("notes", append(explain(lines, nameMarks...), explain(lines, cachedMark)...))
	return doc
}

func (b *Board) runDocument(l line, details bool) render.Object {
	var axes, intervals, classes, confusion render.Object
	for _, axis := range l.Axes {
		axes.Add(axis.Name, axis.Value)
	}
	for _, m := range b.Resampled() {
		if interval, has := l.Intervals[m.Name]; has {
			intervals.Add(m.Name, interval)
		} else if l.Intervals != nil {
			intervals.Add(m.Name, nil)
		}
	}
	for i, class := range l.Classes {
		c := l.Confusion
		classes.Add(class, render.Members("precision", c.Precision(i), "recall", c.Recall(i), "f1", c.F1(i), "support", c.Support(i)))
		var counts render.Object
		for j, predicted := range l.Classes {
			counts.Add(predicted, c[i][j])
		}
		confusion.Add(class, counts)
	}
	doc := render.Members("rank", orNull(l.Rank), "status", l.status())
	doc.Optional("error", l.Error)
	doc.Optional("unfinished", l.Unfinished())
	doc.Optional("unconfined", l.Unconfined())
	doc.Optional("overlap", l.Overlap)
	doc.Add("rank_range", orNull(l.RankRange))
	doc.Optional("place", l.place)
	doc.Optional("official_rank", l.OfficialRank)
	doc.Optional("axes", axes)
	doc.Add("schedule", l.Schedule)
	doc.Optional("tuning", l.Provenance.Tuning)
	doc.Optional("trained_on", l.TrainedOn)
	doc.Add("metrics", Values(b.Measures, l.Values))
	doc.Add("intervals", intervals)
	doc.Optional("classes", classes)
	doc.Optional("confusion", confusion)
	if l.Stability != nil {
		doc.Add("holds_rank", l.Stability[l.Rank-1])
	}
	if details {
		doc.Optional("stability", l.Stability)
	}
	if b.Tradeoff != "" && l.Rank > 0 {
		doc.Add("pareto", l.Pareto)
	}
	doc.Optional("training_cost", l.Training)
	doc.Optional("replay_cost", l.Replay)
	return doc
}

// orNull is nil for the zero of a type.
func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// Values is a JSON object of measures in their usual order, null where undefined.
func Values(measures []metrics.Measure, values map[string]float64) (object render.Object) {
	for _, m := range measures {
		object.Add(m.Name, values[m.Name])
	}
	return object
}
