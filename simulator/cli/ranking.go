package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"earlymark/harness/table"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

// ranking holds the flags that say what is on a board.
type ranking struct {
	options leaderboard.Options
	files   []string
	columns table.Columns
	tables  [][]leaderboard.Published
}

func (r *ranking) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&r.options.RankBy, "rank-by", "", "rank by this `measure`, such as f1, erde50 or ndcg@10/100")
	flags.StringArrayVar(&r.files, "published", nil, "list the published results in this `file` among the runs (repeatable)")
	registerColumns(cmd, &r.columns, "published-columns", "the published tables", "run=System")
	flags.BoolVar(&r.options.NoStatistics, "no-statistics", false, "leave out intervals and tests")
}

func (r *ranking) readPublished() error {
	for _, path := range r.files[len(r.tables):] {
		lines, err := leaderboard.ReadPublished(path, r.columns)
		if err != nil {
			return err
		}
		r.tables = append(r.tables, lines)
	}
	return nil
}

// published gives each board its lines of the published tables.
func (r *ranking) published(boards []result.Board) ([][]leaderboard.Published, error) {
	if err := r.readPublished(); err != nil || len(boards) == 0 {
		return nil, err
	}
	published := make([][]leaderboard.Published, len(boards))
	for i, lines := range r.tables {
		picked, err := leaderboard.PublishedFor(boards, lines)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.files[i], err)
		}
		for board := range boards {
			published[board] = append(published[board], picked[board]...)
		}
	}
	return published, nil
}

// rank ranks labelled boards, under other rules if there are any.
func (r *ranking) rank(boards []result.Board, other *rules) ([]*leaderboard.Board, error) {
	published, err := r.published(boards)
	if err != nil {
		return nil, err
	}
	ranked := make([]*leaderboard.Board, len(boards))
	for i, b := range boards {
		options, err := other.change(r.options, b)
		if err != nil {
			return nil, err
		}
		options.Published = published[i]
		if ranked[i], err = leaderboard.Rank(b, options); err != nil {
			return nil, err
		}
	}
	return ranked, nil
}
