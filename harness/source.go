// Package harness is what it takes to evaluate one run, and knows nothing of campaigns or
// terminals. The work is in the packages below it; this one only carries the SDKs' source.
package harness

import "embed"

// GoSDK is the source of the Go SDK and of the packages that it imports, their tests included.
//
//go:embed sdk/*.go sdk/sdktest/*.go internal/wire/*.go internal/wire/wire.proto schedule/*.go trace/*.go
var GoSDK embed.FS

// PythonSDK is the source of the Python SDK, in the folder sdk/python.
//
//go:embed sdk/python/pyproject.toml sdk/python/earlymark/*.py sdk/python/earlymark/*.pyi sdk/python/earlymark/py.typed
var PythonSDK embed.FS
