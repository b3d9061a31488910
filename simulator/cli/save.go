package cli

import (
	"io"
	"os"
	"path/filepath"

	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// save stores boards, and says what that does to those already in the folder.
func (a *app) save(out string, boards ...result.Board) error {
	results, err := store.Create(out)
	if err != nil {
		return err
	}
	for _, b := range boards {
		for _, effect := range results.Effects(b) {
			a.note("%s", effect)
		}
		if err := results.Save(b); err != nil {
			return err
		}
	}
	return nil
}

// writeSubmissions gives each run on an unlabelled test set the file to hand in.
func (a *app) writeSubmissions(out string, boards []result.Board) error {
	for _, b := range boards {
		dir := filepath.Join(out, "submissions", store.FileName(b.Name))
		for _, run := range b.Runs {
			if b.Truth.Classes != nil || run.Error != "" {
				continue
			}
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			path := filepath.Join(dir, store.FileName(run.Name)+".csv")
			if err := writeAtomically(path, func(w io.Writer) error { return export(w, ',', b, run) }); err != nil {
				return err
			}
			a.note("run %q: its answers on %q are in %s", run.Name, b.Name, path)
		}
	}
	return nil
}
