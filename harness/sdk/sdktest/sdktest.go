// Package sdktest checks that a plugin keeps the promises that the harness relies on.
//
// The checks need no data and judge no score: a plugin that always answers 0 passes. They find what
// would otherwise show only hours into a campaign, or never, as a quietly wrong result. The command
// `earlymark plugin check` runs the same checks on a process.
package sdktest

import (
	"context"
	"errors"
	"iter"

	"earlymark/harness/sdk"
)

// A Result is the outcome of one check.
type Result struct {
	Check string
	// Skipped says why the check does not apply, if it does not.
	Skipped string
	// Err is nil unless the check failed, and Remedy then says how to mend the plugin.
	Err    error
	Remedy string
}

// T is the part of testing.TB that [Run] needs.
type T interface {
	Helper()
	Context() context.Context
	TempDir() string
	Errorf(format string, args ...any)
}

// Run fails a test for each check that the plugin fails. An empty task is early detection.
func Run(t T, plugin sdk.Plugin, config sdk.Config) {
	t.Helper()
	for result := range Check(t.Context(), plugin, config, t.TempDir()) {
		if result.Err != nil {
			t.Errorf("%s: %v\n%s", result.Check, result.Err, result.Remedy)
		}
	}
}

// Check yields the result of each check as it ends, and stops at a failure that leaves nothing more
// to learn. It keeps models and scratch folders in dir.
func Check(ctx context.Context, plugin sdk.Plugin, config sdk.Config, dir string) iter.Seq[Result] {
	if config.Task == "" {
		config.Task = sdk.Early
	}
	return func(yield func(Result) bool) {
		s := &session{ctx: ctx, plugin: plugin, config: config, dir: dir}
		for _, c := range checks {
			result := Result{Check: c.name}
			err := c.run(s)
			if reason, ok := errors.AsType[skip](err); ok {
				result.Skipped = string(reason)
			} else if err != nil {
				result.Err, result.Remedy = err, c.remedy
			}
			if !yield(result) || result.Err != nil && c.vital || ctx.Err() != nil {
				return
			}
		}
	}
}

// skip is what a check returns when it does not apply.
type skip string

func (s skip) Error() string { return string(s) }
