package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"earlymark/harness/textfile"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/execute"
	"earlymark/simulator/render"
	"earlymark/simulator/store"
)

func (a *app) planCommand() *cobra.Command {
	var (
		f      runFlags
		format render.Format
	)
	cmd := &cobra.Command{
		Use:     "plan CAMPAIGN.toml",
		Short:   "Show a campaign's steps: what is stored, why the rest is not, and the posts to score",
		Example: "  earlymark plan campaign.toml",
	}
	f.registerWork(cmd)
	registerFormat(cmd, &format)
	cmd.Flags().IntVar(&f.Sample, "sample", 0, "plan a trial on `N` subjects of each set")
	return a.onCampaign(cmd, &f, func(c *campaign.Campaign) error {
		steps, err := simulator.Plan(cmd.Context(), c, f.Running)
		if steps == nil {
			return err
		}
		return cmp.Or(execute.WriteSurvey(a.stdout, format, steps), err)
	})
}

func (a *app) gcCommand() *cobra.Command {
	var dry bool
	cmd := &cobra.Command{
		Use:   "gc DIR",
		Short: "Remove the models and traces that nothing uses",
		Long: "Remove from a results folder the models and traces that no board, no server and no campaign\nwhose file is still there uses. " +
			"While another command is at work there, nothing is removed.",
		Example: "  earlymark gc results --dry-run",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			garbage, err := (&store.Store{Dir: args[0]}).Collect(!dry)
			if errors.Is(err, store.ErrInUse) {
				a.note("nothing is removed from %s, since %v", args[0], err)
				return nil
			}
			var bytes int64
			for _, g := range garbage {
				bytes += g.Bytes
				fmt.Fprintln(a.stdout, render.Visible(g.Path))
			}
			if err == nil {
				fmt.Fprintf(a.stderr, "%s %s, %s\n", map[bool]string{false: "removed", true: "would remove"}[dry], textfile.Count(len(garbage), "item"), humanize.Bytes(uint64(bytes)))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&dry, "dry-run", false, "list them, and remove nothing")
	return cmd
}
