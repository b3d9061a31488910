package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"earlymark/runs"
	"earlymark/simulator/campaign"
)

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
