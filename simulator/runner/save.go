package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// CheckModelFolder refuses, before any training, a folder that SaveModel surely would.
func CheckModelFolder(dir string) error {
	entries, _ := os.ReadDir(dir)
	if _, err := store.ReadManifest(dir); err != nil && len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder for the model", dir)
	}
	return nil
}

// SaveModel copies a fitted run's model to a folder of the user's, with its schedule. It replaces
// nothing but the manifest of the very same model.
func (r *Runner) SaveModel(ctx context.Context, run *Run, fitted result.Entry, dir string) error {
	model, err := r.Model(ctx, run)
	if err != nil {
		return err
	}
	m := store.Manifest{
		Task: r.Campaign.Task, Classes: run.setup.Classes,
		Schedule: fitted.Schedule, Cost: model.Cost, Provenance: fitted.Provenance,
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		digest, _ := store.Digest(dir)
		if CheckModelFolder(dir) != nil || digest != model.Digest && (model.Dir != "" || len(entries) > 1) {
			return fmt.Errorf("%s holds another model; name another folder, or remove it", dir)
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
