package embedcache

import (
	"encoding/binary"
	"errors"
	"os"
	"syscall"
)

// maxClaims keeps the kernel's list of locks short.
const maxClaims = 512

// claims tell other processes which texts this one is encoding. A claim is a lock on one byte of
// an empty file, at an offset taken from the key, so it ends when its process does. Claims only
// save work: where the file system has no such locks, every one is granted.
type claims struct{ file *os.File }

func (c claims) take(k key) bool {
	err := c.set(syscall.F_WRLCK, int64(binary.LittleEndian.Uint64(k[:])>>2), 1)
	return !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EACCES)
}

// release gives up all claims; a length of 0 reaches to the end.
func (c claims) release() { _ = c.set(syscall.F_UNLCK, 0, 0) }

func (c claims) set(kind int16, start, length int64) error {
	return syscall.FcntlFlock(c.file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: kind, Start: start, Len: length})
}
