package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/simulator"
	"earlymark/simulator/campaign"
)

// runFlags are those of every command that starts a campaign's plugins.
type runFlags struct {
	simulator.Running
	only             []string
	seed             int64
	slurm            bool
	sbatch, training []string
}

// onCampaign completes a command whose argument is a campaign, which it reads as the flags amend it.
func (a *app) onCampaign(cmd *cobra.Command, f *runFlags, do func(*campaign.Campaign) error) *cobra.Command {
	flags := cmd.Flags()
	f.register(cmd)
	flags.StringArrayVar(&f.only, "run", nil, "only the run of this `name`; may be repeated")
	flags.Int64Var(&f.seed, "seed", 0, "use this in place of the campaign's seed or seeds")
	flags.BoolVar(&f.Unconfined, "unconfined", false, "run outside plugins with all your rights; the board marks them")
	flags.BoolVar(&f.LogPosts, "log-posts", false, "keep the posts that plugins print in their logs")
	flags.BoolVar(&f.Retrain, "retrain", false, "train and replay everything, reusing no stored model")
	cmd.Args = takes(1, 1)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		c, err := campaign.Read(args[0])
		if err != nil {
			return err
		}
		if flags.Changed("seed") {
			c.Seed, c.Seeds = f.seed, []int64{f.seed}
		}
		if cmd.Name() != "task" { // it takes one run, by its very name
			err = c.Keep(f.only)
		}
		if err = errors.Join(err, f.complete(a, cmd)); err != nil {
			return err
		}
		return do(c)
	}
	return cmd
}

func (f *runFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Out, "out", "results", "the results `folder`")
	cmd.Flags().IntVarP(&f.Jobs, "jobs", "j", 0, "how many plugins work at a time (default one for each core)")
}

// registerWork adds the flags that say what is to be done, and in how many pieces.
func (f *runFlags) registerWork(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.Shards, "shards", 1, "split each replay into `N` parts by subject, where the plugin allows it")
	cmd.Flags().BoolVar(&f.Fresh, "fresh", false, "replay everything, reusing no stored trace")
}

func (f *runFlags) complete(a *app, cmd *cobra.Command) error {
	words := func(lists []string) []string { return strings.Fields(strings.Join(lists, " ")) }
	switch f.Progress = a.terminal; {
	case f.Out == "":
		return errors.New("--out must name a folder")
	case cmd.Flags().Changed("shards") && f.Shards == 0:
		f.Shards = -1 // to the library, 0 is none
	case f.slurm:
		f.Slurm = &simulator.Slurm{Sbatch: words(f.sbatch), Training: words(f.training)}
		return f.Slurm.Check()
	case len(f.sbatch)+len(f.training) > 0:
		return errors.New("arguments for sbatch need --slurm")
	}
	return nil
}
