// Package store keeps models, traces and boards in a results folder.
//
// It holds objects and references. A trace is filed under a hash of its content, and a model under the
// key of its training; boards and steps refer to them, and what nothing refers to is garbage.
// Every file appears whole or not at all, and none holds post text.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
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

// keyVersion changes when keys are made in another way. A test pins it.
const keyVersion = "earlymark key 1"

// Key hashes values that marshal to JSON.
func Key(parts ...any) string {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode([]any{keyVersion, parts}); err != nil {
		panic(fmt.Sprint("a key's parts must marshal: ", err))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

type unwritten struct{ error }

func (u unwritten) Unwrap() error { return u.error }

// Unwritten marks an error, if there is one, as a failure to write results. A file where a folder is
// needed is a slip in the command, and stays bad input.
func Unwritten(err error) error {
	if err == nil || errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	return unwritten{err}
}

// IsUnwritten reports whether an error is a failure to write, and so no fault of the input.
func IsUnwritten(err error) bool {
	_, marked := errors.AsType[unwritten](err)
	errno, _ := errors.AsType[syscall.Errno](err)
	return marked || slices.Contains([]syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EROFS, syscall.EIO}, errno)
}
