package simulator

import (
	"os"

	"earlymark/harness/host"
	"earlymark/harness/sdk"
	"earlymark/plugins/baseline"
	"earlymark/plugins/bert"
	"earlymark/plugins/distilbert"
	lrbert "earlymark/plugins/lr-bert"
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
