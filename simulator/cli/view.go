package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"earlymark/harness/metrics"
	"earlymark/harness/sdk"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
	"earlymark/simulator/store"
)

// A view holds the flags of every command that prints leaderboards.
type view struct {
	layout  render.Layout
	options leaderboard.Options
}

// registerFormat adds --format to a command.
func registerFormat(cmd *cobra.Command, format *grid.Format) {
	cmd.Flags().Var(format, "format", grid.Formats)
}

func (v *view) register(cmd *cobra.Command) {
	registerFormat(cmd, &v.layout.Format)
	flags := cmd.Flags()
	flags.StringVar(&v.options.RankBy, "rank-by", "", "rank by this `measure`, such as f1, erde50 or ndcg@10/100")
	flags.BoolVar(&v.layout.Details, "details", false, "add the paired tests, rank stability and every confusion matrix")
	flags.BoolVar(&v.options.NoStatistics, "no-statistics", false, "leave out intervals and tests")
}

// check refuses flags that cannot work on a task, before any work is done.
func (v *view) check(task sdk.Task, params metrics.Params) error {
	if v.options.RankBy == "" {
		return nil
	}
	measures := store.Board{Task: task, Params: params.Including(v.options.RankBy)}.Measures()
	if _, err := metrics.Find(measures, v.options.RankBy); err != nil {
		return fmt.Errorf("--rank-by: %w", err)
	}
	return nil
}

// show ranks and prints boards. It returns errFailed if a run on them has failed.
func (a *app) show(v *view, boards []store.Board) error {
	var ranked []*leaderboard.Board
	var outcome error
	for _, stored := range boards {
		if slices.ContainsFunc(stored.Runs, func(r store.Run) bool { return r.Error != "" }) {
			outcome = errFailed
		}
		if stored.Truth.Classes == nil {
			a.note("test set %q has no labels, so its runs are not ranked", stored.Name)
			continue
		}
		b, err := leaderboard.Rank(stored, v.options)
		if err != nil {
			return err
		}
		ranked = append(ranked, b)
	}
	if err := render.Write(a.stdout, ranked, v.layout); err != nil {
		return err
	}
	return outcome
}
