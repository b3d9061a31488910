// Earlymark replays a test collection to classifier plugins and ranks them by the official
// measures of eRisk and TRAC.
package main

import (
	"os"

	"earlymark/simulator"
	"earlymark/simulator/cli"
)

func main() {
	simulator.Init()
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
