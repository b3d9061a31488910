package runner

import (
	"context"
	"sync"

	"earlymark/simulator/result"
)

// Fit takes a run as far as it goes without a test set: the result has its model's cost, its
// schedule and its provenance.
func (r *Runner) Fit(ctx context.Context, run *Run) (result.Entry, error) {
	entry := result.Entry{Name: run.Name, Team: run.Team, Axes: run.Axes, Provenance: run.provenance()}
	model, err := r.Model(ctx, run)
	if err != nil {
		return entry, err
	}
	entry.Training, entry.Provenance.Model = model.Cost, model.Digest
	entry.Schedule, entry.Provenance.Tuning, err = r.schedule(ctx, run)
	return entry, err
}

// FitAll takes every run as far as [Runner.Fit] does, side by side, and has the plugins that
// [Runner.Start] then returns share the cores. A run that fails has its Error.
func (r *Runner) FitAll(ctx context.Context) []result.Entry {
	for _, run := range r.Runs {
		r.cores.expect(run)
	}
	fitted := make([]result.Entry, len(r.Runs))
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
