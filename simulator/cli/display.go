package cli

import (
	"github.com/spf13/cobra"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// display holds the flags that say how boards are printed.
type display struct {
	format  render.Format
	details bool
	pivot   leaderboard.Pivot
	pivoted bool
}

// registerFormat adds --format to a command.
func registerFormat(cmd *cobra.Command, format *render.Format) {
	cmd.Flags().Var(format, "format", render.List(render.Names(), "or"))
}

func (d *display) register(cmd *cobra.Command) {
	registerFormat(cmd, &d.format)
	flags := cmd.Flags()
	flags.BoolVar(&d.details, "details", false, "add the paired tests, rank stability, every confusion matrix and the size of training")
	flags.BoolVar(&d.pivoted, "pivot", false, "show crossed runs as a pivot table")
	flags.StringSliceVar(&d.pivot.Rows, "rows", nil, "the `axes` down the side of the pivot table")
	flags.StringSliceVar(&d.pivot.Columns, "columns", nil, "the `axes` across the top of the pivot table")
	flags.StringSliceVar(&d.pivot.Measures, "cells", nil, "the `measures` in the pivot table")
}

// layout has a pivot table if any flag is about one.
func (d *display) layout() leaderboard.Layout {
	layout := leaderboard.Layout{Format: d.format, Details: d.details}
	if d.pivoted || d.pivot.Rows != nil || d.pivot.Columns != nil || d.pivot.Measures != nil {
		layout.Pivot = &d.pivot
	}
	return layout
}

func (a *app) print(d *display, boards []*leaderboard.Board) error {
	return leaderboard.Write(a.stdout, boards, d.layout())
}
