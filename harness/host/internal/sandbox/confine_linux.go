package sandbox

import "syscall"

const confinedPrivate = "/dev/shm"

func isolate(*syscall.SysProcAttr, bool) {}

func confine(orders) error { return ErrUnavailable }
