package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"earlymark/runs"
	"earlymark/simulator/campaign"
	"earlymark/simulator/store"
)

func (a *app) runCommand() *cobra.Command {
	var (
		how   running
		v     view
		rules rules
	)
	cmd := &cobra.Command{
		Use:   "run CAMPAIGN.toml",
		Short: "Train, tune, replay and rank the runs of a campaign",
		Long: "Train, tune, replay and rank the runs of a campaign.\n\n" +
			"Models and traces are kept in the results folder, so the same command does only what is\nmissing, and resumes after an interruption.",
		Example: "  earlymark run campaign.toml\n  earlymark run campaign.toml --run bow --rank-by erde50 --format markdown",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := how.read(args[0])
			if err != nil {
				return err
			}
			if c.Params, err = rules.apply(c.Params); err != nil {
				return err
			}
			if err := how.cluster.settle(&how.Options); err != nil {
				return err
			}
			return a.runCampaign(cmd.Context(), c, &how, &v)
		},
	}
	how.register(cmd)
	how.registerChoice(cmd)
	how.registerCluster(cmd)
	cmd.Flags().BoolVar(&how.Fresh, "fresh", false, "replay everything, reusing no stored trace")
	v.register(cmd)
	rules.register(cmd)
	return cmd
}

func (a *app) demoCommand() *cobra.Command {
	var (
		how    running
		v      view
		source bool
	)
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Run a generated campaign from start to finish, offline, in seconds",
		Example: "  earlymark demo\n  earlymark demo --campaign > campaign.toml",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if source {
				_, err := fmt.Fprint(a.stdout, runs.Demo)
				return err
			}
			c, err := campaign.Parse("demo.toml", runs.Demo)
			if err != nil {
				return err
			}
			return a.runCampaign(cmd.Context(), c, &how, &v)
		},
	}
	how.register(cmd)
	cmd.Flags().BoolVar(&source, "campaign", false, "print the demo's campaign file, as a start for your own")
	v.register(cmd)
	return cmd
}

func (a *app) runCampaign(ctx context.Context, c *campaign.Campaign, how *running, v *view) error {
	c.Params = c.Params.Including(c.RankBy)
	if err := v.rehearse(c); err != nil {
		return err
	}
	boards, err := a.evaluate(ctx, c, how)
	if err != nil {
		return err
	}
	// The boards are shown even if they cannot be stored.
	err = errors.Join(a.save(how.Out, boards...), a.writeSubmissions(how.Out, boards))
	shown := a.show(v, boards)
	if err != nil {
		return err
	}
	a.suggestReport(how.Out, boards)
	return shown
}

// save stores boards, and says what that does to those already in the folder.
func (a *app) save(out string, boards ...store.Board) error {
	results, err := store.Create(out)
	if err != nil {
		return err
	}
	for _, b := range boards {
		for _, effect := range results.Effects(b) {
			a.note("%s", effect)
		}
		if err := results.Save(b); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) suggestReport(out string, boards []store.Board) {
	for _, b := range boards {
		if b.Truth.Classes != nil {
			fmt.Fprintf(a.stderr, "\nFor figures and details: earlymark report %s\n", shellWord(out))
			return
		}
	}
}

// writeSubmissions gives each run on an unlabelled test set the file to hand in.
func (a *app) writeSubmissions(out string, boards []store.Board) error {
	for _, b := range boards {
		dir := filepath.Join(out, "submissions", store.FileName(b.Name))
		for _, run := range b.Runs {
			if b.Truth.Classes != nil || run.Error != "" {
				continue
			}
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			path := filepath.Join(dir, store.FileName(run.Name)+".csv")
			if err := writeAtomically(path, func(w io.Writer) error { return export(w, ',', b, run) }); err != nil {
				return err
			}
			a.note("run %q: its answers on %q are in %s", run.Name, b.Name, path)
		}
	}
	return nil
}
