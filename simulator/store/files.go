package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/google/renameio/v2"

	"earlymark/simulator/result"
)

var unsafeInFileName = regexp.MustCompile(`^[.-]+|[^a-z0-9._-]+`)

// FileName turns a user's name into one that is safe on any file system. A name that needs
// changing, be it only in letter case, gets a hash too, so that no two collide.
func FileName(name string) string {
	const longest = 80
	if name != "" && len(name) <= longest && !unsafeInFileName.MatchString(name) {
		return name
	}
	safe := unsafeInFileName.ReplaceAllStringFunc(name, func(part string) string {
		return notAlphanumeric.ReplaceAllString(part, "_")
	})
	return cmp.Or(safe[:min(len(safe), longest)], "_") + "-" + Key(name)[:8]
}

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]+`)

// format is the version of the JSON file that holds a value. A run over several seeds has its own,
// since a release that knows only the first would show one seed's figures as the run's.
func format(value any) int {
	if e, isRun := value.(result.Entry); isRun && e.Repeats != nil {
		return 2
	}
	return 1
}

type envelope[T any] struct {
	Format int `json:"format"`
	Value  T   `json:"value"`
}

// WriteJSON stores a value with the format's version, atomically.
func WriteJSON[T any](path string, value T) error {
	text, err := json.Marshal(envelope[T]{format(value), value})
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
	case file.Format > format(file.Value):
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

// readAll loads each file of a folder.
func readAll[T any](dir string) ([]T, error) {
	paths, err := list(dir)
	values := make([]T, len(paths))
	for i := 0; i < len(paths) && err == nil; i++ {
		values[i], err = ReadJSON[T](paths[i])
	}
	return values, err
}

// SyncDir makes the names in a folder durable, as syncing a file does only its contents.
func SyncDir(dir string) error {
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
