package sandbox

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
)

// supervisorName is the supervisor's argument 0, and so its name in a list of processes.
const supervisorName = "earlymark-supervisor"

var initialised bool

// orders is the host's one message to the supervisor.
type orders struct {
	Spec
	Private, Scratch string
}

// startReport is the supervisor's first message. Its second is an Exit.
type startReport struct {
	Error       string
	Unavailable bool
}

// Init becomes the supervisor if this process was started as one.
func Init() {
	initialised = true
	if len(os.Args) == 1 && os.Args[0] == supervisorName {
		supervise()
		// Where descendants cannot be listed, our process group is the best that there is.
		if syscall.Getpgrp() == os.Getpid() {
			_ = syscall.Kill(0, syscall.SIGKILL)
		}
		os.Exit(0)
	}
}

func supervise() {
	// Privileges belong to a thread, and the command inherits those of the one that starts it.
	runtime.LockOSThread()
	// Reporting to a dead host must not end the supervisor, nor must a signal to the whole group.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	var o orders
	if json.NewDecoder(os.Stdin).Decode(&o) != nil {
		return
	}
	report := json.NewEncoder(os.Stdout)
	command, started := o.start()
	if _ = report.Encode(started); started.Error != "" {
		return
	}
	var stopped atomic.Bool
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stopped.Store(true)
		_ = command.Kill()
	}()
	exit := reap(command.Pid)
	exit.Stopped = stopped.Load() && exit.Status.Signal() == syscall.SIGKILL
	if o.Confine == nil {
		_ = os.RemoveAll(o.Private)
	}
	_ = report.Encode(exit)
}

func (o orders) start() (*os.Process, startReport) {
	attributes := adopt()
	if o.Confine != nil {
		if err := confine(o); err != nil {
			return nil, startReport{Error: err.Error(), Unavailable: true}
		}
	}
	cmd := &exec.Cmd{
		Path: o.Args[0], Args: o.Args, Dir: o.Dir, Env: append(o.Env, "PWD="+o.Dir),
		Stdout: os.Stderr, Stderr: os.Stderr, SysProcAttr: attributes,
	}
	err := os.Mkdir(o.Scratch, 0o700)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, startReport{Error: fmt.Sprintf("cannot start the plugin in %s: %v", o.Dir, err)}
	}
	return cmd.Process, startReport{}
}

// reap collects children until there are none. Once the command has ended, it kills the others.
func reap(command int) (exit Exit) {
	for ended := false; ; {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		pid, err := syscall.Wait4(-1, &status, 0, &usage)
		if err == syscall.EINTR {
			continue
		}
		if err != nil {
			return exit
		}
		exit.CPU += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		if pid == command {
			exit.Status, ended = status, true
		}
		if ended && !killDescendants() {
			return exit
		}
	}
}

// killDescendants reports whether it found any.
func killDescendants() bool {
	if os.Getpid() == 1 { // of the box's own namespace, where no fork can outrun one signal to all
		return syscall.Kill(-1, syscall.SIGKILL) == nil
	}
	found := descendants(os.Getpid())
	for _, pid := range found {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	return len(found) > 0
}
