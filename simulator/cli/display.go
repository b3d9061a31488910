package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
)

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
