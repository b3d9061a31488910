package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

type usage struct{ seconds, megabytes float64 }

func (u usage) String() string {
	if u.seconds == 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f s, %.0f MB", u.seconds, u.megabytes)
}

// time gives the best time and the worst memory of a job's tries.
func (w *workspace) time(j job) (best usage, err error) {
	if err := w.make(j.needs); err != nil {
		return best, err
	}
	for try := range w.repeats {
		if err := os.RemoveAll(filepath.Join(w.dir, "out")); err != nil {
			return best, err
		}
		syscall.Sync() // or writing back the inputs would slow the job's own writes
		used, err := w.measure("exec " + j.command)
		if err != nil {
			return best, err
		}
		if best.megabytes = max(best.megabytes, used.megabytes); try == 0 || used.seconds < best.seconds {
			best.seconds = used.seconds
		}
	}
	return best, nil
}

// measure runs a shell command. Its memory is the peak of all its processes together.
func (w *workspace) measure(command string) (usage, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("sh", "-ec", command)
	cmd.Dir, cmd.Env, cmd.Stderr = w.dir, w.env, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return usage{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	peak := 0
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-tick:
			own, shared := resident(fmt.Sprint(cmd.Process.Pid))
			peak = max(peak, own+shared)
		case err := <-done:
			if err != nil {
				return usage{}, fmt.Errorf("%w: %s", err, &stderr)
			}
			largest := int(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) << 10 // it may lie between two ticks
			return usage{time.Since(start).Seconds(), float64(max(peak, largest)) / 1e6}, nil
		}
	}
}

// resident gives the private bytes of a process and its descendants, and the most that any of them
// has mapped from files, since they run the same binary.
func resident(pid string) (own, shared int) {
	statm, _ := os.ReadFile("/proc/" + pid + "/statm") // a process that has ended holds nothing
	var size, pages, filePages int
	_, _ = fmt.Sscan(string(statm), &size, &pages, &filePages)
	own, shared = (pages-filePages)*os.Getpagesize(), filePages*os.Getpagesize()
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			childOwn, childShared := resident(child)
			own, shared = own+childOwn, max(shared, childShared)
		}
	}
	return own, shared
}
