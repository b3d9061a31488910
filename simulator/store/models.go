package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/simulator/result"
)

const manifestName = "earlymark.json"

// A Manifest describes a model folder. It is written last, so a folder that has one is whole.
type Manifest struct {
	Task    task.Task `json:"task"`
	Classes []string  `json:"classes"`
	// Schedule is the run's own, tuned or not, in a folder that the train command wrote.
	Schedule   *schedule.Schedule `json:"schedule,omitempty"`
	Cost       result.Cost        `json:"cost"`
	Provenance result.Provenance  `json:"provenance"`
}

// ModelDir is where the model with a key lies.
func (s *Store) ModelDir(key string) string { return filepath.Join(s.Dir, "models", key) }

// ReadManifest reads a model folder's manifest.
func ReadManifest(dir string) (Manifest, error) {
	m, err := ReadJSON[Manifest](filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is not a folder that `earlymark train` wrote: %w", dir, err)
	}
	return m, err
}

// WriteManifest marks a model folder as whole.
func WriteManifest(dir string, m Manifest) error {
	return WriteJSON(filepath.Join(dir, manifestName), m)
}
