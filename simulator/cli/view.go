package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"earlymark/simulator/campaign"
	"earlymark/simulator/leaderboard"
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

// check refuses flags that cannot work on some boards, before any work is done.
func (v *view) check(boards ...result.Board) error {
	published, err := v.published(boards)
	for i := 0; i < len(boards) && err == nil; i++ {
		options := v.options
		options.Published = published[i]
		err = leaderboard.Check(boards[i], options, v.layout())
	}
	return err
}

// planned are a campaign's boards, as far as they are known before it runs.
func planned(c *campaign.Campaign) (boards []result.Board) {
	var runs []result.Entry
	for _, run := range c.Runs {
		runs = append(runs, result.Entry{Name: run.Name, Axes: run.Axes})
	}
	for _, test := range c.Tests {
		boards = append(boards, result.Board{Name: test.Name, Task: c.Task, Params: c.Params, RankBy: c.RankBy, Runs: runs})
	}
	return boards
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
