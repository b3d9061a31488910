package cli

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/simulator/scaffold"
)

func (a *app) pluginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plugin",
		Short:   "Start a plugin of your own, or check one",
		Example: "  earlymark plugin new --lang go my-plugin\n  earlymark plugin check python3 plugin.py",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.pluginNew(), a.pluginCheck())
	return cmd
}

func (a *app) pluginNew() *cobra.Command {
	var lang string
	cmd := &cobra.Command{
		Use:     "new --lang go|python DIR",
		Short:   "Write a small working plugin, with its test, a campaign and a copy of the SDK",
		Example: "  earlymark plugin new --lang python my-plugin",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			steps, err := scaffold.Write(args[0], lang, shellWord(ownCommand()))
			if err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "Wrote %s. From there to a leaderboard:\n\n  cd %s\n  %s\n",
				args[0], shellWord(args[0]), strings.Join(steps, "\n  "))
			return nil
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "", "the plugin's language: go or python")
	_ = cmd.MarkFlagRequired("lang")
	return cmd
}

// ownCommand is what runs this binary from any folder.
func ownCommand() string {
	self, _ := os.Executable()
	onPath, _ := exec.LookPath("earlymark")
	a, _ := os.Stat(self)
	if b, err := os.Stat(onPath); err == nil && os.SameFile(a, b) {
		return "earlymark"
	}
	return self
}
