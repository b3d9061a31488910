// Earlymark replays a test collection to classifier plugins and ranks them by the official
// measures of eRisk and TRAC.
package main

import (
	"os"

	"earlymark/harness/host"
	"earlymark/simulator/cli"
)

func main() {
	host.Init()
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
