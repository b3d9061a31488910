package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"earlymark/harness/textfile"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/expect"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

func (cmd *command) check() action {
	cmd.Long = cmd.Short + ".\n\nEvery run is replayed anew. The exit status is 1 if a measure has moved beyond the tolerance,\n" +
		"or a run is missing, extra or failed."
	cmd.Example = "  earlymark check campaign.toml --expect expected.json --update\n  earlymark check campaign.toml --expect expected.json"
	path := cmd.Flags().String("expect", "", "the `file` of expected measures")
	update := cmd.Flags().Bool("update", false, "write the file anew")
	tolerance := cmd.Flags().Float64("tolerance", expect.DefaultTolerance, "the largest difference that passes, in place of the file's")
	cmd.require("expect")
	cmd.addFormat()
	do := cmd.onCampaign(func(c *campaign.Campaign) error { return cmd.checkCampaign(c, *path, *update, *tolerance) })
	cmd.Flag("run").Hidden = true
	return do
}

func (cmd *command) checkCampaign(c *campaign.Campaign, path string, update bool, tolerance float64) error {
	old, err := expect.Read(path)
	_, noFolder := os.Stat(filepath.Dir(path))
	switch {
	case !(tolerance >= 0) || math.IsInf(tolerance, 0):
		return errors.New("--tolerance must be a number from 0")
	case len(cmd.only) > 0:
		return errors.New("check takes a whole campaign, since a missing run is a difference; leave out --run")
	case update && noFolder != nil:
		return fmt.Errorf("cannot write %s: %w", path, textfile.Plain(noFolder))
	case err != nil && (!update || !errors.Is(err, fs.ErrNotExist)):
		return err
	case err == nil && !cmd.Flags().Changed("tolerance"):
		tolerance = old.Tolerance
	}
	boards, err := simulator.Replay(cmd.Context(), c, cmd.running)
	if err != nil {
		return err
	}
	now := expect.Of(boards, tolerance)
	differences, failed := old.Compare(now), slices.ContainsFunc(boards, result.Board.Failed)
	switch {
	case len(now.Boards) == 0:
		return c.Errorf("no test set has labels, so there is nothing to check")
	case !update:
		return cmp.Or(cmd.showDifferences(differences, path, tolerance), failure(len(differences) > 0 || failed))
	case failed:
		cmd.tell("%s is left as it was, since a run failed", path)
		return errFailed
	}
	if err := now.Write(path); err != nil {
		return textfile.Plain(err)
	}
	cmd.tell("wrote %s (%s)", path, textfile.Count(len(differences), "change"))
	return nil
}

func (cmd *command) showDifferences(differences []expect.Difference, path string, tolerance float64) error {
	format := cmd.layout.Format
	if len(differences) == 0 && format.Medium() != render.Program && format.Medium() != render.Spreadsheet {
		_, err := fmt.Fprintf(cmd.stdout, "No measure differs from %s by more than %g.\n", render.Visible(path), tolerance)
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
	return render.Write(cmd.stdout, format, render.Members("tolerance", tolerance, "differences", list), table)
}
