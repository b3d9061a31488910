package store

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

func (s *Store) lock(key string) *flock.Flock {
	return flock.New(filepath.Join(s.Dir, "locks", key), flock.SetPermissions(0o666))
}

// inUse is the lock that commands share, and that the garbage collector must have alone.
const inUse = "in-use"

// Hold keeps the garbage collector out until release is called. Where the file system has no locks,
// the collector cannot start either.
func (s *Store) Hold() (release func()) {
	lock := s.lock(inUse)
	_ = lock.RLock()
	return func() { _ = lock.Unlock() }
}

// Lock waits until no other process works on a key. If it has to wait, it calls waiting first.
func (s *Store) Lock(ctx context.Context, key string, waiting func()) (unlock func(), err error) {
	lock := s.lock(key)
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

// Claim takes a key for this process, or says at once that another has it.
func (s *Store) Claim(key string) (unlock func(), err error) {
	ctx, refuse := context.WithCancel(context.Background())
	defer refuse()
	if unlock, err = s.Lock(ctx, key, refuse); errors.Is(err, context.Canceled) {
		err = errors.New("another command is using it")
	}
	return unlock, err
}
