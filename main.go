// Earlymark replays a test collection to classifier plugins and ranks them by the official
// measures of eRisk and TRAC.
package main

import (
	"os"

	"earlymark/simulator/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
