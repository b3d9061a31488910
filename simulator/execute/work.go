package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"earlymark/harness/host"
	"earlymark/harness/trace"
	"earlymark/harness/view"
	"earlymark/simulator/plan"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

var errMissing = errors.New("not stored")

// look is find, but reads the store only once.
func (e *Executor) look(step *plan.Step, model plan.Output) (plan.Output, error) {
	return once(&e.looks, step, func() (plan.Output, error) { return e.find(step, model) })
}

// find gives a step's stored output, unless it is to be done anew.
func (e *Executor) find(step *plan.Step, model plan.Output) (plan.Output, error) {
	switch {
	case step.Makes != "" && e.Retrain:
		return plan.Output{}, errors.New("--retrain is given")
	case step.Makes == plan.Trace && e.Fresh:
		return plan.Output{}, errors.New("a fresh replay is asked for")
	}
	return e.stored(step, model)
}

// stored gives a step's output from the store, or says why it cannot.
func (e *Executor) stored(step *plan.Step, model plan.Output) (out plan.Output, err error) {
	switch step.Makes {
	case plan.Model:
		m, err := store.ReadModel(e.Store.ModelDir(step.Key))
		if err != nil && !errors.Is(err, store.ErrDamagedModel) {
			err = errMissing
		}
		return plan.Output{Dir: e.Store.ModelDir(step.Key), Digest: m.Provenance.Model, Training: m.Cost}, err
	case plan.Trace:
		ref, err := e.Store.Reference(step.Key)
		if err != nil {
			return out, errMissing
		}
		if ref.Model != model.Digest {
			return out, errors.New("the model changed")
		}
		t, err := e.Store.ReadTrace(ref.Trace)
		if err != nil || !t.Finished {
			return out, errors.New("the stored trace is missing or damaged")
		}
		return plan.Output{Digest: model.Digest, Training: model.Training, Trace: t, TraceKey: ref.Trace, Replay: ref.Cost}, nil
	}
	return out, errMissing
}

// earlier finds a replay's last output, if its inputs differed only in the horizon.
func (e *Executor) earlier(step *plan.Step, model plan.Output) plan.Output {
	for _, ref := range e.history(step) {
		changes := step.Inputs.Changes(ref.Inputs)
		if len(changes) == 1 && strings.HasPrefix(changes[0], "horizon ") {
			if out, err := e.find(&plan.Step{Makes: plan.Trace, Key: plan.Inputs(ref.Inputs).Key()}, model); err == nil {
				return out
			}
		}
	}
	return plan.Output{}
}

// do carries out a step and publishes its output.
func (e *Executor) do(ctx context.Context, step *plan.Step, job plan.Job) (out plan.Output, err error) {
	release, err := e.cores.take(ctx, step)
	if err != nil {
		return out, err
	}
	defer release()
	switch {
	case step.Plugin == nil:
		out, err = step.Do(ctx, job)
	case e.SoFar:
		return e.soFar(step, job.Model)
	default:
		job.Earlier = e.earlier(step, job.Model)
		out, err = e.withPlugin(ctx, step, &job)
	}
	if err != nil || step.Makes == "" {
		return out, err
	}
	out.Digest, out.Training = job.Model.Digest, job.Model.Training.Plus(out.Training)
	if step.Makes == plan.Trace && (e.Unstored || !out.Trace.Finished) {
		return out, nil
	}
	return e.publish(step, job, out)
}

// publish is the one way into the store: first the object, then the reference to it.
func (e *Executor) publish(step *plan.Step, job plan.Job, out plan.Output) (_ plan.Output, err error) {
	if step.Makes == plan.Model {
		out.Manifest.Cost = out.Training
		err = e.Store.PutModel(step.Key, job.Draft, out.Manifest, e.Retrain)
	} else if job.Draft != "" && step.Horizon.Posts == 0 { // the journal is the trace's very file
		out.TraceKey, err = e.Store.PutJournal(job.Draft, out.Trace)
	} else {
		out.TraceKey, err = e.Store.PutTrace(out.Trace)
	}
	if err == nil {
		err = e.Store.PutReference(step.Key, store.Reference{Inputs: step.Inputs, Model: job.Model.Digest, Trace: out.TraceKey, Cost: out.Replay})
	}
	if err != nil {
		return out, err
	}
	for i, part := range step.Needs { // a stored step takes the place of those that it was made of
		e.Store.DropStep(part.Key, job.Needs[i].TraceKey, out.TraceKey)
	}
	e.Store.DropDrafts(step.Key)
	if step.Makes == plan.Model { // another machine's may have been first
		return e.stored(step, job.Model)
	}
	return out, nil
}

