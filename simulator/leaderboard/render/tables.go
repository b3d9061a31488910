package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/stats"
)

// tables is a board for people. A table that has nothing to say is left out.
func tables(b *leaderboard.Board, layout Layout) []grid.Grid {
	runs := filter(b.Rows, leaderboard.Row.Ranked)
	grids := []grid.Grid{standings(b, layout.Format)}
	if len(runs) == 0 {
		return grids
	}
	grids = slices.Concat(grids, certainty(b, runs, layout.Format), rankings(b), tuned(runs), classes(b, runs))
	if !layout.Details {
		return append(grids, confusions(runs[:1])...)
	}
	return slices.Concat(grids, confusions(runs), stability(b, runs), pairs(b))
}

// standings is the leaderboard proper. On paper, where a table must stand alone, it carries the
// statistics too.
func standings(b *leaderboard.Board, format grid.Format) grid.Grid {
	s := newSheet(subject(b)+", ranked by "+b.By.Title, b.Rows)
	if hasPublished(b) {
		s.add("Place", func(r leaderboard.Row) grid.Cell { return grid.Float(known(r.Place), 0) })
	} else {
		s.add("Rank", func(r leaderboard.Row) grid.Cell { return grid.Float(known(r.Rank), 0) })
	}
	s.names(Label)
	s.Shorter = strings.NewReplacer("Rank", "#", "Place", "#", "Latency", "Lat.", "Flatency", "Flat.")
	for _, m := range b.Resampled() {
		s.measure(Heading(m), m)
	}
	s.note("%s", legend(format, "column"))
	if format == grid.LaTeX && b.Draws > 0 {
		addCertainty(s, b)
		s.note("%s", Method(b))
	}
	explainChanges(s, b)
	explainMarks(s)
	return s.Grid
}

// subject says what a table is about.
func subject(b *leaderboard.Board) string {
	size := fmt.Sprintf("%s texts, %d classes", count(len(b.Truth.IDs)), len(b.Truth.Classes))
	if b.Task != task.Classify {
		size = fmt.Sprintf("%s subjects, %s positive", count(len(b.Truth.IDs)), count(b.Positives()))
	}
	return fmt.Sprintf("Board %s: %s", b.Name, size)
}

func legend(format grid.Format, bestOf string) string {
	if format == grid.Markdown || format == grid.LaTeX {
		return "↑ higher is better, ↓ lower is better; the best of each " + bestOf + " is bold."
	}
	return "↑ higher is better   ↓ lower is better   * best of each " + bestOf
}

func explainChanges(s *sheet, b *leaderboard.Board) {
	if b.WhatIf != nil {
		s.note("What if: %s.", strings.Join(b.WhatIf.Changes, "; "))
		s.note("%s", agreement(b))
	}
}

func agreement(b *leaderboard.Board) string {
	moved := len(filter(b.Rows, func(r leaderboard.Row) bool { return r.Rank != r.OfficialRank }))
	text := map[int]string{0: "No run moves", 1: "One run moves"}[moved]
	if text == "" {
		text = fmt.Sprintf("%d runs move", moved)
	}
	if math.IsNaN(b.WhatIf.Tau) {
		return text + "."
	}
	return fmt.Sprintf("%s; Kendall's τ against the official order is %.3f.", text, b.WhatIf.Tau)
}

func explainMarks(s *sheet) {
	if s.has(leaderboard.Row.Unfinished) {
		s.note("An unfinished run has not answered every round, and is scored on what it sent.")
	}
	if s.has(leaderboard.Row.Unconfined) {
		s.note("An unconfined run's plugin was free to read the truth and later posts.")
	}
	var sources []string
	for _, r := range s.rows {
		if r.Published != "" && !slices.Contains(sources, r.Published) {
			sources = append(sources, r.Published)
		}
	}
	if sources != nil {
		s.note("Published rows take no part in ranks or tests, and compare only if the test set is the same. Source: %s.",
			strings.Join(sources, "; "))
	}
	for _, r := range filter(s.rows, leaderboard.Row.Failed) {
		cause, _, _ := strings.Cut(r.Error, "\n")
		s.note("Run %q: %s", r.Name, strings.TrimSuffix(strings.TrimSuffix(cause, " and ends:"), "; its output ends:"))
	}
}

