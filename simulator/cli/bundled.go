package cli

import "earlymark/harness/sdk"

// bundled are the plugins in this binary. Each runs as a child process, `earlymark plugin serve
// NAME`, and speaks the same protocol as anyone's.
var bundled = map[string]sdk.Plugin{}
