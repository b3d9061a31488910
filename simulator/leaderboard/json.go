package leaderboard

import (
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
)

// document is the board in the shape that scripts depend on. Details grow with the square of the
// runs: the paired tests, and each run's share of every rank.
func (b *Board) document(details bool) render.Object {
	doc := render.Members("name", b.Name, "task", b.Task, "rank_by", b.By.Name, "subjects", len(b.Truth.IDs))
	doc.Optional("validation", b.Validation)
	if b.Task.Rounds {
		doc.Add("params", b.Params)
	}
	if b.Draws > 0 {
		doc.Add("statistics", render.Members("seed", b.Seed, "alpha", stats.Alpha, "bootstrap_draws", b.Draws))
	}
	if w := b.WhatIf; w != nil {
		whatIf := render.Members("changes", w.Changes)
		whatIf.Optional("deadline", w.Deadline)
		whatIf.Optional("prevalence", b.options.Prevalence)
		whatIf.Add("kendall_tau", w.Tau)
		doc.Add("what_if", whatIf)
	}
	runs, lines := []render.Object{}, b.lines()
	var published []render.Object
	for _, l := range lines {
		entry := render.Members("name", l.Name)
		entry.Optional("team", l.Team)
		if l.published() {
			figures := render.Members("place", l.place, "source", l.source, "metrics", Values(b.Measures, l.Values))
			published = append(published, append(entry, figures...))
		} else {
			runs = append(runs, append(entry, b.runDocument(l, details)...))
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
	doc.Optional("notes", slices.Concat(b.remarks(lines), explain(lines, cachedMark)))
	return doc
}

func (b *Board) runDocument(l line, details bool) render.Object {
	var axes, intervals render.Object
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
	doc := render.Members("rank", lo.EmptyableToPtr(l.Rank), "status", l.status())
	doc.Optional("error", l.Error)
	doc.Optional("unfinished", l.Unfinished())
	doc.Optional("reset", l.reset())
	doc.Optional("unconfined", l.Unconfined())
	doc.Optional("overlap", l.Overlap)
	doc.Add("rank_range", lo.EmptyableToPtr(l.RankRange))
	doc.Optional("place", l.place)
	doc.Optional("official_rank", l.OfficialRank)
	doc.Optional("axes", axes)
	doc = append(doc, b.results(l.Row)...)
	if l.seeded() {
		doc.Add("spread", Values(b.Measures, l.Spread))
		doc.Add("replicates", collect(l.Replicates, func(r Row) render.Object {
			return append(render.Members("seed", r.Seed), b.results(r)...)
		}))
	}
	doc.Add("intervals", intervals)
	if l.Stability != nil {
		doc.Add("holds_rank", l.Stability[l.Rank-1])
	}
	if details {
		doc.Optional("stability", l.Stability)
	}
	if b.Tradeoff != "" && l.Rank > 0 {
		doc.Add("pareto", l.Pareto)
	}
	return doc
}

// results is what a run has under each seed, and as a whole.
func (b *Board) results(r Row) render.Object {
	var classes, confusion render.Object
	for i, class := range r.Classes {
		var figures, counts render.Object
		for _, f := range classFigures {
			figures.Add(f.name, r.Values[f.name+":"+class])
		}
		figures.Add("support", r.Confusion.Support(i))
		classes.Add(class, figures)
		for j, predicted := range r.Classes {
			counts.Add(predicted, r.Confusion[i][j])
		}
		confusion.Add(class, counts)
	}
	doc := render.Members("schedule", r.Schedule)
	doc.Optional("tuning", r.Provenance.Tuning)
	doc.Optional("trained_on", r.TrainedOn)
	doc.Add("metrics", Values(b.Measures, r.Values))
	doc.Optional("classes", classes)
	doc.Optional("confusion", confusion)
	doc.Optional("training_cost", r.Training)
	doc.Optional("replay_cost", r.Replay)
	return doc
}

// Values is a JSON object of measures in their usual order, null where undefined.
func Values(measures []metrics.Measure, values map[string]float64) (object render.Object) {
	for _, m := range measures {
		object.Add(m.Name, valueOf(values, m))
	}
	return object
}
