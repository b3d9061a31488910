// Package store keeps models, traces and boards in a results folder.
//
// Models and traces are filed under a hash of all that determines them, never under a name, a path
// or a time, so nothing stale is ever served and repeating a command does only what is missing.
// Every file appears whole or not at all, and none holds post text.
package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// A Store is a results folder. Several processes may use one at a time.
type Store struct{ Dir string }

// Create opens a results folder, making it if need be.
func Create(dir string) (*Store, error) {
	for _, part := range []string{"boards", "models", "traces", "logs", "locks"} {
		if err := os.MkdirAll(filepath.Join(dir, part), 0o777); err != nil {
			return nil, fmt.Errorf("cannot make the results folder: %w", err)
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

// Lock waits until no other process works on a key. If it has to wait, it calls waiting first.
func (s *Store) Lock(ctx context.Context, key string, waiting func()) (unlock func(), err error) {
	lock := flock.New(filepath.Join(s.Dir, "locks", key), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil // the lock goes with the process at the latest
}

// LogPath is where a run's plugin writes its output.
func (s *Store) LogPath(run string) string {
	return filepath.Join(s.Dir, "logs", FileName(run)+".log")
}

var unsafeInFileName = regexp.MustCompile(`^[.-]+|[^a-z0-9._-]+`)

// FileName turns a user's name into one that is safe on any file system. A name that needs
// changing, be it only in letter case, gets a hash too, so that no two collide.
func FileName(name string) string {
	const longest = 80
	safe := unsafeInFileName.ReplaceAllStringFunc(name, func(part string) string {
		return notAlphanumeric.ReplaceAllString(part, "_")
	})
	if name != "" && len(name) <= longest && !unsafeInFileName.MatchString(name) {
		return name
	}
	return cmp.Or(safe[:min(len(safe), longest)], "_") + "-" + Key(name)[:8]
}

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]+`)

// format is the version of every JSON file in a results or model folder.
const format = 1

type envelope[T any] struct {
	Format int `json:"format"`
	Value  T   `json:"value"`
}

// WriteJSON stores a value with the format's version, atomically.
func WriteJSON[T any](path string, value T) error {
	text, err := json.Marshal(envelope[T]{format, value})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return renameio.WriteFile(path, append(text, '\n'), 0o666, renameio.WithTempDir(filepath.Dir(path)))
}

// ReadJSON loads what WriteJSON stored.
func ReadJSON[T any](path string) (T, error) {
	var file envelope[T]
	text, err := os.ReadFile(path)
	if err != nil {
		return file.Value, err
	}
	err = json.Unmarshal(text, &file)
	switch {
	case file.Format > format:
		err = errors.New("written by a newer earlymark; upgrade to read it")
	case err != nil:
		err = fmt.Errorf("damaged (%w); delete it and repeat the run", err)
	case file.Format < 1:
		err = errors.New("not a file that earlymark wrote")
	default:
		return file.Value, nil
	}
	return file.Value, fmt.Errorf("%s: %w", path, err)
}

// Claim takes a key for this process, or says at once that another has it.
func (s *Store) Claim(key string) (unlock func(), err error) {
	ctx, refuse := context.WithCancel(context.Background())
	defer refuse()
	if unlock, err = s.Lock(ctx, key, refuse); errors.Is(err, context.Canceled) {
		err = errors.New("another command is using it")
	}
	return unlock, err
}

// SyncDir makes the names in a folder durable, as syncing a file does only its contents.
func SyncDir(dir string) error {
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
