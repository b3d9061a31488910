package runner

import (
	"context"
	"os"

	"earlymark/harness/host"
	"earlymark/harness/replay"
	"earlymark/harness/sdk"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// A Model is a folder that a plugin wrote. It is the zero Model for a plugin that does not train.
type Model struct {
	Dir, Digest string
	Cost        result.Cost
}

// Model returns a run's model, and trains it if the store lacks it.
func (r *Runner) Model(ctx context.Context, run *Run) (Model, error) {
	if run.Err != nil || !run.Description.Trains {
		return Model{}, run.Err
	}
	dir := r.modelDir(run)
	return r.models.do(dir, func() (Model, error) {
		m, err := store.ReadManifest(dir)
		if err != nil && run.TrainOn != nil {
			m, err = r.train(ctx, run, dir)
		}
		if err != nil {
			return Model{}, failed("in training", err)
		}
		digest, err := store.Digest(dir)
		if err != nil {
			return Model{}, failed("to read its model", err)
		}
		return Model{Dir: dir, Digest: digest, Cost: m.Cost}, nil
	})
}

// HasModel reports whether Model would return without training.
func (r *Runner) HasModel(run *Run) bool {
	_, err := store.ReadManifest(r.modelDir(run))
	return run.TrainOn == nil || err == nil
}

// System is the same for runs that share a model and traces.
func (run *Run) System() string { return store.Key(run.system, run.Trained) }

func (r *Runner) modelDir(run *Run) string {
	if run.Trained != "" {
		return run.Trained
	}
	return r.Store.ModelDir(run.system)
}

// train works beside the model's place, where its checkpoints outlast an interruption, and moves
// the folder there once it is whole.
func (r *Runner) train(ctx context.Context, run *Run, dir string) (store.Manifest, error) {
	unlock, err := r.lock(ctx, run, run.system)
	if err != nil {
		return store.Manifest{}, err
	}
	defer unlock()
	if m, err := store.ReadManifest(dir); err == nil {
		return m, nil
	}
	partial := r.draft(dir+".partial", true)
	cost, err := r.work(ctx, run, host.Training, partial, func(p *host.Process) (err error) {
		task := r.Display.Start(run.Name + ": training")
		defer func() { task.End(err) }()
		training := sdk.Training{Setup: run.setup, Subjects: replay.Labelled(run.TrainOn.Collection), Progress: task.Update}
		training.Threads = r.cores.threads(run)
		return p.Train(ctx, training)
	})
	m := store.Manifest{Task: r.Campaign.Task, Classes: run.setup.Classes, Cost: cost, Provenance: run.provenance()}
	if err != nil {
		return m, err
	}
	if err := store.WriteManifest(partial, m); err != nil {
		return m, err
	}
	if m, err = placeModel(partial, dir, m); err == nil {
		dropDrafts(dir + ".partial")
	}
	return m, err
}

// placeModel leaves a whole model where it is: another machine was first, and it may be in use.
func placeModel(partial, dir string, m store.Manifest) (store.Manifest, error) {
	if os.Rename(partial, dir) == nil {
		return m, nil
	}
	if first, err := store.ReadManifest(dir); err == nil {
		return first, nil
	}
	if err := os.RemoveAll(dir); err != nil { // what is there has no manifest that can be read
		return m, err
	}
	return m, os.Rename(partial, dir)
}
