package finetune

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"earlymark/plugins/internal/safetensors"
)

const (
	checkpointFile   = "checkpoint.safetensors"
	checkpointFormat = "earlymark checkpoint 1"
)

// A checkpoint is a trainer's state as one safetensors file.
type checkpoint struct {
	path string
	// identity is a hash of the examples and settings that the state came from.
	identity string
	*trainer
}

func (c checkpoint) tensors() []safetensors.Tensor {
	var all []safetensors.Tensor
	for i, t := range c.weights.Tensors {
		all = append(all, t,
			safetensors.Tensor{Name: t.Name + ".first", Shape: t.Shape, Data: c.optimizer.first[i].Data},
			safetensors.Tensor{Name: t.Name + ".second", Shape: t.Shape, Data: c.optimizer.second[i].Data})
	}
	return all
}

func (c checkpoint) save() error {
	return safetensors.Write(c.path, c.tensors(), map[string]string{
		"format": checkpointFormat, "identity": c.identity, "progress": fmt.Sprint(c.steps, c.loss),
	})
}

// restore loads the state, if one was saved.
func (c checkpoint) restore() error {
	file, err := safetensors.Open(c.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%s: the checkpoint cannot be read; delete it to train from the start", c.path)
	case file.Metadata["format"] != checkpointFormat || file.Metadata["identity"] != c.identity:
		return fmt.Errorf("%s: the checkpoint is from other texts, other settings or another version; delete it to train from the start", c.path)
	}
	if _, err := fmt.Sscan(file.Metadata["progress"], &c.steps, &c.loss); err != nil {
		return fmt.Errorf("%s: progress: %w", c.path, err)
	}
	for _, t := range c.tensors() {
		if err := file.Read(t.Name, t.Data); err != nil {
			return err
		}
	}
	c.optimizer.restored()
	return nil
}

// remove deletes the checkpoint, and any half-written weights that a kill left beside it.
func (c checkpoint) remove() error {
	dir := filepath.Dir(c.path)
	leftovers, err := fs.Glob(os.DirFS(dir), ".*.safetensors*")
	for _, name := range append(leftovers, checkpointFile) {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return err
}
