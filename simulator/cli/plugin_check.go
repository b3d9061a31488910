package cli

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"earlymark/harness/host"
	"earlymark/harness/sdk"
	"earlymark/harness/sdk/sdktest"
	"earlymark/harness/task"
	"earlymark/simulator"
)

func (a *app) pluginCheck() *cobra.Command {
	var (
		launch  host.Launch
		kind    string
		options []string
	)
	cmd := &cobra.Command{
		Use:   "check [flags] COMMAND...",
		Short: "Test a plugin on made-up posts, and say how to mend what fails",
		Long: "Test a plugin on made-up posts, and say how to mend what fails. It needs no data.\n\n" +
			"COMMAND starts the plugin, as in a campaign, or is the name of a bundled one (" +
			strings.Join(slices.Sorted(maps.Keys(simulator.Bundled())), ", ") + ").\nFlags go before it.",
		Example: "  earlymark plugin check python3 plugin.py\n  earlymark plugin check --option model=bow baseline",
		Args:    takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if launch.Args = args; simulator.Bundled()[args[0]] != nil {
				// A bundled plugin takes no arguments, so any flags after its name are ours.
				if err := cmp.Or(cmd.Flags().Parse(args[1:]), takes(0, 0)(cmd, cmd.Flags().Args())); err != nil {
					return err
				}
				launch.Args = args[:1]
			}
			if i := slices.IndexFunc(launch.Args, func(word string) bool { return word == "--option" || word == "--task" }); i >= 0 {
				return fmt.Errorf("%s comes after the command, and so would go to the plugin's program; put it before", launch.Args[i])
			}
			var config sdk.Config
			if found, err := task.Find(kind); err == nil {
				config.Task = sdk.Task(found.Name)
			} else if kind != "" {
				return fmt.Errorf("unknown task %q (choose %s)", kind, strings.Join(task.Names(), " or "))
			}
			if config.Options, err = parsePluginOptions(options); err != nil {
				return err
			}
			for i, path := range launch.Files {
				launch.Files[i], _ = filepath.Abs(path) // it fails only without a working folder
			}
			var failed error
			launch.OwnDir = launch.Dir != ""
			err = simulator.CheckPlugin(cmd.Context(), launch, config, func(r sdktest.Result) {
				if a.printCheck(r); r.Err != nil {
					failed = errFailed
				}
			})
			return cmp.Or(err, failed)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the command's own flags are not ours
	flags.StringVar(&kind, "task", "", "early or classify (default: early, unless the plugin refuses it)")
	flags.StringArrayVar(&options, "option", nil, "an option for the plugin as `NAME=VALUE`; may be repeated")
	flags.StringArrayVar(&launch.Env, "env", nil, "pass on the variable of this `NAME`; may be repeated")
	flags.StringVar(&launch.Dir, "dir", "", "the plugin's own `folder`, where it starts")
	flags.StringArrayVar(&launch.Files, "file", nil, "let the plugin read this `path` too; may be repeated")
	flags.DurationVar(&launch.Timeout, "timeout", time.Minute, "the time that a round may take")
	flags.BoolVar(&launch.Network, "network", false, "let the plugin use the network in training and replay")
	flags.BoolVar(&launch.Unconfined, "unconfined", false, "run the plugin with all your rights")
	return cmd
}

// parsePluginOptions reads values as a campaign file does, except that text needs no quotes.
func parsePluginOptions(pairs []string) (sdk.Options, error) {
	options := sdk.Options{}
	for _, pair := range pairs {
		name, text, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("--option %s has no value; write it as NAME=VALUE", pair)
		}
		parsed := map[string]any{}
		if _, err := toml.Decode("value = "+text, &parsed); err != nil || text == "nan" || text == "inf" {
			parsed["value"] = text
		}
		options[strings.TrimSpace(name)] = parsed["value"]
	}
	return options, nil
}

func (a *app) printCheck(r sdktest.Result) {
	switch {
	case r.Err != nil:
		detail := strings.TrimSpace(r.Err.Error() + "\n" + r.Remedy)
		fmt.Fprintf(a.stdout, "FAIL  %s: %s\n", r.Check, strings.ReplaceAll(detail, "\n", "\n      "))
	case r.Skipped != "":
		fmt.Fprintf(a.stdout, "-     %s: %s\n", r.Check, r.Skipped)
	default:
		fmt.Fprintf(a.stdout, "ok    %s\n", r.Check)
	}
}
