// Package modelfile keeps a small trained model in one JSON file.
//
// Model folders travel between machines and outlive the program that wrote them, so the file says
// what it is, and anything else is refused rather than guessed at.
package modelfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// A File is the name of a file in a model folder, and the latest version of its format. Later
// versions only add fields, so the earlier ones are read too.
type File[Model any] struct {
	Name   string
	Format int
}

type envelope[Model any] struct {
	Format int   `json:"format"`
	Model  Model `json:"model"`
}

// Write stores a model atomically.
func (f File[Model]) Write(dir string, m Model) error {
	text, err := json.Marshal(envelope[Model]{f.Format, m})
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, f.Name), append(text, '\n'), 0o644)
}

// Read returns the stored model, if it passes the check.
func (f File[Model]) Read(dir string, check func(Model) bool) (Model, error) {
	var e envelope[Model]
	path := filepath.Join(dir, f.Name)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return e.Model, fmt.Errorf("%s is missing; train the model with this plugin and these options", path)
	}
	if err != nil {
		return e.Model, err
	}
	err = json.Unmarshal(text, &e)
	switch {
	case e.Format > f.Format:
		err = fmt.Errorf("%s has format %d, and this version reads %d; train the model again", path, e.Format, f.Format)
	case err != nil || !check(e.Model):
		err = f.Damaged(dir)
	}
	return e.Model, err
}

// Damaged is the error for a stored model that fails a check.
func (f File[Model]) Damaged(dir string) error {
	return fmt.Errorf("%s is damaged, or is a model of other classes; train the model again", filepath.Join(dir, f.Name))
}

// ReadOptional reads a JSON file that another program wrote into a model's folder. It leaves into
// as it is when there is no such file.
func ReadOptional(path string, into any) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
