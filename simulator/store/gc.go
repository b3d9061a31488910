package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// ErrInUse says that a command is at work in the results folder.
var ErrInUse = errors.New("another command is at work there")

// Garbage is a file or folder that nothing refers to.
type Garbage struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

// keyed matches the names that the store gives, so that a user's own files are left alone.
var keyed = regexp.MustCompile(`^\.?([0-9a-f]{32})(\..*)?$`)

// Collect lists, and if asked removes, what neither a board, nor a server, nor a campaign whose file
// is still there refers to.
func (s *Store) Collect(remove bool) (garbage []Garbage, err error) {
	if _, err := os.Stat(filepath.Join(s.Dir, "boards")); err != nil {
		return nil, fmt.Errorf("%s holds no results; name the folder that run, score or serve wrote with --out", s.Dir)
	}
	lock := s.lock(inUse)
	if _, err := Create(s.Dir); err != nil {
		return nil, err
	}
	if locked, err := lock.TryLock(); !locked {
		return nil, errors.Join(ErrInUse, err)
	}
	defer lock.Unlock() //nolint:errcheck // the lock goes with the process at the latest
	used, err := s.used()
	if err != nil {
		return nil, fmt.Errorf("nothing is removed, since it cannot be known what is in use: %w", err)
	}
	for _, folder := range []string{"steps", "traces", "models", "ledgers", "descriptions", "locks"} {
		for _, path := range withPrefix(filepath.Join(s.Dir, folder) + "/") {
			if key := keyed.FindStringSubmatch(filepath.Base(path)); key != nil && !used[key[1]] {
				garbage = append(garbage, Garbage{path, size(path)})
				if remove {
					err = errors.Join(err, os.RemoveAll(path))
				}
			}
		}
	}
	return garbage, Unwritten(err)
}

// used holds the names and keys of all that is referred to.
func (s *Store) used() (map[string]bool, error) {
	used, err := s.BoardTraces()
	if err != nil {
		return nil, err
	}
	ledgers, err := readAll[Ledger](filepath.Join(s.Dir, "ledgers"))
	if err != nil {
		return nil, err
	}
	for _, l := range ledgers {
		used[Key(l.Origin)] = !s.gone(l.Origin)
		for _, steps := range l.Runs {
			for _, keys := range steps {
				ref, _ := s.Reference(keys[0]) // the step may not be done yet
				for _, name := range []string{keys[0], ref.Trace} {
					used[name] = used[name] || used[Key(l.Origin)]
				}
			}
		}
	}
	// A board's model may be named as a trained folder, and a server's runs grow before a board has them.
	boards, err := s.Boards()
	models := map[string]bool{}
	for _, b := range boards {
		for _, e := range b.Runs {
			for _, r := range e.All() {
				models[r.Provenance.Model] = true
			}
		}
	}
	folders, _ := list(filepath.Join(s.Dir, "models"))
	for _, dir := range folders {
		if _, unfinished := ReadManifest(dir); unfinished == nil && !used[filepath.Base(dir)] {
			digest, _, _ := Digest(dir)
			used[filepath.Base(dir)] = models[digest]
		}
	}
	if _, absent := os.Stat(filepath.Join(s.Dir, "server")); absent == nil {
		traces, _ := list(filepath.Join(s.Dir, "traces"))
		for _, path := range traces {
			if key := keyed.FindStringSubmatch(filepath.Base(path)); key != nil && key[2] == ".trace" {
				t, _ := s.ReadTrace(key[1])
				used[key[1]] = used[key[1]] || t != nil && !t.Finished
			}
		}
	}
	return used, err
}

func size(path string) (bytes int64) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			info, _ := entry.Info()
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
