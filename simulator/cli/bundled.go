package cli

import (
	"earlymark/harness/sdk"
	"earlymark/plugins/baseline"
	"earlymark/plugins/bert"
	"earlymark/plugins/distilbert"
	lrbert "earlymark/plugins/lr-bert"
)

// bundled are the plugins in this binary. Each runs as a child process, `earlymark plugin serve
// NAME`, and speaks the same protocol as anyone's.
var bundled = map[string]sdk.Plugin{
	"baseline":   baseline.Plugin{},
	"lr-bert":    lrbert.Plugin{},
	"distilbert": distilbert.Plugin,
	"bert":       bert.Plugin,
}
