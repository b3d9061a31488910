package leaderboard

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
)

// view is a table for people: it leaves out the columns that no line fills, but for keys and measures.
// Its notes explain the columns that are no measures.
func view(title string, lines []line, columns ...column) render.Table {
	t := tabulate(title, lines, columns...)
	t.Columns = append(t.Columns[:t.Keys], filter(t.Columns[t.Keys:], func(c render.Column) bool { return c.Better != 0 || !c.Empty() })...)
	t.Notes = lo.FilterMap(t.Columns, func(c render.Column, _ int) (string, bool) { return c.Hint, c.Better == 0 && c.Hint != "" })
	return t
}

// telling leaves out the tables that have nothing to say.
func telling(tables ...render.Table) []render.Table {
	return filter(tables, func(t render.Table) bool { return t.Len() > 0 && len(t.Columns) > t.Keys })
}

func (b *Board) unit() string { return lo.Ternary(b.Task.Rounds, "subject", "text") }

func plural(n int, noun string) string { return english.Plural(n, noun, "") }

// Size reads like "24 subjects, 10 positive".
func (b *Board) Size() string {
	labels := lo.Ternary(b.Task.ScorePerClass, plural(len(b.Truth.Classes), "class"), count(b.Positives())+" positive")
	return plural(len(b.Truth.IDs), b.unit()) + ", " + labels
}

func (b *Board) title() string { return fmt.Sprintf("Board %s: %s", b.Name, b.Size()) }

// Standings is the leaderboard proper. On paper and on a page it carries the statistics too.
func (b *Board) Standings(medium render.Medium) render.Table {
	lines, measures, columns := b.lines(), collect(b.Resampled(), measure), []column{rankColumn, nameColumn}
	if len(b.Published) > 0 {
		columns[0] = placeColumn
	}
	switch medium {
	case render.Paper:
		interval := b.intervalColumn()
		if lo.LastOrEmpty(measures).Key != b.By.Name { // or it would pass for its neighbour's
			interval.Heading += " of " + b.By.Title
		}
		measures = append(measures, interval, b.rangeColumn())
	case render.Page:
		lead := measure(b.By)
		lead.Lead = true
		measures = append([]column{wasColumn, lead, b.rangeColumn()}, filter(measures, func(c column) bool { return c.Key != lead.Key })...)
		if len(b.Published) > 0 {
			columns = slices.Insert(columns, 1, rankColumn)
		}
	}
	t := view(b.title()+", ranked by "+b.By.Title, lines, append(columns, measures...)...)
	t.Legend = "column"
	switch {
	case medium == render.Paper && b.Draws > 0:
		t.Notes = []string{b.Method()}
	case medium == render.Page && b.Draws > 0:
		t.Notes = slices.Concat([]string{"Below each value is its 95% interval."}, t.Notes, b.untested())
	}
	t.Notes = slices.Concat(t.Notes, b.Changes(), b.remarks(lines))
	return t
}

// Changes says how the rules differ from the official ones, and with what effect, if they do.
func (b *Board) Changes() []string {
	if b.WhatIf == nil {
		return nil
	}
	moved := len(filter(b.Rows, func(r Row) bool { return r.Rank != r.OfficialRank }))
	effect := fmt.Sprintf("%d runs move", moved)
	if moved < 2 {
		effect = lo.Ternary(moved == 0, "No run moves", "One run moves")
	}
	if !math.IsNaN(b.WhatIf.Tau) {
		effect += fmt.Sprintf("; Kendall's τ against the official order is %.3f", b.WhatIf.Tau)
	}
	return []string{"What if: " + strings.Join(b.WhatIf.Changes, "; ") + ".", effect + "."}
}

// Method names the statistics as a paper must.
func (b *Board) Method() string {
	text := fmt.Sprintf("Intervals of %s: %s, %s draws.", b.By.Title, stats.IntervalName, count(b.Draws))
	if b.Pairs != nil {
		text += fmt.Sprintf(" Rank ranges: %ss on the same draws, with Holm's correction over all pairs at the 5%% level.", stats.TestName)
	}
	return text
}

func (b *Board) untested() []string {
	if b.Draws == 0 || b.Pairs != nil || len(b.Rows) <= MostTested {
		return nil
	}
	return []string{fmt.Sprintf("Paired tests are made for at most %d runs; --best-per-team or `earlymark compare` tests fewer.", MostTested)}
}

