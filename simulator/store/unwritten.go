package store

import (
	"errors"
	"slices"
	"syscall"
)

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
