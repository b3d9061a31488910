package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"earlymark/harness/textfile"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/expect"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

func (a *app) checkCommand() *cobra.Command {
	var (
		f         runFlags
		path      string
		update    bool
		tolerance float64
		format    render.Format
	)
	cmd := &cobra.Command{
		Use:   "check CAMPAIGN.toml --expect FILE",
		Short: "Test that a campaign's measures are still those of a committed file",
		Long: "Test that a campaign's measures are still those of a committed file.\n\n" +
			"Every run is replayed anew. The exit status is 1 if a measure has moved beyond the tolerance,\nor a run is missing, extra or failed.",
		Example: "  earlymark check campaign.toml --expect expected.json --update\n  earlymark check campaign.toml --expect expected.json",
	}
	cmd.Flags().StringVar(&path, "expect", "", "the `file` of expected measures")
	cmd.Flags().BoolVar(&update, "update", false, "write the file anew")
	cmd.Flags().Float64Var(&tolerance, "tolerance", expect.DefaultTolerance, "the largest difference that passes, in place of the file's")
	registerFormat(cmd, &format)
	a.onCampaign(cmd, &f, func(c *campaign.Campaign) error {
		switch {
		case path == "":
			return errors.New("--expect is missing: name the file of expected measures")
		case !(tolerance >= 0) || math.IsInf(tolerance, 0):
			return errors.New("--tolerance must be a number from 0")
		case len(f.only) > 0:
			return errors.New("check takes a whole campaign, since a missing run is a difference; leave out --run")
		}
		if err := checkFolderOf(path); err != nil && update {
			return err
		}
		old, err := expect.Read(path)
		if err != nil && (!update || !errors.Is(err, fs.ErrNotExist)) {
			return err
		}
		if err == nil && !cmd.Flags().Changed("tolerance") {
			tolerance = old.Tolerance
		}
		boards, err := simulator.Replay(cmd.Context(), c, f.Running)
		if err != nil {
			return err
		}
		now := expect.Of(boards, tolerance)
		if len(now.Boards) == 0 {
			return c.Errorf("no test set has labels, so there is nothing to check")
		}
		differences, failed := old.Compare(now), slices.ContainsFunc(boards, result.Board.Failed)
		switch {
		case update && failed:
			fmt.Fprintf(a.stderr, "%s is left as it was, since a run failed\n", path)
			return errFailed
		case update:
			if err := now.Write(path); err != nil {
				return textfile.Plain(err)
			}
			fmt.Fprintf(a.stderr, "wrote %s (%s)\n", path, textfile.Count(len(differences), "change"))
			return nil
		}
		if err := a.showDifferences(format, differences, path, tolerance); err != nil {
			return err
		}
		if len(differences) > 0 || failed {
			return errFailed
		}
		return nil
	})
	_ = cmd.Flags().MarkHidden("run") // it was just registered
	return cmd
}

func (a *app) showDifferences(format render.Format, differences []expect.Difference, path string, tolerance float64) error {
	if len(differences) == 0 && format.Medium() != render.Program && format.Medium() != render.Spreadsheet {
		_, err := fmt.Fprintf(a.stdout, "No measure differs from %s by more than %g.\n", render.Visible(path), tolerance)
		return err
	}
	table := render.NewTable(fmt.Sprintf("%s from %s, beyond %g", textfile.Count(len(differences), "difference"), path, tolerance),
		"Board", "Run", "Measure", "Old", "New")
	table.Keys, table.Notes = 3, []string{"If these are meant, run the command again with --update."}
	list := []render.Object{}
	for _, d := range differences {
		cell := func(v expect.Value) (render.Cell, any) {
			switch {
			case !v.Present:
				return render.Figure("missing", math.NaN()), "missing"
			case d.Measure == "":
				return render.Figure("present", math.NaN()), "present"
			case v.Number == nil:
				return render.Figure("undefined", math.NaN()), nil
			}
			return render.Float(*v.Number, -1), *v.Number
		}
		oldCell, oldValue := cell(d.Old)
		newCell, newValue := cell(d.New)
		table.Add(render.Text(d.Board), render.Text(d.Run), render.Text(cmp.Or(d.Measure, "(the run)")), oldCell, newCell)
		list = append(list, render.Members("board", d.Board, "run", d.Run, "measure", d.Measure, "old", oldValue, "new", newValue))
	}
	return render.Write(a.stdout, format, render.Members("tolerance", tolerance, "differences", list), table)
}
