package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/samber/lo"

	"earlymark/simulator/campaign"
	"earlymark/simulator/execute"
	"earlymark/simulator/plan"
	"earlymark/simulator/progress"
	"earlymark/simulator/result"
	"earlymark/simulator/slurm"
)

// Running says how a campaign is carried out. The zero value works in the folder "results", silently.
type Running struct {
	plan.Options
	execute.Reuse
	// Slurm has the plugins' work done in jobs, which run this program with the arguments of `earlymark task`.
	// Sbatch are arguments for every job, and SbatchTrain further ones for the trainings.
	Slurm               bool
	Sbatch, SbatchTrain []string
	// Progress, if set, is told how the work goes.
	Progress io.Writer
}

// A Failure is a run's, as opposed to bad input.
type Failure struct{ error }

func (f Failure) Unwrap() error { return f.error }

func runFailed(name string, cause error) error { return Failure{fmt.Errorf("run %q %w", name, cause)} }

func (how Running) trial() bool { return how.Sample > 0 || how.SoFar }

// start compiles a campaign, and does some work on it while the results folder is held.
func (how Running) start(ctx context.Context, c *campaign.Campaign, work func(*execute.Executor) error) error {
	sbatch := slices.Concat(how.Sbatch, how.SbatchTrain)
	switch {
	case how.Jobs < 0 || how.Sample < 0 || how.Sample == 1:
		return errors.New("jobs must be a number from 1, and a sample from 2")
	case how.Shards < 0 || how.Shards > plan.MaxShards:
		return fmt.Errorf("shards must be a number from 1 to %d", plan.MaxShards)
	case !how.Slurm && len(sbatch) > 0:
		return errors.New("arguments for sbatch need Slurm (--slurm)")
	case how.Slurm && how.trial():
		return errors.New("a trial runs on this machine; leave out Slurm (--slurm)")
	case how.Slurm:
		if err := slurm.Check(sbatch); err != nil {
			return err
		}
		how.Cluster = true
	}
	how.Out, how.Bundled, how.Display = cmp.Or(how.Out, "results"), Bundled(), progress.New(cmp.Or(how.Progress, io.Discard))
	defer how.Display.Close()
	p, err := plan.Compile(ctx, c, how.Options)
	if err != nil {
		return err
	}
	if !how.Cluster { // there, the ledger alone keeps what is planned
		defer p.Store.Hold()()
	}
	return work(execute.New(p, how.Reuse))
}

// attain does what the store lacks for some goals. Their failures are for the caller to look up.
func (how Running) attain(ctx context.Context, e *execute.Executor, goals []*plan.Step) (err error) {
	if how.Slurm {
		if err := how.send(ctx, e, goals); err != nil {
			return err
		}
	} else if !how.SoFar {
		e.Announce(goals)
	}
	if !how.trial() {
		err = e.Claim()
	}
	_, _ = e.Outputs(ctx, goals...)
	return cmp.Or(context.Cause(ctx), err)
}

// evaluate puts the runs on those of the plan's boards that are wanted, and says which runs failed.
func (how Running) evaluate(ctx context.Context, e *execute.Executor, wanted func(result.Board) bool) (boards []result.Board, err error) {
	if err := how.attain(ctx, e, e.Goals(wanted)); err != nil {
		return nil, err
	}
	told := map[string]bool{}
	for _, b := range e.Evaluate(ctx, wanted) {
		boards = append(boards, b)
		for _, run := range b.Runs {
			if message := fmt.Sprintf("run %q %s", run.Name, run.Error); run.Error != "" && !told[message] {
				told[message] = true
				e.Display.Print(message)
			}
		}
	}
	return boards, nil
}

func all(result.Board) bool { return true }

// Run trains, tunes and replays a campaign's runs, and stores its boards: the test sets' and then the
// validation board. A run that fails is on them with its Error. If they cannot be stored, they come
// with the error.
func Run(ctx context.Context, c *campaign.Campaign, how Running) (r *Results, err error) {
	err = how.start(ctx, c, func(e *execute.Executor) error {
		if len(e.Boards) == 0 {
			return c.Errorf("has nothing to evaluate on; add a [[test]] set, or a [train] set to validate on")
		}
		boards, err := how.evaluate(ctx, e, all)
		if err != nil {
			return err
		}
		if boards = slices.DeleteFunc(boards, func(b result.Board) bool { return b.Runs == nil }); len(boards) == 0 {
			return c.Errorf("no run can be validated on its subjects; add a [[test]] set, or a [validation] set of others")
		}
		r = &Results{Boards: boards}
		if !how.trial() {
			r.Notes, err = e.Store.SaveCampaign(c.Path, e.Declarations(), boards)
			return err
		}
		for i := range boards {
			boards[i].Name += lo.Ternary(how.SoFar, " (so far)", fmt.Sprintf(" (sample of %d)", how.Sample))
		}
		r.notef("this is a trial, so no board is stored")
		return nil
	})
	return r, err
}

// Replay is Run for a regression test. It replays every run anew and stores no trace and no board. It
// leaves out the validation board unless no test set has labels.
func Replay(ctx context.Context, c *campaign.Campaign, how Running) (boards []result.Board, err error) {
	how.Fresh, how.Unstored = true, true
	err = how.start(ctx, c, func(e *execute.Executor) (err error) {
		labelled := slices.ContainsFunc(e.Boards, func(b result.Board) bool { return b.Labelled() && !b.Validation })
		boards, err = how.evaluate(ctx, e, func(b result.Board) bool { return !b.Validation || !labelled })
		return err
	})
	return boards, err
}

// Plan lists a campaign's steps, and says which are stored and why the others are not. Plugins describe
// themselves and download, but do no other work.
func Plan(ctx context.Context, c *campaign.Campaign, how Running) (steps []execute.Status, err error) {
	err = how.start(ctx, c, func(e *execute.Executor) error {
		steps = e.Survey(e.Goals(all))
		return failuresOf(e)
	})
	return steps, err
}

func failuresOf(e *execute.Executor) (err error) {
	for _, run := range e.Runs {
		if run.Err != nil {
			err = errors.Join(err, runFailed(run.Name, run.Err))
		}
	}
	return err
}
