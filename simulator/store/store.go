// Package store keeps models, traces and boards in a results folder.
//
// Models and traces are filed under a hash of all that determines them, never under a name, a path
// or a time, so nothing stale is ever served and repeating a command does only what is missing.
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

// Nearby lists where the results folders directly within dir keep labels and scores.
func Nearby(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		boards, traces := filepath.Join(dir, entry.Name(), "boards"), filepath.Join(dir, entry.Name(), "traces")
		if _, err := os.Stat(boards); err != nil {
			continue
		}
		if _, err := os.Stat(traces); err == nil {
			paths = append(paths, boards, traces)
		}
	}
	return paths
}

// LogPath is where a run's plugin writes its output.
func (s *Store) LogPath(run string) string {
	return filepath.Join(s.Dir, "logs", FileName(run)+".log")
}
