package simulator

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"earlymark/harness/host"
	"earlymark/harness/sdk"
	"earlymark/harness/sdk/sdktest"
	"earlymark/harness/view"
	"earlymark/plugins/baseline"
	"earlymark/plugins/bert"
	"earlymark/plugins/distilbert"
	lrbert "earlymark/plugins/lr-bert"
	"earlymark/simulator/campaign"
)

// bundled are the plugins in this program. Each runs as a child process, and speaks the same protocol as anyone's.
var bundled = map[string]sdk.Plugin{
	"baseline":   baseline.Plugin{},
	"lr-bert":    lrbert.Plugin{},
	"distilbert": distilbert.Plugin,
	"bert":       bert.Plugin,
}

// Init must be the first call of main in a program that starts plugins. The program is run again as
// each plugin's supervisor and as each bundled plugin, and there Init does not return.
func Init() {
	if host.Init(); len(os.Args) == 4 && os.Args[1] == "plugin" && os.Args[2] == "serve" && bundled[os.Args[3]] != nil {
		sdk.Serve(bundled[os.Args[3]])
		os.Exit(0)
	}
}

// Bundled gives the command of each bundled plugin, by name.
func Bundled() map[string][]string {
	self, _ := os.Executable() // without it, the plugin says that it cannot find its program
	commands := map[string][]string{}
	for name := range bundled {
		commands[name] = []string{self, "plugin", "serve", name}
	}
	return commands
}

// CheckPlugin tests a plugin on made-up posts, and reports each check as it ends. The launch's Args may
// be the name of a bundled plugin. Without a task, it is early detection unless the plugin refuses that.
func CheckPlugin(ctx context.Context, launch host.Launch, config sdk.Config, report func(sdktest.Result)) error {
	dir, err := os.MkdirTemp("", "earlymark-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if command := Bundled()[launch.Args[0]]; command != nil {
		launch.Args, launch.Bundled = command, true
	}
	launch.Site, launch.LogPosts = siteAround(launch.Dir), true // the posts are made up
	wanted := config.Task
	config.Task = cmp.Or(wanted, sdk.Early)
	plugin, err := host.AsPlugin(ctx, launch, config)
	if errors.As(err, new(*host.ConfigError)) && wanted == "" {
		config.Task = sdk.Classify
		if classifier, refusal := host.AsPlugin(ctx, launch, config); refusal == nil {
			plugin, err = classifier, nil
		}
	}
	if err != nil && !errors.As(err, new(*host.Failure)) {
		return err
	}
	if report(sdktest.Result{Check: "handshake", Err: err}); err != nil {
		return nil
	}
	for result := range sdktest.Check(ctx, plugin, config, dir) {
		if ctx.Err() != nil {
			break
		}
		report(result)
	}
	return ctx.Err()
}

// siteAround has the campaigns in a folder, so that a check sees no more of it than their runs will.
func siteAround(dir string) *view.Site {
	var private []string
	entries, _ := os.ReadDir(cmp.Or(dir, "."))
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == ".toml" {
			if c, err := campaign.Read(path); err == nil && len(c.Runs) > 0 {
				private = append(private, path)
			}
		}
	}
	return view.NewSite("", private, nil, nil)
}
