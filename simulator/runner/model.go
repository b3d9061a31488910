package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"earlymark/harness/host"
	"earlymark/harness/replay"
	"earlymark/harness/sdk"
	"earlymark/simulator/store"
)

// A Model is a folder that a plugin wrote. It is the zero Model for a plugin that does not train.
type Model struct {
	Dir, Digest string
	Cost        store.Cost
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
	partial := dir + ".partial"
	cost, err := r.work(ctx, run, host.Training, partial, func(p *host.Process) (err error) {
		task := r.Display.Start(run.Name + ": training")
		defer func() { task.End(err) }()
		training := sdk.Training{Setup: run.setup, Subjects: replay.Labelled(run.TrainOn.Collection), Progress: task.Update}
		training.Threads = r.cores.threads(run)
		return p.Train(ctx, training)
	})
	m := store.Manifest{Task: run.setup.Task, Classes: run.setup.Classes, Cost: cost, Provenance: run.provenance()}
	if err != nil {
		return m, err
	}
	if err := store.WriteManifest(partial, m); err != nil {
		return m, err
	}
	if err := os.RemoveAll(dir); err != nil { // what is there has no manifest that can be read
		return m, err
	}
	return m, os.Rename(partial, dir)
}

// SaveModel copies a fitted run's model to a folder of the user's, with its schedule. It replaces
// nothing but the manifest of the very same model.
func (r *Runner) SaveModel(ctx context.Context, run *Run, fitted store.Run, dir string) error {
	model, err := r.Model(ctx, run)
	if err != nil {
		return err
	}
	m := store.Manifest{
		Task: run.setup.Task, Classes: run.setup.Classes,
		Schedule: fitted.Schedule, Cost: model.Cost, Provenance: fitted.Provenance,
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		digest, _ := store.Digest(dir)
		if _, err := store.ReadManifest(dir); err != nil || digest != model.Digest && (model.Dir != "" || len(entries) > 1) {
			return fmt.Errorf("%s is not empty; name another folder, or remove it", dir)
		}
		return store.WriteManifest(dir, m)
	}
	dir = filepath.Clean(dir)
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".model-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	partial := filepath.Join(scratch, "model")
	if model.Dir == "" {
		err = os.Mkdir(partial, 0o777)
	} else {
		err = os.CopyFS(partial, os.DirFS(model.Dir))
	}
	if err != nil {
		return err
	}
	if err := store.WriteManifest(partial, m); err != nil {
		return err
	}
	_ = syscall.Rmdir(dir) // an empty folder may be there; if anything else is, Rename says so
	return os.Rename(partial, dir)
}
