// Package runs holds the campaigns that ship with earlymark, and builds the demo into the binary.
package runs

import _ "embed"

// Demo is the campaign that `earlymark demo` runs.
//
//go:embed demo.toml
var Demo string