// Costs sets what each run used beside what it reached, for the runs whose cost is known.
func (b *Board) Costs() render.Table {
	lines := filter(linesOf(b.Rows...), func(l line) bool { return l.Cost().Wall > 0 })
	t := view("Cost", lines, append([]column{rankColumn, nameColumn, measure(b.By)}, costColumns...)...)
	t.Notes = explain(lines, cachedMark)
	return t
}

// certainty puts the measure that ranks beside its error and its cost.
func (b *Board) certainty(medium render.Medium) render.Table {
	lines := linesOf(b.Rows...)
	columns := []column{rankColumn, nameColumn, wasColumn, measure(b.By), b.rangeColumn()}
	if medium != render.Page { // which has it below the value
		columns = slices.Insert(columns, 4, b.intervalColumn())
	}
	if len(lines) > 1 {
		columns = append(columns, holdsColumn)
	}
	t := view("", lines, append(columns, costColumns...)...)
	applies := map[string]bool{"moves": b.WhatIf != nil, "certainty": b.Draws > 0, "cost": b.Costs().Len() > 0}
	topics := render.List(filter([]string{"moves", "certainty", "cost"}, func(topic string) bool { return applies[topic] }), "and")
	if topics == "" {
		return render.Table{}
	}
	t.Title = strings.ToUpper(topics[:1]) + topics[1:]
	t.Notes = slices.Concat(b.untested(), t.Notes, explain(lines, cachedMark))
	if medium == render.Paper && b.Draws > 0 {
		t.Notes = slices.Insert(t.Notes, 0, b.Method())
	}
	if b.Tradeoff != "" && len(lines) > 1 {
		front := filter(lines, func(l line) bool { return l.Pareto })
		t.Notes = append(t.Notes, fmt.Sprintf("Not beaten on both %s: %s.", b.Tradeoff, labels(front)))
	}
	return t
}

// reachedBy keeps those of the ranking measures whose checkpoint some line has reached.
func reachedBy(lines []line, measures []metrics.Measure) []metrics.Measure {
	return filter(measures, func(m metrics.Measure) bool {
		return m.Ranking != nil && slices.ContainsFunc(lines, func(l line) bool { return !math.IsNaN(valueOf(l.Values, m)) })
	})
}

// checkpointColumn sets a ranking measure under the heading of its checkpoint.
func checkpointColumn(m metrics.Measure) column {
	c := measure(m)
	c.Heading, _, _ = strings.Cut(m.Title, "/")
	c.Short, c.Group = strings.Replace(c.Heading, "NDCG", "N", 1), fmt.Sprintf("after %d", m.Checkpoint)
	return c
}

// rankings shows the checkpoints that some line reached.
func (b *Board) rankings() render.Table {
	lines := filter(b.lines(), func(l line) bool { return len(reachedBy([]line{l}, b.Measures)) > 0 })
	columns := append([]column{nameColumn}, collect(reachedBy(lines, b.Measures), checkpointColumn)...)
	t := view("Ranking by score, after so many posts (↑ higher is better)", lines, columns...)
	t.Notes = []string{"Precision and NDCG among the subjects with the 10 or 100 highest scores."}
	if slices.ContainsFunc(b.Measures, func(m metrics.Measure) bool { return m.Ranking != nil && m.Depth != 10 && m.Depth != 100 }) {
		t.Notes = []string{"A measure @K looks at the subjects with the K highest scores, and AUC at all."}
	}
	return t
}

// classes gives each run's figures for each class of the truth.
func (b *Board) classes() render.Table {
	columns := []column{nameColumn}
	for i, class := range b.Truth.Classes {
		columns = append(columns, classColumns(class, fmt.Sprintf("%s (%s)", class, count(lo.Count(b.Truth.Labels, i))))...)
	}
	return view("By class", filter(linesOf(b.Rows...), func(l line) bool { return l.Confusion != nil }), columns...)
}

// Supplements are the tables that go below the standings on a page.
func (b *Board) Supplements() []render.Table {
	tables := []render.Table{b.certainty(render.Page), b.rankings(), b.classes()}
	headline := *b
	headline.Measures = filter(b.Measures, b.headline)
	if pivot, err := (Pivot{}).table(&headline, render.Page); err == nil && len(axesOf(b.Runs)) > 1 {
		pivot.Title = "Crossed runs"
		tables = append(tables, pivot)
	}
	return telling(tables...)
}