// certainty puts the ranking measure beside its error and its cost.
func certainty(b *leaderboard.Board, runs []leaderboard.Row, format grid.Format) []grid.Grid {
	s := newSheet("", runs)
	s.add("Rank", func(r leaderboard.Row) grid.Cell { return grid.Int(r.Rank) })
	s.names(bareName)
	var topics []string
	if b.WhatIf != nil {
		topics = append(topics, "moves")
		s.add("Was", Move)
	}
	s.measure(Heading(b.By), b.By)
	if b.Draws > 0 {
		topics = append(topics, "certainty")
		addCertainty(s, b)
		if format == grid.LaTeX {
			s.note("%s", Method(b))
		}
		switch {
		case b.Pairs != nil:
			s.note("Range: the ranks that paired tests cannot rule out (5%% level, Holm's correction).")
		case len(runs) > leaderboard.MostTested:
			s.note("Paired tests are made for at most %d runs; --best-per-team or `earlymark compare` tests fewer.", leaderboard.MostTested)
		}
		if len(runs) > 1 {
			s.add("Holds", func(r leaderboard.Row) grid.Cell { return Percent(Holds(r)) })
			s.note("Holds: how often the run keeps its rank when the test set is resampled.")
		}
	}
	if s.has(func(r leaderboard.Row) bool { return r.Cost().Wall > 0 }) {
		topics = append(topics, "cost")
		addCost(s)
	}
	if topics == nil {
		return nil
	}
	if b.Tradeoff != "" && len(runs) > 1 {
		var names []string
		for _, r := range filter(runs, func(r leaderboard.Row) bool { return r.Pareto }) {
			names = append(names, r.Name)
		}
		s.note("Not beaten on both %s: %s.", b.Tradeoff, strings.Join(names, ", "))
	}
	s.Title = strings.Join(topics, ", ")
	if comma := strings.LastIndex(s.Title, ","); comma >= 0 {
		s.Title = s.Title[:comma] + " and" + s.Title[comma+1:]
	}
	s.Title = strings.ToUpper(s.Title[:1]) + s.Title[1:]
	return []grid.Grid{s.Grid}
}

// Move is the official rank of a run under other rules, and how far it has moved.
func Move(r leaderboard.Row) grid.Cell {
	switch gain := r.OfficialRank - r.Rank; {
	case gain > 0:
		return grid.Figure(fmt.Sprintf("%d (↑%d)", r.OfficialRank, gain))
	case gain < 0:
		return grid.Figure(fmt.Sprintf("%d (↓%d)", r.OfficialRank, -gain))
	}
	return grid.Figure("same")
}

func addCertainty(s *sheet, b *leaderboard.Board) {
	s.add("95% interval", func(r leaderboard.Row) grid.Cell { return intervalCell(b.By, interval(r, b.By)) })
	if b.Pairs != nil {
		s.add("Range", func(r leaderboard.Row) grid.Cell { return Range(r.RankRange) })
	}
}

func addCost(s *sheet) {
	if s.has(func(r leaderboard.Row) bool { return r.Training.Wall > 0 }) {
		s.add("Training", func(r leaderboard.Row) grid.Cell { return Duration(r.Training.Wall) })
	}
	s.add("Replay", func(r leaderboard.Row) grid.Cell { return Duration(r.Replay.Wall) })
	if s.has(func(r leaderboard.Row) bool { return r.Cost().CPU > 0 }) {
		s.add("CPU", func(r leaderboard.Row) grid.Cell { return Duration(r.Cost().CPU) })
		s.add("Memory", func(r leaderboard.Row) grid.Cell { return Memory(r.Cost().PeakMemory) })
	}
}

// Method names the statistics as a paper must.
func Method(b *leaderboard.Board) string {
	text := fmt.Sprintf("Intervals of %s: %s, %s draws.", b.By.Title, stats.IntervalName, count(b.Draws))
	if b.Pairs != nil {
		text += fmt.Sprintf(" Rank ranges: %ss on the same draws, "+
			"with Holm's correction over all pairs at the 5%% level.", stats.TestName)
	}
	return text
}

// rankings shows the checkpoints that some row reached.
func rankings(b *leaderboard.Board) []grid.Grid {
	defined := func(m metrics.Measure) func(leaderboard.Row) bool {
		return func(r leaderboard.Row) bool { return m.Ranking != nil && !math.IsNaN(r.Values[m.Name]) }
	}
	s := newSheet("Ranking by score, after so many posts (↑ higher is better)", filter(b.Rows, func(r leaderboard.Row) bool {
		return slices.ContainsFunc(b.Measures, func(m metrics.Measure) bool { return defined(m)(r) })
	}))
	s.names(bareName)
	for _, m := range b.Measures {
		if s.has(defined(m)) {
			heading, _, _ := strings.Cut(m.Title, "/")
			s.measure(heading, m)
			s.under(fmt.Sprintf("after %d", m.Checkpoint), 1)
		}
	}
	if len(s.rows) == 0 {
		return nil
	}
	s.Shorter = strings.NewReplacer("NDCG", "N")
	s.note("Precision and NDCG among the subjects with the 10 or 100 highest scores.")
	return []grid.Grid{s.Grid}
}

func tuned(runs []leaderboard.Row) []grid.Grid {
	s := newSheet("Tuned schedules", filter(runs, func(r leaderboard.Row) bool {
		return r.Schedule != nil && r.Provenance.Tuning != nil
	}))
	if len(s.rows) == 0 {
		return nil
	}
	s.names(bareName)
	s.add("For", func(r leaderboard.Row) grid.Cell { return grid.Text(r.Provenance.Tuning.Measure) })
	s.add("Schedule", func(r leaderboard.Row) grid.Cell { return grid.Text(r.Schedule.String()) })
	return []grid.Grid{s.Grid}
}
