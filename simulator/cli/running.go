package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"earlymark/simulator/campaign"
	"earlymark/simulator/progress"
	"earlymark/simulator/result"
	"earlymark/simulator/runner"
)

// running holds the flags of every command that starts a campaign's plugins.
type running struct {
	runner.Options
	only    []string
	seed    int64
	changed func(flag string) bool
	cluster cluster
}

func (r *running) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&r.Out, "out", "results", "the results `folder`")
	flags.IntVarP(&r.Jobs, "jobs", "j", 0, "how many plugins work at a time (default one for each core)")
	r.changed = flags.Changed
}

// registerChoice adds the flags that matter for a campaign of the user's own.
func (r *running) registerChoice(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&r.only, "run", nil, "only the run of this `name`; may be repeated")
	flags.Int64Var(&r.seed, "seed", 0, "use this in place of the campaign's seed")
	flags.BoolVar(&r.Unconfined, "unconfined", false, "run outside plugins with all your rights; the board marks them")
	flags.BoolVar(&r.LogPosts, "log-posts", false, "keep the posts that plugins print in their logs")
}

// read reads a campaign as the flags amend it.
func (r *running) read(path string) (*campaign.Campaign, error) {
	c, err := campaign.Read(path)
	if err != nil {
		return nil, err
	}
	if r.changed("seed") {
		c.Seed = r.seed
	}
	return c, c.Keep(r.only)
}

// withRunner does some work on a campaign while its progress is on show.
func (a *app) withRunner(ctx context.Context, c *campaign.Campaign, how *running, work func(*runner.Runner) error) error {
	if how.Jobs < 0 || how.Out == "" {
		return errors.New("--jobs must be a number from 1, and --out a folder")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	options := how.Options
	options.Bundled = map[string][]string{}
	for name := range bundled {
		options.Bundled[name] = []string{self, "plugin", "serve", name}
	}
	options.Display = progress.New(a.terminal)
	defer options.Display.Close()
	r, err := runner.New(ctx, c, options)
	if err != nil {
		return err
	}
	return work(r)
}

// evaluate carries out a campaign and says which runs failed.
func (a *app) evaluate(ctx context.Context, c *campaign.Campaign, how *running) (boards []result.Board, err error) {
	if len(c.Tests) == 0 {
		return nil, c.Errorf("has no [[test]] set")
	}
	err = a.withRunner(ctx, c, how, func(r *runner.Runner) (err error) {
		if how.cluster.slurm {
			if err := sendToSlurm(ctx, r, how); err != nil {
				return err
			}
		}
		boards, err = r.Evaluate(ctx)
		return err
	})
	told := map[string]bool{}
	for _, b := range boards {
		for _, run := range b.Runs {
			if message := fmt.Sprintf("run %q %s", run.Name, run.Error); run.Error != "" && !told[message] {
				told[message] = true
				fmt.Fprintln(a.stderr, message)
			}
		}
	}
	return boards, err
}
