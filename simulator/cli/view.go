package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/sdk"
	"earlymark/simulator/campaign"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
	"earlymark/simulator/store"
)

// A view holds the flags of every command that makes runs and prints their leaderboards.
type view struct {
	ranking
	display
}

func (v *view) register(cmd *cobra.Command) {
	v.ranking.register(cmd)
	v.display.register(cmd)
}

// check refuses flags that cannot work on a task, before any work is done.
func (v *view) check(task sdk.Task, params metrics.Params) error {
	measures := store.Board{Task: task, Params: params.Including(v.options.RankBy)}.Measures()
	if v.options.RankBy != "" {
		if _, err := metrics.Find(measures, v.options.RankBy); err != nil {
			return fmt.Errorf("--rank-by: %w", err)
		}
	}
	for _, name := range v.pivot.Measures {
		if _, err := metrics.Find(measures, name); err != nil {
			return fmt.Errorf("--cells: %w", err)
		}
	}
	return errors.Join(v.settle(), v.readPublished())
}

// rehearse is check for a campaign. It also shows the boards to nobody, as if every run had failed,
// so that a pivot or a published table that does not fit is refused before hours of work.
func (v *view) rehearse(c *campaign.Campaign) error {
	if err := v.check(c.Task, c.Params); err != nil {
		return err
	}
	var runs []store.Run
	for _, run := range c.Runs {
		runs = append(runs, store.Run{Name: run.Name, Axes: run.Axes, Error: "not started"})
	}
	var boards []store.Board
	for _, test := range c.Tests {
		boards = append(boards, store.Board{
			Name: test.Name, Task: c.Task, Params: c.Params, RankBy: c.RankBy, Runs: runs,
			Truth: collection.Truth{Classes: collection.Binary()},
		})
	}
	if err := (&app{stdout: io.Discard, stderr: io.Discard}).show(v, boards); !errors.Is(err, errFailed) {
		return err
	}
	return nil
}

// show ranks and prints boards. It returns errFailed if a run on them has failed.
func (a *app) show(v *view, boards []store.Board) error {
	labelled := a.labelled(boards)
	for i := range labelled { // these runs have no earlier order to be compared with
		if v.options.RankBy != "" {
			labelled[i].RankBy = v.options.RankBy
		}
	}
	ranked, err := v.rank(labelled, nil)
	if err == nil {
		err = a.print(&v.display, ranked)
	}
	if err == nil && slices.ContainsFunc(boards, hasFailure) {
		return errFailed
	}
	return err
}

func hasFailure(b store.Board) bool {
	return slices.ContainsFunc(b.Runs, func(r store.Run) bool { return r.Error != "" })
}

// labelled leaves out the boards that cannot be ranked, and says so.
func (a *app) labelled(boards []store.Board) []store.Board {
	return slices.DeleteFunc(slices.Clone(boards), func(b store.Board) bool {
		if b.Truth.Classes == nil {
			a.note("test set %q has no labels, so its runs are not ranked", b.Name)
		}
		return b.Truth.Classes == nil
	})
}

// ranking holds the flags that say what is on a board.
type ranking struct {
	options leaderboard.Options
	files   []string
	tables  [][]leaderboard.Published
}

func (r *ranking) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&r.options.RankBy, "rank-by", "", "rank by this `measure`, such as f1, erde50 or ndcg@10/100")
	flags.StringArrayVar(&r.files, "published", nil, "list the published results in this `file` among the runs (repeatable)")
	flags.BoolVar(&r.options.NoStatistics, "no-statistics", false, "leave out intervals and tests")
}

func (r *ranking) readPublished() error {
	for _, path := range r.files[len(r.tables):] {
		lines, err := leaderboard.ReadPublished(path)
		if err != nil {
			return err
		}
		r.tables = append(r.tables, lines)
	}
	return nil
}

// rank ranks labelled boards, under other rules if there are any.
func (r *ranking) rank(boards []store.Board, other *rules) ([]*leaderboard.Board, error) {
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

// display holds the flags that say how boards are printed.
type display struct {
	layout  render.Layout
	pivot   render.Pivot
	pivoted bool
}

// registerFormat adds --format to a command.
func registerFormat(cmd *cobra.Command, format *grid.Format) {
	cmd.Flags().Var(format, "format", grid.Formats)
}

func (d *display) register(cmd *cobra.Command) {
	registerFormat(cmd, &d.layout.Format)
	flags := cmd.Flags()
	flags.BoolVar(&d.layout.Details, "details", false, "add the paired tests, rank stability and every confusion matrix")
	flags.BoolVar(&d.pivoted, "pivot", false, "show crossed runs as a pivot table")
	flags.StringSliceVar(&d.pivot.Rows, "rows", nil, "the `axes` down the side of the pivot table")
	flags.StringSliceVar(&d.pivot.Columns, "columns", nil, "the `axes` across the top of the pivot table")
	flags.StringSliceVar(&d.pivot.Measures, "cells", nil, "the `measures` in the pivot table")
}

// settle completes the layout: any flag about the pivot table asks for one.
func (d *display) settle() error {
	if !d.pivoted && d.pivot.Rows == nil && d.pivot.Columns == nil && d.pivot.Measures == nil {
		return nil
	}
	if d.layout.Format == grid.JSON {
		return errors.New("a pivot table has no JSON form; the plain JSON lists each run's axes")
	}
	d.layout.Pivot = &d.pivot
	return nil
}

func (a *app) print(d *display, boards []*leaderboard.Board) error {
	if err := d.settle(); err != nil {
		return err
	}
	return render.Write(a.stdout, boards, d.layout)
}
