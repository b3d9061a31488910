package leaderboard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/result"
	"earlymark/simulator/stats"
)

// Options ask for a board other than the stored one. The zero value gives the official board.
type Options struct {
	// RankBy names a measure; an ERDE deadline or a checkpoint that the board lacks is added.
	RankBy string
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
	b, err := order(stored, opt)
	if err != nil {
		return nil, err
	}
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
	if stored.Truth.Classes == nil {
		return nil, fmt.Errorf("test set %q has no labels, so its runs cannot be ranked; give it a truth file", stored.Name)
	}
	if stored.Task == task.Classify && (opt.Params != nil || opt.Deadline != 0 || opt.Prevalence != 0) {
		return nil, fmt.Errorf("board %q classifies texts, so o, p, the false-positive cost, checkpoints, "+
			"a deadline and a prevalence do not apply to it", stored.Name)
	}
	b := &Board{Board: stored, options: opt}
	name := cmp.Or(opt.RankBy, stored.RankBy, stored.Task.RankBy)
	if opt.Params != nil {
		b.Params = *opt.Params
		// A board that ERDE ranks follows it to a new deadline.
		if o := b.Params.O; opt.RankBy == "" && len(o) > 0 && len(b.Params.Including(name).O) > len(o) {
			name = fmt.Sprint("erde", o[0])
		}
	}
	b.Params = b.Params.Including(name)
	b.Measures = b.Board.Measures()
	var err error
	if b.By, err = metrics.Find(b.Measures, name); err != nil {
		return nil, err
	}
	b.RankBy = b.By.Name
	if b.By.Ranking != nil && b.pastDeadline(b.By.Checkpoint) {
		return nil, fmt.Errorf("%s looks at a round after the deadline; rank by another measure", b.By.Name)
	}
	if opt.Prevalence != 0 {
		b.Measures = b.Params.Decision()
		switch {
		case b.By.Ranking != nil:
			return nil, fmt.Errorf("%s cannot be weighed to another prevalence; rank by a measure of decisions", b.By.Name)
		case b.Positives() == len(b.Truth.Labels):
			return nil, errors.New("the test set has no negatives to weigh to another prevalence")
		}
	}
	return b, b.checkPublished()
}

// order makes a board without statistics.
func order(stored result.Board, opt Options) (*Board, error) {
	b, err := prepare(stored, opt)
	if err != nil {
		return nil, err
	}
	b.scoreAll()
	for _, p := range opt.Published {
		b.Rows = append(b.Rows, p.row(b))
	}
	slices.SortStableFunc(b.Rows, b.byMerit)
	if opt.BestPerTeam {
		seen := map[entrant]bool{}
		b.Rows = slices.DeleteFunc(b.Rows, func(r Row) bool {
			later := seen[b.entrant(r)]
			seen[b.entrant(r)] = true
			return later
		})
	}
	b.number(Row.Ranked, func(r *Row, rank int) { r.Rank = rank })
	b.number(func(r Row) bool { return !r.Failed() }, func(r *Row, place int) { r.Place = place })
	return b, nil
}

func (b *Board) value(r Row) float64 { return r.Values[b.By.Name] }

func (b *Board) byMerit(x, y Row) int {
	switch {
	case x.Failed() != y.Failed():
		return map[bool]int{true: 1, false: -1}[x.Failed()]
	case b.By.Better(b.value(x), b.value(y)):
		return -1
	case b.By.Better(b.value(y), b.value(x)):
		return 1
	}
	return cmp.Compare(x.Name, y.Name)
}

// pick gives some of the rows, and where they stand in Rows.
func (b *Board) pick(keep func(Row) bool) (rows []Row, at []int) {
	for i, r := range b.Rows {
		if keep(r) {
			rows, at = append(rows, r), append(at, i)
		}
	}
	return rows, at
}

// number ranks some of the rows among themselves.
func (b *Board) number(counts func(Row) bool, set func(*Row, int)) {
	rows, at := b.pick(counts)
	values := make([]float64, len(rows))
	for i, r := range rows {
		values[i] = b.value(r)
	}
	for i, rank := range stats.Ranks(values, b.By) {
		set(&b.Rows[at[i]], rank)
	}
}

// An entrant is what holds one row of the board: a run or, if only their best runs count, a team.
type entrant struct{ team, run, source string }

func (b *Board) entrant(r Row) entrant {
	if b.options.BestPerTeam && r.Team != "" {
		return entrant{team: r.Team, source: r.Published}
	}
	return entrant{run: r.Name, source: r.Published}
}
