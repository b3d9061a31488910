package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/campaign"
	"earlymark/simulator/result"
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
func (v *view) check(kind task.Task, params metrics.Params) error {
	measures := result.Board{Task: kind, Params: params.Including(v.options.RankBy)}.Measures()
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
	var runs []result.Entry
	for _, run := range c.Runs {
		runs = append(runs, result.Entry{Name: run.Name, Axes: run.Axes, Error: "not started"})
	}
	var boards []result.Board
	for _, test := range c.Tests {
		boards = append(boards, result.Board{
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
func (a *app) show(v *view, boards []result.Board) error {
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

func hasFailure(b result.Board) bool {
	return slices.ContainsFunc(b.Runs, func(r result.Entry) bool { return r.Error != "" })
}

// labelled leaves out the boards that cannot be ranked, and says so.
func (a *app) labelled(boards []result.Board) []result.Board {
	return slices.DeleteFunc(slices.Clone(boards), func(b result.Board) bool {
		if b.Truth.Classes == nil {
			a.note("test set %q has no labels, so its runs are not ranked", b.Name)
		}
		return b.Truth.Classes == nil
	})
}
