package runner

import (
	"context"
	"sync"

	"earlymark/simulator/store"
)

// FitAll takes every run as far as [Runner.Fit] does, side by side, and has the plugins that
// [Runner.Start] then returns share the cores. A run that fails has its Error.
func (r *Runner) FitAll(ctx context.Context) []store.Run {
	for _, run := range r.Runs {
		r.cores.expect(run)
	}
	fitted := make([]store.Run, len(r.Runs))
	var wg sync.WaitGroup
	for n, run := range r.Runs {
		wg.Go(func() {
			var err error
			if fitted[n], err = r.Fit(ctx, run); err != nil {
				fitted[n].Error = err.Error()
			}
		})
	}
	wg.Wait()
	return fitted
}
