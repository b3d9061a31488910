package leaderboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"earlymark/harness/metrics"
	"earlymark/harness/sdk"
	"earlymark/simulator/store"
)

// Options ask for a board other than the stored one. The zero value gives the official board.
type Options struct {
	// RankBy names a measure; an ERDE deadline that the board lacks is added.
	RankBy string
	// Params replace the board's.
	Params *metrics.Params
	// Deadline ends the campaign after this many posts: later alerts and scores do not count.
	Deadline int
	// Prevalence weighs the negatives so that positives make up this share of the subjects.
	Prevalence float64
	// BestPerTeam keeps each team's best run. A run without a team is its own.
	BestPerTeam bool
	// NoStatistics leaves out intervals, stability and tests.
	NoStatistics bool
}

// Rank scores and orders the runs of a board.
func Rank(stored store.Board, opt Options) (*Board, error) {
	if stored.Truth.Classes == nil {
		return nil, fmt.Errorf("test set %q has no labels, so its runs cannot be ranked; "+
			"give it a truth file, or write submission files with `earlymark export`", stored.Name)
	}
	name := cmp.Or(opt.RankBy, stored.RankBy, store.DefaultRankBy(stored.Task))
	stored.Params = stored.Params.Including(name)
	b := &Board{Board: stored, Measures: stored.Measures()}
	var err error
	if b.By, err = metrics.Find(b.Measures, name); err != nil {
		return nil, err
	}
	for _, run := range stored.Runs {
		b.Rows = append(b.Rows, score(stored, run))
	}
	slices.SortFunc(b.Rows, func(x, y Row) int { return cmp.Compare(x.Name, y.Name) })
	for i := range b.Rows {
		if r := &b.Rows[i]; r.Ranked() {
			r.Rank = 1
			for _, other := range b.Rows {
				if other.Ranked() && b.By.Better(other.Values[b.By.Name], r.Values[b.By.Name]) {
					r.Rank++
				}
			}
			r.Place = r.Rank
		}
	}
	slices.SortStableFunc(b.Rows, func(x, y Row) int { return cmp.Compare(uint(x.Place-1), uint(y.Place-1)) })
	return b, nil
}

// Measure gives every measure of a run on a labelled board, NaN where it is undefined.
func Measure(b store.Board, r store.Run) map[string]float64 { return score(b, r).Values }

func score(b store.Board, run store.Run) Row {
	row := Row{Run: run, Values: map[string]float64{}}
	for _, m := range b.Measures() {
		row.Values[m.Name] = math.NaN()
		switch {
		case run.Error != "":
		case b.Task == sdk.Classify:
			row.Answers, row.Classes = run.Predictions(b.Truth)
			row.Confusion = metrics.Confuse(b.Truth.Labels, row.Answers, len(row.Classes))
			row.Values[m.Name] = m.Class(row.Confusion)
		case m.Decision != nil:
			if row.Answers == nil {
				row.Answers = run.Alerts()
			}
			row.Values[m.Name] = m.Decision(metrics.Tally(b.Truth.Labels, row.Answers))
		default:
			if scores := run.Trace.ScoresAfter(m.Checkpoint); scores != nil {
				row.Values[m.Name] = m.Ranking(metrics.Rank(b.Truth.Labels, scores))
			}
		}
	}
	return row
}

// MostTested is the most runs whose pairs are tested: the work grows with the fourth power.
const MostTested = 150
