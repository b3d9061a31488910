// Package execute carries out the steps of a plan, here or through Slurm.
//
// It knows no kind of step. It looks each up in the store, and does what is missing in a draft that is
// published only if the plugin's view did not change meanwhile. So repeating a command does only what
// is missing, and nothing is ever stored under a key that it was not made from.
package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"earlymark/harness/replay"
	"earlymark/simulator/plan"
	"earlymark/simulator/store"
)

// Reuse says what to do with the store's outputs.
type Reuse struct {
	// Fresh reuses no trace, and Retrain no model either.
	Fresh, Retrain bool
	// Unstored keeps new traces out of the store, so that no later command can be affected.
	Unstored bool
	// SoFar starts no plugin, and takes an unfinished replay as far as it got.
	SoFar bool
	// Cluster says that other machines work in the results folder, which no lock is sure to keep out.
	Cluster bool
}

// An Executor does each of a plan's steps at most once.
type Executor struct {
	*plan.Plan
	Reuse

	cores          *cores
	ledger         store.Ledger // as it was before this command
	outputs, looks sync.Map     // of func() (plan.Output, error), by step
	// logSuffix gives a task a plugin log of its own.
	logSuffix string
}

// New returns an executor that has done nothing yet.
func New(p *plan.Plan, reuse Reuse) *Executor {
	return &Executor{Plan: p, Reuse: reuse, cores: newCores(p.Jobs), ledger: p.Store.Ledger(p.Campaign.Path)}
}

func once(memo *sync.Map, step *plan.Step, do func() (plan.Output, error)) (plan.Output, error) {
	first, _ := memo.LoadOrStore(step, sync.OnceValues(do))
	return first.(func() (plan.Output, error))()
}

// Outputs gives the outputs of some steps, and does side by side what the store lacks. A nil step has
// the zero output. The error, which is the first step's that fails, is worded to follow a run's name.
func (e *Executor) Outputs(ctx context.Context, steps ...*plan.Step) ([]plan.Output, error) {
	outputs, errs := make([]plan.Output, len(steps)), make([]error, len(steps))
	var wg sync.WaitGroup
	for i, step := range steps {
		if step != nil {
			wg.Go(func() {
				outputs[i], errs[i] = once(&e.outputs, step, func() (plan.Output, error) { return e.produce(ctx, step) })
			})
		}
	}
	wg.Wait()
	return outputs, cmp.Or(errs...)
}

func (e *Executor) produce(ctx context.Context, step *plan.Step) (out plan.Output, err error) {
	defer e.cores.forget(step)
	model, err := e.Outputs(ctx, step.Model)
	if err != nil {
		return out, err
	}
	job := plan.Job{Model: model[0], Notef: func(format string, args ...any) {
		e.Display.Notef("run %q %s", step.Run.Name, fmt.Sprintf(format, args...))
	}}
	if out, err = e.look(step, job.Model); err == nil {
		return out, nil
	}
	if job.Needs, err = e.Outputs(ctx, step.Needs...); err != nil {
		return out, err
	}
	if step.Makes != "" && !e.Cluster && !e.SoFar {
		unlock, err := e.Store.Lock(ctx, step.Key, func() { job.Notef("waits for another command that is doing the same work") })
		if err != nil {
			return out, failed(step, err)
		}
		defer unlock()
		if out, err = e.find(step, job.Model); err == nil {
			return out, nil
		}
	}
	out, err = e.do(ctx, step, job)
	return out, failed(step, err)
}

// failed words a step's error to follow the run's name: `run "x" failed in round 40: …`.
func failed(step *plan.Step, err error) error {
	switch {
	case err == nil || step.Name == "":
		return err
	case errors.As(err, new(*replay.RoundError)):
		return fmt.Errorf("failed %w", withinRound(step, err))
	}
	return fmt.Errorf("failed in %s: %w", step.Name, err)
}

// withinRound names the set of a replay that is not of a test set.
func withinRound(step *plan.Step, err error) error {
	if step.Task.Set == plan.Tuning || step.Task.Set == plan.Validating {
		return fmt.Errorf("in the %s, %w", step.Name, err)
	}
	return err
}
