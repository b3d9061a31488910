// Package runner carries out a campaign: it trains, tunes and replays its runs side by side.
//
// Each step looks in the store first, so a repeated command does only what is missing, and runs
// that differ only in schedule pay for one model and one trace. Bad input stops the campaign before
// any work starts; a plugin that fails takes only its own run with it.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"earlymark/harness/replay"
	"earlymark/simulator/campaign"
	"earlymark/simulator/progress"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Options are how a campaign is carried out, beside what its file says.
type Options struct {
	// Out is the results folder.
	Out string
	// Bundled gives the command of each bundled plugin, by name.
	Bundled map[string][]string
	Display *progress.Display
	// Jobs is how many plugins may work at a time; 0 means one for each core.
	Jobs int
	// Fresh reuses no stored trace.
	Fresh bool
	// Unconfined runs outside plugins with all the user's rights.
	Unconfined bool
	// LogPosts leaves the posts that plugins print in their logs.
	LogPosts bool
	// Shards splits each replay by subject, where the plugin's subjects are independent.
	Shards int
	// Cluster says that other machines work in the results folder, which no lock is sure to keep out.
	Cluster bool
	// Prepared says that the plugins have their downloads, so that a machine without a network will do.
	Prepared bool
}

// A Runner is a campaign whose data is loaded and whose plugins have described themselves.
type Runner struct {
	Options
	Campaign *campaign.Campaign
	Store    *store.Store
	Data     *Data
	// Runs are the campaign's, in its order.
	Runs []*Run

	cores        *cores
	logSuffix    string // gives a task a plugin log of its own
	descriptions memo[description]
	digests      memo[string]
	models       memo[Model]
	traces       memo[Replayed]
}

// New loads a campaign's data and checks its runs against their plugins. An error is bad input.
func New(ctx context.Context, c *campaign.Campaign, options Options) (*Runner, error) {
	if len(c.Runs) == 0 {
		return nil, c.Errorf("has no [[run]]")
	}
	r := &Runner{Options: options, Campaign: c, cores: newCores(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)))}
	var err error
	if r.Data, err = Load(c, r.Display); err != nil {
		return nil, err
	}
	if r.Store, err = store.Create(r.Out); err != nil {
		return nil, err
	}
	r.Runs = make([]*Run, len(c.Runs))
	errs := make([]error, len(c.Runs))
	var wg sync.WaitGroup
	for i, run := range c.Runs {
		wg.Go(func() {
			if r.Runs[i], errs[i] = r.plan(ctx, run); errs[i] != nil {
				errs[i] = c.Errorf("run %q: %w", run.Name, errs[i])
			}
		})
	}
	wg.Wait()
	r.noteUnsharded()
	return r, cmp.Or(context.Cause(ctx), cmp.Or(errs...))
}

// Evaluate carries out every run on every test set, and returns the boards for the caller to
// store. A run that fails is on them with its Error.
func (r *Runner) Evaluate(ctx context.Context) ([]result.Board, error) {
	boards := make([]result.Board, len(r.Data.Tests))
	for i, test := range r.Data.Tests {
		boards[i] = test.Board(r.Campaign)
		boards[i].Runs = make([]result.Entry, len(r.Runs))
	}
	for _, run := range r.Runs {
		r.cores.expect(run)
	}
	var wg sync.WaitGroup
	for n, run := range r.Runs {
		wg.Go(func() {
			defer r.cores.forget(run)
			entry, err := r.Fit(ctx, run)
			for i, test := range r.Data.Tests {
				boards[i].Runs[n] = r.test(ctx, run, test, entry, err)
			}
		})
	}
	wg.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return boards, nil
}

func (r *Runner) test(ctx context.Context, run *Run, test *Set, entry result.Entry, err error) result.Entry {
	var replayed Replayed
	if err == nil {
		replayed, err = r.Trace(ctx, run, test, replay.Shard{})
	}
	if err != nil {
		entry.Error = err.Error()
		return entry
	}
	entry.Trace, entry.Replay = replayed.Trace, replayed.Cost
	return entry
}

// failed words a step's error to follow the run's name: `run "x" failed in round 40: …`.
func failed(step string, err error) error {
	if _, ok := errors.AsType[*replay.RoundError](err); ok {
		return fmt.Errorf("failed %w", err)
	}
	return fmt.Errorf("failed %s: %w", step, err)
}
