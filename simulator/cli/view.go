package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

// A view holds the flags that say how boards are ranked and printed.
type view struct {
	simulator.Ranking
	published []string
	columns   table.Columns
	layout    leaderboard.Layout
	pivot     leaderboard.Pivot
	pivoted   bool
}

func (v *view) registerRanking(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&v.RankBy, "rank-by", "", "rank by this `measure`, such as f1, erde50 or ndcg@10/100")
	flags.StringArrayVar(&v.published, "published", nil, "list the published results in this `file` among the runs (repeatable)")
	registerColumns(cmd, &v.columns, "published-columns", "the published tables", "run=System")
	flags.BoolVar(&v.NoStatistics, "no-statistics", false, "leave out intervals and tests")
}

func (v *view) register(cmd *cobra.Command) {
	v.registerRanking(cmd)
	registerFormat(cmd, &v.layout.Format)
	flags := cmd.Flags()
	flags.BoolVar(&v.layout.Details, "details", false, "add the paired tests, rank stability, every confusion matrix and the size of training")
	flags.BoolVar(&v.pivoted, "pivot", false, "show crossed runs as a pivot table")
	flags.StringSliceVar(&v.pivot.Rows, "rows", nil, "the `axes` down the side of the pivot table")
	flags.StringSliceVar(&v.pivot.Columns, "columns", nil, "the `axes` across the top of the pivot table")
	flags.StringSliceVar(&v.pivot.Measures, "cells", nil, "the `measures` in the pivot table")
}

// read completes the view from its flags: any about the pivot table asks for one.
func (v *view) read() error {
	if v.pivoted || v.pivot.Rows != nil || v.pivot.Columns != nil || v.pivot.Measures != nil {
		v.layout.Pivot = &v.pivot
	}
	for _, path := range v.published {
		lines, err := leaderboard.ReadPublished(path, v.columns)
		if err != nil {
			return err
		}
		v.Tables = append(v.Tables, simulator.Published{Path: path, Lines: lines})
	}
	return nil
}

// checkCampaign refuses flags that do not fit a campaign, before hours of work.
func (v *view) checkCampaign(c *campaign.Campaign) error {
	var boards []result.Board
	tests := c.Tests
	if tests == nil {
		tests = []campaign.Set{{Name: result.ValidationName}}
	}
	for _, test := range tests {
		b := c.Board(test.Name, collection.Truth{})
		for _, run := range c.Runs {
			b.Runs = append(b.Runs, result.Entry{Name: run.Name, Axes: run.Axes})
		}
		boards = append(boards, b)
	}
	if err := v.read(); err != nil {
		return err
	}
	options, err := v.For(boards...)
	for i := range options {
		err = cmp.Or(err, leaderboard.Check(boards[i], options[i], v.layout))
	}
	return err
}

// show prints boards that were just made, and so have no earlier order to be compared with.
func (a *app) show(v *view, boards []result.Board) error {
	boards = slices.Clone(boards)
	for i := range boards {
		boards[i].RankBy = cmp.Or(v.RankBy, boards[i].RankBy)
	}
	return a.print(v, &simulator.Results{Boards: boards})
}

// print ranks and prints results. It returns errFailed if a run among them has failed.
func (a *app) print(v *view, results *simulator.Results) error {
	ranked, err := results.Rank(v.Ranking)
	if a.notes(results.Notes); err == nil {
		err = leaderboard.Write(a.stdout, ranked, v.layout)
	}
	if err == nil && results.Failed() {
		return errFailed
	}
	return err
}
