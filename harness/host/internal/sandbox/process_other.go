//go:build !linux

package sandbox

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"syscall"
)

// Confinement, the memory limit and the search for strayed children rest on Linux.

const confinedPrivate = ""

func supervisorCommand(rules *Rules) (*exec.Cmd, error) {
	if rules != nil {
		return nil, fmt.Errorf("%w (that takes Linux)", ErrUnavailable)
	}
	path, err := os.Executable()
	return &exec.Cmd{Path: path, SysProcAttr: &syscall.SysProcAttr{Setpgid: true}}, err
}

func confine(orders) error                  { return ErrUnavailable }
func adopt() *syscall.SysProcAttr           { return nil }
func descendants(int) []int                 { return nil }
func defaultMemory() int64                  { return math.MaxInt64 }
func (*Box) memory() (resident, held int64) { return 0, 0 }

// Ticks is 0, since only Linux tells how busy a process is.
func Ticks(...int) int64 { return 0 }
