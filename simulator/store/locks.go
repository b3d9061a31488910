package store

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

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

// Claim takes a key for this process, or says at once that another has it.
func (s *Store) Claim(key string) (unlock func(), err error) {
	ctx, refuse := context.WithCancel(context.Background())
	defer refuse()
	if unlock, err = s.Lock(ctx, key, refuse); errors.Is(err, context.Canceled) {
		err = errors.New("another command is using it")
	}
	return unlock, err
}
