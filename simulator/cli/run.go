package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

func (a *app) runCommand() *cobra.Command {
	var (
		how   running
		v     view
		rules simulator.Rules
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
			if c.Params, err = rules.Apply(c.Params); err != nil {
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
	registerRules(cmd, &rules)
	return cmd
}

func (a *app) runCampaign(ctx context.Context, c *campaign.Campaign, how *running, v *view) error {
	c.Params = c.Params.Including(c.RankBy)
	if err := v.checkCampaign(c); err != nil {
		return err
	}
	boards, err := a.evaluate(ctx, c, how)
	if err != nil {
		return err
	}
	// The boards are shown even if they cannot be stored.
	notes, err := (&store.Store{Dir: how.Out}).SaveCampaign(c.Path, c.Names, boards)
	a.notes(notes)
	shown := a.show(v, boards)
	if err != nil {
		return err
	}
	a.suggestReport(how.Out, boards)
	return shown
}

func (a *app) suggestReport(out string, boards []result.Board) {
	for _, b := range boards {
		if b.Truth.Classes != nil {
			fmt.Fprintf(a.stderr, "\nFor figures and details: earlymark report %s\n", shellWord(out))
			return
		}
	}
}
