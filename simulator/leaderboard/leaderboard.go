// Package leaderboard ranks the runs of a stored board, and says which differences are real.
//
// [Rank] computes one value, a [Board], that holds every figure. Each figure is defined once as a typed
// column, and every table and format takes its columns from there, so no two can disagree. Nothing here
// starts a plugin or is kept: under any [Options], a board is a function of the traces, the truth and the seed.
package leaderboard

import (
	"slices"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/result"
)

// A Board is a ranked leaderboard.
type Board struct {
	// Board is the stored board, with the Params that are in force.
	result.Board
	// Measures are the columns, and By is the one that ranks.
	Measures []metrics.Measure
	By       metrics.Measure
	// Rows are the runs with results, in order of merit, by name among equals. Undefined values come last.
	Rows []Row
	// Failures are the runs without results, by name.
	Failures []result.Entry
	// Published results are listed among the runs.
	Published []Published
	// Draws is the number of bootstrap samples behind the intervals and tests, or 0 without statistics.
	Draws int
	// Pairs are the tests on By of each row against each later one. An undefined value has none.
	Pairs []Pair
	// Tradeoff names the two things on which Row.Pareto is judged, or is empty if it is not.
	Tradeoff string
	// WhatIf is nil under the official rules.
	WhatIf *WhatIf

	options Options
}

// A Row is a run with results. Over several seeds its values and costs are means, and its trace,
// schedule and answers are the first seed's.
type Row struct {
	result.Entry
	// Rank counts from 1; equal values share one.
	Rank int
	// Values holds every measure by name, and a classifier's figures by class, as in "recall:NAG". Spread holds
	// their standard deviations over the seeds. Both are NaN where undefined.
	Values, Spread map[string]float64
	// Replicates has a row for each seed, without statistics.
	Replicates []Row
	// Intervals are the 95% intervals of By and of all measures that do not look at a ranking. An
	// undefined value has none.
	Intervals map[string]stats.Interval
	// RankRange is the best and the worst rank that the paired tests leave open, or zeros.
	RankRange [2]int
	// Stability[k] is the share of bootstrap samples in which the run has rank k+1.
	Stability []float64
	// Pareto says that no other run is as good on both sides of the board's Tradeoff and better on one.
	Pareto bool
	// OfficialRank is the rank of the run, or of its team, under the official rules. It is 0 on
	// the official board.
	OfficialRank int

	// Answers holds for each subject the round of the alert, or 0; for classification, an index
	// into Classes.
	Answers []int
	// Predicted holds each subject's class, as an index into Classes. It is nil with one score a post.
	Predicted []int
	// Classes are the truth's, followed by any that only this run gives. They index Confusion.
	Classes   []string
	Confusion metrics.Confusion
}

// Unfinished marks a run that is still playing or stopped early. It is scored on what it sent.
func (r Row) Unfinished() bool {
	return slices.ContainsFunc(r.All(), func(e result.Entry) bool { return e.Trace != nil && !e.Trace.Finished })
}

// Unconfined marks a run whose plugin could have read the truth.
func (r Row) Unconfined() bool { return r.Cost().Unconfined }

// Cost is that of training and replay together. It is zero where nothing was recorded.
func (r Row) Cost() result.Cost { return r.Training.Plus(r.Replay) }

// A Pair is the test of one row against another.
type Pair struct {
	// A and B index the board's Rows, where A comes first.
	A, B int
	// Difference is A's value minus B's.
	Difference float64
	// P is the two-sided p-value, and Adjusted is P after Holm's correction over all pairs.
	P, Adjusted float64
}

// Significant reports whether the difference holds at the 5% level, over all pairs together.
func (p Pair) Significant() bool { return p.Adjusted <= stats.Alpha }

// A WhatIf says how a board departs from the official one.
type WhatIf struct {
	// Changes describes each changed rule, such as "a deadline after 10 posts".
	Changes []string
	// Tau is Kendall's tau-b between the official order and this one, NaN if either is all ties.
	Tau float64
	// Deadline is as in [Options].
	Deadline int
}
