package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"earlymark/simulator"
)

func (a *app) serveCommand() *cobra.Command {
	how := simulator.Serving{Progress: a.stderr}
	cmd := &cobra.Command{
		Use:   "serve CAMPAIGN.toml --teams FILE",
		Short: "Serve a test set over the eRisk REST protocol",
		Long: "Serve a test set over the eRisk REST protocol, to the teams of a file:\n\n" +
			"  [[team]]\n  name = \"north\"\n  runs = 2        # from 1 to 5\n  token = \"…\"     # generated if left out\n\n" +
			"Each answer is stored before it is acknowledged, and the same command resumes. board, compare\nand report work on the results folder at any time.",
		Example: "  earlymark serve campaign.toml --teams teams.toml --listen 127.0.0.1:8080",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			how.Campaign = args[0]
			return simulator.Serve(cmd.Context(), how, func(url string) { fmt.Fprintln(a.stdout, url) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&how.Teams, "teams", "", "the `file` of teams")
	flags.StringVar(&how.Listen, "listen", "127.0.0.1:8080", "the `address` to listen on; port 0 takes any that is free")
	flags.StringVar(&how.Out, "out", "results", "the results `folder`")
	flags.StringVar(&how.Test, "test", "", "the test set's `name`, where the campaign has several")
	return cmd
}
