package plugins_test

import (
	"testing"

	"earlymark/harness/sdk"
	"earlymark/harness/sdk/sdktest"
	"earlymark/plugins/bert"
	"earlymark/plugins/distilbert"
	"earlymark/plugins/internal/modeltest"
	lrbert "earlymark/plugins/lr-bert"
)

// The baseline takes the same checks through the command line, in plugin.txtar.
func TestEncoderPluginsPassTheChecks(t *testing.T) {
	for name, c := range map[string]struct {
		plugin sdk.Plugin
		family string
	}{
		"bert":       {bert.Plugin, "bert"},
		"distilbert": {distilbert.Plugin, "distilbert"},
		"lr-bert":    {lrbert.Plugin{}, "bert"},
	} {
		for _, task := range []sdk.Task{sdk.Early, sdk.Classify} {
			t.Run(name+"/"+string(task), func(t *testing.T) {
				sdktest.Run(t, c.plugin, sdk.Config{Task: task, Options: sdk.Options{"model": modeltest.Tiny(t, c.family)}})
			})
		}
	}
}