// withPlugin does a step in a process of its own, and gives up on the result if anything that the
// plugin could read has changed.
func (e *Executor) withPlugin(ctx context.Context, step *plan.Step, job *plan.Job) (out plan.Output, err error) {
	launch, model := *step.Plugin, view.Stamps{}
	if launch.ModelDir = job.Model.Dir; launch.ModelDir != "" {
		var digest string
		if digest, model, err = store.Digest(launch.ModelDir); err != nil || digest != job.Model.Digest {
			return out, cmp.Or(err, changed(launch.ModelDir))
		}
	}
	resume := !e.Retrain && (!e.Fresh || step.Makes == plan.Model)
	draft := e.Store.Draft(step.Makes == plan.Model, step.Key, stampOf(step, job.Model), resume, !e.Cluster && !e.Unstored)
	if job.Draft = draft.Path; step.Makes == plan.Model {
		launch.ModelDir = draft.Path
	}
	launch.Log = e.Store.LogPath(step.Run.Name + e.logSuffix)
	process, err := host.Start(ctx, launch)
	if err == nil {
		task := e.Display.Start(step.Run.Name + ": " + step.Doing)
		job.Plugin, job.Threads, job.Progress = process, e.cores.threads(step), e.forecasting(step, task.Update)
		cost := meter(process, &launch, draft)
		out, err = step.Do(ctx, *job)
		out.Replay = out.Replay.Plus(cost())
		task.End(err)
	}
	if step.Makes == plan.Model {
		out.Training, out.Replay = out.Replay, result.Cost{}
	}
	path := cmp.Or(launch.View.Changed(), model.Changed())
	if path != "" || e.Unstored && step.Makes == plan.Trace {
		draft.Drop()
	}
	if path != "" && ctx.Err() == nil {
		return out, changed(path)
	}
	return out, err
}

func changed(path string) error {
	return fmt.Errorf("%s changed while the command was at work, so nothing is stored; repeat it, and keep logs out of the plugin's folder", path)
}

func stampOf(step *plan.Step, model plan.Output) string {
	return store.Key(step.Plugin.View.Stamp(), model.Digest)[:10]
}

// meter keeps a draft's cost up to date, so that it outlasts a kill. The function that it returns
// ends the process, and gives the cost of all attempts.
func meter(process *host.Process, launch *host.Launch, draft store.Draft) func() result.Cost {
	record := func(used host.Usage) result.Cost {
		cost := draft.Cost.Plus(result.Cost{
			Wall: used.Wall.Seconds(), CPU: used.CPU.Seconds(), PeakMemory: used.PeakMemory,
			Cached: used.Cached, Unconfined: !launch.Bundled && !process.Confined(),
		})
		draft.Spent(cost)
		return cost
	}
	stop := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for began := time.Now(); ; {
			select {
			case <-stop:
				return
			case <-time.After(max(100*time.Millisecond, time.Since(began)/100)):
				record(process.Usage())
			}
		}
	})
	return func() result.Cost {
		close(stop)
		ticking.Wait()
		return record(process.Close())
	}
}

// soFar gives the rounds that a replay has finished.
func (e *Executor) soFar(step *plan.Step, model plan.Output) (plan.Output, error) {
	draft := e.Store.LatestDraft(false, step.Key, stampOf(step, model))
	t, err := trace.Read(draft.Path)
	if err != nil || t.Rounds == 0 {
		return plan.Output{}, errors.New("it has no result yet")
	}
	t.Horizon = step.Horizon
	e.Display.Notef("run %q: the %s has got to round %d", step.Run.Name, step.Name, t.Rounds)
	return plan.Output{Digest: model.Digest, Training: model.Training, Trace: t, Replay: draft.Cost}, nil
}

// Start returns a run's plugin, loaded and ready for round 1 of posts that the caller brings.
// The caller must close it.
func (e *Executor) Start(ctx context.Context, r *plan.Replicate, rivals int) (*host.Process, error) {
	step, setup := r.Live()
	model, err := e.Outputs(ctx, step.Model)
	if err != nil {
		return nil, err
	}
	step.Plugin.ModelDir, setup.Threads = model[0].Dir, e.cores.share(rivals)
	process, err := host.Start(ctx, *step.Plugin)
	if err == nil {
		if err = process.Load(ctx, setup); err == nil {
			return process, nil
		}
		process.Close()
	}
	return nil, fmt.Errorf("failed to load: %w", err)
}
