package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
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
	"earlymark/simulator/scaffold"
)

func (cmd *command) plugin() action {
	cmd.Example = "  earlymark plugin new --lang go my-plugin\n  earlymark plugin check python3 plugin.py"
	cmd.Args = cobra.NoArgs // it says that the subcommand is unknown
	for _, e := range []entry{
		{(*command).newPlugin, 1, 1, "new --lang go|python DIR", "Write a small working plugin, with its test, a campaign and a copy of the SDK"},
		{(*command).checkPlugin, 1, many, "check [flags] COMMAND...", "Test a plugin on made-up posts, and say how to mend what fails"},
	} {
		cmd.AddCommand(cmd.build(e))
	}
	return func([]string) error { return cmd.Help() }
}

func (cmd *command) newPlugin() action {
	cmd.Example = "  earlymark plugin new --lang python my-plugin"
	lang := cmd.Flags().String("lang", "", "the plugin's language: go or python")
	cmd.require("lang")
	return func(args []string) error {
		steps, err := scaffold.Write(args[0], *lang, shellWord(ownCommand()))
		if err == nil {
			fmt.Fprintf(cmd.stdout, "Wrote %s. From there to a leaderboard:\n\n  cd %s\n  %s\n",
				args[0], shellWord(args[0]), strings.Join(steps, "\n  "))
		}
		return err
	}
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

func (cmd *command) checkPlugin() action {
	cmd.Long = cmd.Short + ". It needs no data.\n\nCOMMAND starts the plugin, as in a campaign, or is the name of a bundled one (" +
		strings.Join(slices.Sorted(maps.Keys(simulator.Bundled())), ", ") + ").\nFlags go before it."
	cmd.Example = "  earlymark plugin check python3 plugin.py\n  earlymark plugin check --option model=bow baseline"
	var launch host.Launch
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the command's own flags are not ours
	kind := flags.String("task", "", "early, classify or early-classes (default: early, unless the plugin refuses it)")
	options := flags.StringArray("option", nil, "an option for the plugin as `NAME=VALUE`; may be repeated")
	flags.StringArrayVar(&launch.Env, "env", nil, "pass on the variable of this `NAME`; may be repeated")
	flags.StringVar(&launch.Dir, "dir", "", "the plugin's own `folder`, where it starts")
	flags.StringArrayVar(&launch.Files, "file", nil, "let the plugin read this `path` too; may be repeated")
	flags.DurationVar(&launch.Timeout, "timeout", time.Minute, "the time that a round may take")
	flags.BoolVar(&launch.Network, "network", false, "let the plugin use the network in training and replay")
	flags.BoolVar(&launch.Unconfined, "unconfined", false, "run the plugin with all your rights")
	return func(args []string) error {
		if simulator.Bundled()[args[0]] != nil { // it takes no arguments, so any flags after its name are ours
			if err := flags.Parse(args[1:]); err != nil {
				return err
			}
			if flags.NArg() > 0 {
				return cmd.misused()
			}
			args = args[:1]
		}
		if i := slices.IndexFunc(args, func(word string) bool { return word == "--option" || word == "--task" }); i >= 0 {
			return fmt.Errorf("%s comes after the command, and so would go to the plugin's program; put it before", args[i])
		}
		config, err := pluginConfig(*kind, *options)
		if err != nil {
			return err
		}
		for i, path := range launch.Files {
			launch.Files[i], _ = filepath.Abs(path) // it fails only without a working folder
		}
		launch.Args, launch.OwnDir = args, launch.Dir != ""
		failed := false
		err = simulator.CheckPlugin(cmd.Context(), launch, config, func(r sdktest.Result) {
			cmd.printCheck(r)
			failed = failed || r.Err != nil
		})
		return cmp.Or(err, failure(failed))
	}
}

// pluginConfig reads the options' values as a campaign file does, except that text needs no quotes.
func pluginConfig(kind string, options []string) (sdk.Config, error) {
	config := sdk.Config{Options: sdk.Options{}}
	if found, err := task.Find(kind); err == nil {
		config.Task = sdk.Task(found.Name)
	} else if kind != "" {
		return config, fmt.Errorf("unknown task %q (choose %s)", kind, strings.Join(task.Names(), " or "))
	}
	for _, pair := range options {
		name, text, ok := strings.Cut(pair, "=")
		if !ok {
			return config, fmt.Errorf("--option %s has no value; write it as NAME=VALUE", pair)
		}
		parsed := map[string]any{}
		if _, err := toml.Decode("value = "+text, &parsed); err != nil || text == "nan" || text == "inf" {
			parsed["value"] = text
		}
		config.Options[strings.TrimSpace(name)] = parsed["value"]
	}
	return config, nil
}

func (cmd *command) printCheck(r sdktest.Result) {
	switch {
	case r.Err != nil:
		detail := strings.TrimSpace(r.Err.Error() + "\n" + r.Remedy)
		fmt.Fprintf(cmd.stdout, "FAIL  %s: %s\n", r.Check, strings.ReplaceAll(detail, "\n", "\n      "))
	case r.Skipped != "":
		fmt.Fprintf(cmd.stdout, "-     %s: %s\n", r.Check, r.Skipped)
	default:
		fmt.Fprintf(cmd.stdout, "ok    %s\n", r.Check)
	}
}
