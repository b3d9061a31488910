package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"earlymark/runs"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/result"
)

func (a *app) runCommand() *cobra.Command {
	var (
		f     runFlags
		v     view
		rules simulator.Rules
		board string
	)
	cmd := &cobra.Command{
		Use:   "run CAMPAIGN.toml",
		Short: "Train, tune, replay and rank the runs of a campaign",
		Long: "Train, tune, replay and rank the runs of a campaign.\n\n" +
			"Models and traces are kept in the results folder, so the same command does only what is\nmissing, and resumes after an interruption.",
		Example: "  earlymark run campaign.toml\n  earlymark run campaign.toml --run bow --rank-by erde50 --format markdown",
	}
	flags := cmd.Flags()
	flags.StringVar(&board, "board", "", "print only the board with this `name`, such as validation")
	flags.IntVar(&f.Sample, "sample", 0, "make a trial on `N` subjects of each set, and store no board")
	flags.BoolVar(&f.SoFar, "so-far", false, "start no work, and rank interrupted replays as far as they got")
	flags.BoolVar(&f.slurm, "slurm", false, "train and replay in Slurm jobs, over a shared file system")
	flags.StringArrayVar(&f.sbatch, "sbatch", nil, "pass these `arguments` on to sbatch, as in --sbatch \"-p gpu --gres=gpu:1\"")
	flags.StringArrayVar(&f.training, "sbatch-train", nil, "further sbatch `arguments` for the training jobs alone")
	f.registerWork(cmd)
	v.register(cmd)
	registerRules(cmd, &rules)
	return a.onCampaign(cmd, &f, func(c *campaign.Campaign) (err error) {
		if c.Params, err = rules.Apply(c.Params); err != nil {
			return err
		}
		return a.run(cmd, c, &f, &v, board)
	})
}

func (a *app) run(cmd *cobra.Command, c *campaign.Campaign, f *runFlags, v *view, board string) error {
	c.Params = c.Params.Including(c.RankBy)
	if _, err := c.Test(board); err != nil && board != "" && board != result.ValidationName {
		return errors.New("--board must name a test set, or be validation")
	}
	if err := v.checkCampaign(c); err != nil {
		return err
	}
	results, unstored := simulator.Run(cmd.Context(), c, f.Running)
	if results == nil {
		return unstored
	}
	a.notes(results.Notes)
	shown := results.Shown(board, c.Folds > 0)
	err := cmp.Or(unstored, a.show(v, shown))
	if f.Sample == 0 && !f.SoFar && unstored == nil && slices.ContainsFunc(shown, result.Board.Labelled) {
		fmt.Fprintf(a.stderr, "\nFor figures and details: earlymark report %s\n", shellWord(f.Out))
	}
	if err == nil && results.Failed() {
		return errFailed
	}
	return err
}

func (a *app) demoCommand() *cobra.Command {
	var (
		f      runFlags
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
			if err := cmp.Or(err, f.complete(a, cmd)); err != nil {
				return err
			}
			return a.run(cmd, c, &f, &v, "")
		},
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&source, "campaign", false, "print the demo's campaign file, as a start for your own")
	v.register(cmd)
	return cmd
}

func (a *app) trainCommand() *cobra.Command {
	var (
		f    runFlags
		to   string
		best bool
	)
	cmd := &cobra.Command{
		Use:   "train CAMPAIGN.toml --to DIR",
		Short: "Write a run's model folder, with its tuned schedule",
		Long: "Write a run's model folder, with its tuned schedule.\n\n" +
			"A run with trained = \"DIR\" replays it, on any machine and without the training set.",
		Example: "  earlymark train campaign.toml --run bow/erde50 --to model",
	}
	cmd.Flags().StringVar(&to, "to", "", "the model `folder` to write")
	cmd.Flags().BoolVar(&best, "best", false, "take the run that is best on the validation board")
	return a.onCampaign(cmd, &f, func(c *campaign.Campaign) error {
		if to == "" {
			return errors.New("--to is missing: name the model folder to write")
		}
		fitted, err := simulator.Train(cmd.Context(), c, f.Running, to, best)
		if err == nil && fitted.Schedule != nil {
			fmt.Fprintf(a.stderr, "wrote %s, with the schedule %v\n", to, fitted.Schedule)
		} else if err == nil {
			fmt.Fprintln(a.stderr, "wrote", to)
		}
		return err
	})
}
