package leaderboard

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/result"
)

// Options ask for a board other than the stored one. The zero value gives the official board.
type Options struct {
	// RankBy names a measure; an ERDE deadline or a checkpoint that the board lacks is added.
	RankBy string
	// Also names measures to add, of those that a task has only on request.
	Also []string
	// Params replace the board's.
	Params *metrics.Params
	// Deadline ends the campaign after this many posts: later alerts and scores do not count.
	Deadline int
	// Prevalence weighs the negatives so that positives make up this share of the subjects.
	Prevalence float64
	// BestPerTeam keeps each team's best run. A run without a team is its own.
	BestPerTeam bool
	// Published rows are listed among the runs.
	Published []Published
	// NoStatistics leaves out intervals, stability and tests.
	NoStatistics bool
}

// Rank scores and orders the runs of a board.
func Rank(stored result.Board, opt Options) (*Board, error) {
	b, err := prepare(stored, opt)
	if err != nil {
		return nil, err
	}
	b.order()
	if err := b.compareWithOfficial(stored); err != nil {
		return nil, err
	}
	b.findPareto()
	if !opt.NoStatistics {
		b.test(b.resample())
	}
	return b, nil
}

// prepare settles the rules, and scores nothing yet.
func prepare(stored result.Board, opt Options) (*Board, error) {
	if !stored.Labelled() {
		return nil, fmt.Errorf("test set %q has no labels, so its runs cannot be ranked; give it a truth file", stored.Name)
	}
	b, err := withRules(stored, opt)
	if err == nil && opt.Prevalence != 0 && b.Positives() == len(b.Truth.Labels) {
		return nil, errors.New("the test set has no negatives to weigh to another prevalence")
	}
	return b, err
}

// withRules is the part of prepare that needs no truth.
func withRules(stored result.Board, opt Options) (*Board, error) {
	if !stored.Task.Rounds && (opt.Params != nil || opt.Deadline != 0 || opt.Prevalence != 0) {
		return nil, fmt.Errorf("board %q classifies texts, so o, p, the false-positive cost, checkpoints, "+
			"a deadline and a prevalence do not apply to it", stored.Name)
	}
	b := &Board{Board: stored, Published: opt.Published, options: opt}
	name := cmp.Or(opt.RankBy, stored.RankBy, stored.Task.RankBy)
	if opt.Params != nil {
		b.Params = *opt.Params
		// A board that ERDE ranks follows it to a new deadline.
		if o := b.Params.O; opt.RankBy == "" && len(o) > 0 && len(b.Params.Including(name).O) > len(o) {
			name = fmt.Sprint("erde", o[0])
		}
	}
	b.Params = b.Params.Including(name)
	b.Measures = metrics.Offering(b.Board.Measures(), append([]string{name}, opt.Also...)...)
	var err error
	if b.By, err = metrics.Find(b.Measures, name); err != nil {
		return nil, fmt.Errorf("--rank-by: %w", err)
	}
	b.RankBy = b.By.Name
	if b.By.Ranking != nil && b.pastDeadline(b.By.Checkpoint) {
		return nil, fmt.Errorf("%s looks at a round after the deadline; rank by another measure", b.By.Name)
	}
	if opt.Prevalence != 0 {
		if b.By.Decision == nil {
			return nil, fmt.Errorf("%s cannot be weighed to another prevalence; rank by a measure of decisions", b.By.Name)
		}
		b.Measures = filter(b.Measures, func(m metrics.Measure) bool { return m.Decision != nil })
	}
	return b, b.checkPublished()
}

// order scores the runs, and ranks those that have results.
func (b *Board) order() {
	scored := make([]Row, len(b.Runs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0)) // a schedule takes as much memory as its trace while it decides
	for i, run := range b.Runs {
		group.Go(func() error { scored[i] = b.score(run); return nil })
	}
	_ = group.Wait() // scoring cannot fail
	for _, l := range b.byMerit(linesOf(scored...)) {
		if l.failed() {
			b.Failures = append(b.Failures, l.Entry)
		} else {
			b.Rows = append(b.Rows, l.Row)
		}
	}
	for i, rank := range stats.Ranks(collect(b.Rows, b.value), b.By) {
		b.Rows[i].Rank = rank
	}
}

func (b *Board) value(r Row) float64 { return valueOf(r.Values, b.By) }
