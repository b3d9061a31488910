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
	"earlymark/simulator/campaign"
)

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
