package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/edition"
	"earlymark/harness/metrics"
	"earlymark/harness/table"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

// Rules change the parameters of the measures of early detection. What is nil stays as it is.
type Rules struct {
	// Edition replaces all the parameters and the order, before the other fields apply.
	Edition           *edition.Edition
	O, Checkpoints    []int
	P, FalseAlarmCost *float64
}

func (r Rules) given() bool { return !reflect.ValueOf(r).IsZero() }

// Apply returns params with the values that were given in their place.
func (r Rules) Apply(params metrics.Params) (metrics.Params, error) {
	if r.Edition != nil {
		params = r.Edition.Params()
	}
	if r.O != nil {
		params.O = r.O
	}
	if r.Checkpoints != nil {
		params.Checkpoints = r.Checkpoints
	}
	params.P, params.FalseAlarmCost = *cmp.Or(r.P, &params.P), cmp.Or(r.FalseAlarmCost, params.FalseAlarmCost)
	return params, params.Check()
}

// A Ranking says how boards are ranked. The zero value ranks each by its own rules.
type Ranking struct {
	leaderboard.Options
	Rules Rules

	published []publishedTable
}

type publishedTable struct {
	path  string
	lines []leaderboard.Published
}

// ReadPublished adds a file of published results to list among the runs, each line on the board that it names.
func (how *Ranking) ReadPublished(path string, columns table.Columns) error {
	lines, err := leaderboard.ReadPublished(path, columns)
	how.published = append(how.published, publishedTable{path, lines})
	return err
}

// Check refuses a ranking or a layout that cannot work on some boards, whose runs need only their names and axes.
func (how Ranking) Check(layout leaderboard.Layout, boards ...result.Board) error {
	options, err := how.options(boards...)
	for i := range options {
		err = cmp.Or(err, leaderboard.Check(boards[i], options[i], layout))
	}
	return err
}

// options gives those for each of some boards.
func (how Ranking) options(boards ...result.Board) ([]leaderboard.Options, error) {
	if how.Deadline < 0 {
		return nil, errors.New("the deadline must be a number of posts from 1")
	}
	if share := how.Prevalence; share != 0 && !(share >= 1e-9 && share < 1) {
		return nil, errors.New("the prevalence must be above 0 and below 1; write 2% as 0.02")
	}
	options := slices.Repeat([]leaderboard.Options{how.Options}, len(boards))
	for i, b := range boards {
		rules := how.Rules
		if e := rules.Edition; e != nil {
			if err := e.Fits(b.Task); err != nil {
				return nil, fmt.Errorf("board %q: %w", b.Name, err)
			}
			if options[i].RankBy = cmp.Or(how.RankBy, e.RankBy); !b.Task.Rounds { // it has no parameters
				rules.Edition = nil
			}
		}
		if rules.given() {
			params, err := rules.Apply(b.Params)
			if options[i].Params = &params; err != nil && b.Task.Rounds { // otherwise ranking says that none apply
				return nil, err
			}
		}
	}
	for _, table := range how.published {
		picked, err := leaderboard.PublishedFor(boards, table.lines)
		if err != nil && boards != nil {
			return nil, fmt.Errorf("%s: %w", table.path, err)
		}
		for i := range picked {
			options[i].Published = slices.Concat(options[i].Published, picked[i])
		}
	}
	return options, nil
}

// Rank ranks the boards that have labels. [leaderboard.Write] prints them in any format.
func (r *Results) Rank(how Ranking) ([]*leaderboard.Board, error) {
	boards := r.labelled(r.Boards)
	options, err := how.options(boards...)
	ranked := make([]*leaderboard.Board, len(boards))
	for i := 0; i < len(boards) && err == nil; i++ {
		ranked[i], err = leaderboard.Rank(boards[i], options[i])
	}
	return ranked, err
}

// Compare tests run a against run b, on the one board that has both and on the measure that ranks it.
func (r *Results) Compare(a, b string, how Ranking) (*leaderboard.Comparison, error) {
	has := func(board result.Board) int {
		return lo.CountBy([]string{a, b}, func(name string) bool {
			return slices.ContainsFunc(board.Runs, func(e result.Entry) bool { return e.Name == name })
		})
	}
	if both := lo.Filter(r.Boards, func(board result.Board, _ int) bool { return has(board) == 2 }); len(both) > 1 {
		return nil, fmt.Errorf("several boards have both runs (%s); pick one with --board", boardNames(both))
	}
	closest := slices.MaxFunc(r.Boards, func(x, y result.Board) int { return has(x) - has(y) }) // it says what it lacks
	options, err := how.options(closest)
	if err != nil {
		return nil, err
	}
	return leaderboard.Compare(closest, a, b, options[0])
}
