// Package store keeps models, traces and boards in a results folder.
//
// It holds objects and references. A trace is filed under a hash of its content, and a model under the
// key of its training; boards and steps refer to them, and what nothing refers to is garbage.
// Every file appears whole or not at all, and none holds post text.
package store

import (
	"fmt"
	"os"
	"path/filepath"
)

// A Store is a results folder. Several processes may use one at a time.
type Store struct{ Dir string }

// Create opens a results folder, making it if need be.
func Create(dir string) (*Store, error) {
	for _, part := range []string{"boards", "models", "traces", "logs", "locks"} {
		if err := os.MkdirAll(filepath.Join(dir, part), 0o777); err != nil {
			return nil, Unwritten(fmt.Errorf("cannot make the results folder: %w", err))
		}
	}
	return &Store{Dir: dir}, nil
}

// LogPath is where a run's plugin writes its output.
func (s *Store) LogPath(run string) string {
	return filepath.Join(s.Dir, "logs", FileName(run)+".log")
}
