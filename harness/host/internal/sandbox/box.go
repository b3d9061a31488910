// Package sandbox runs a command that may misbehave, and leaves nothing of it behind.
//
// The command is the child of a supervisor, which is our own binary run again. The supervisor
// confines itself, starts the command, and holds one end of a pipe from the host. When that pipe
// closes, because the host is done or was killed, it kills every process below it.
package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ErrUnavailable says that this system cannot confine a command.
var ErrUnavailable = errors.New("this system cannot confine plugins")

// Spec says what to run.
type Spec struct {
	Args []string // the first is an absolute path
	Dir  string
	Env  []string
	// ScratchVariables are set to the scratch folder, and PrivateVariables to the folder for sockets.
	ScratchVariables, PrivateVariables []string
	// Memory is the limit in bytes; 0 is 80% of the machine's.
	Memory  int64
	Confine *Rules // nil for none
}

// Rules list all that a confined command sees of the user's files.
type Rules struct {
	// ReadOnly and Writable are absolute and free of symbolic links.
	ReadOnly, Writable []string
	// Links gives symbolic links their targets.
	Links map[string]string
	// Elsewhere gives some of the paths another place, so that their own stays unknown.
	Elsewhere map[string]string
	Network   bool
}

// Within reports whether a clean path is one of the folders or lies in one.
func Within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

// A Box is a running command.
type Box struct {
	Pid         int // the supervisor's, which leads the process group
	Confined    bool
	Scratch     string        // as the command sees it
	Output      io.ReadCloser // standard output and error, which the caller must drain and close
	MemoryLimit int64

	private  string // holds the scratch folder and the sockets, as the command sees it
	root     string // where the host finds the command's "/"
	lifeline *os.File
	stopping sync.Once
	meter    meter
	done     chan struct{}
	exit     Exit
}

// Exit is how a command ended.
type Exit struct {
	Status     syscall.WaitStatus
	Stopped    bool // by us
	OverMemory bool
	CPU        time.Duration
	PeakMemory int64
}

// Succeeded reports an exit status of 0.
func (e Exit) Succeeded() bool { return e.Status == 0 }

// String completes the sentence "the command …".
func (e Exit) String() string {
	if e.Status.Signaled() {
		return "was killed by " + unix.SignalName(e.Status.Signal())
	}
	return fmt.Sprintf("exited with status %d", e.Status.ExitStatus())
}

// Start runs the command until it ends, ctx ends or the box is stopped.
func Start(ctx context.Context, spec Spec) (_ *Box, err error) {
	if !initialised {
		return nil, errors.New("host.Init was not called at the start of main or TestMain")
	}
	b := &Box{Confined: spec.Confine != nil, MemoryLimit: cmp.Or(spec.Memory, defaultMemory()), done: make(chan struct{})}
	cmd, err := supervisorCommand(spec.Confine)
	if err != nil {
		return nil, err
	}
	if b.private = confinedPrivate; !b.Confined {
		if b.private, err = os.MkdirTemp(socketSafeTempDir(), "earlymark-"); err != nil {
			return nil, err
		}
	}
	b.Scratch = filepath.Join(b.private, "scratch")
	for _, name := range spec.ScratchVariables {
		spec.Env = append(spec.Env, name+"="+b.Scratch)
	}
	for _, name := range spec.PrivateVariables {
		spec.Env = append(spec.Env, name+"="+b.private)
	}
	spec.Memory = b.MemoryLimit
	reports, err := b.spawn(cmd)
	if err != nil {
		b.removePrivate()
		return nil, err
	}
	release := context.AfterFunc(ctx, b.kill)
	var started startReport
	_ = json.NewEncoder(b.lifeline).Encode(orders{spec, b.private, b.Scratch})
	decoder := json.NewDecoder(reports)
	if err := decoder.Decode(&started); err != nil {
		started.Error = "the plugin's supervisor was killed"
	}
	go func() {
		b.await(cmd, decoder)
		release()
		_ = reports.Close()
	}()
	if started.Error == "" {
		go b.watchMemory()
		return b, nil
	}
	b.Stop()
	_ = b.Output.Close()
	if started.Unavailable {
		return nil, fmt.Errorf("%w (%s)", ErrUnavailable, started.Error)
	}
	return nil, cmp.Or(context.Cause(ctx), errors.New(started.Error))
}

// socketSafeTempDir is short enough for a socket's path, which has about 100 bytes at most.
func socketSafeTempDir() string {
	if dir := os.TempDir(); len(dir) <= 60 && filepath.IsAbs(dir) {
		return dir
	}
	return "/tmp"
}

// spawn starts the supervisor with its three pipes, and returns the one on which it reports.
func (b *Box) spawn(cmd *exec.Cmd) (reports *os.File, err error) {
	orders, lifeline, err1 := os.Pipe()
	reports, reporter, err2 := os.Pipe()
	output, printer, err3 := os.Pipe()
	defer closeAll(orders, reporter, printer)
	cmd.Args = []string{supervisorName}
	cmd.Env = []string{"GOMAXPROCS=1"}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = orders, reporter, printer
	if err = errors.Join(err1, err2, err3); err == nil {
		if err = cmd.Start(); err != nil && b.Confined {
			err = fmt.Errorf("%w (it refuses a user namespace: %v)", ErrUnavailable, cmp.Or(errors.Unwrap(err), err))
		}
	}
	if err != nil {
		closeAll(lifeline, reports, output)
		return nil, err
	}
	b.Pid, b.lifeline, b.Output = cmd.Process.Pid, lifeline, output
	if b.Confined {
		b.root = fmt.Sprintf("/proc/%d/root", b.Pid)
	}
	return reports, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// await collects the supervisor's last report, and cleans up in its place if it was killed.
func (b *Box) await(cmd *exec.Cmd, reports *json.Decoder) {
	exit := Exit{Status: syscall.WaitStatus(syscall.SIGKILL)}
	_ = reports.Decode(&exit)
	_ = syscall.Kill(-b.Pid, syscall.SIGKILL) // before Wait, so that the number is still ours
	_ = cmd.Wait()
	_ = b.lifeline.Close()
	b.removePrivate()
	// Something that left the process group unconfined may hold the pipe open for ever.
	_ = b.Output.(*os.File).SetReadDeadline(time.Now().Add(2 * time.Second))
	exit.PeakMemory, exit.OverMemory = b.meter.peak.Load(), b.meter.over.Load()
	b.exit = exit
	close(b.done)
}

func (b *Box) removePrivate() {
	if !b.Confined {
		_ = os.RemoveAll(b.private)
	}
}

// Done is closed when all the box's processes are gone.
func (b *Box) Done() <-chan struct{} { return b.done }

// Stop kills whatever still runs, and waits for it.
func (b *Box) Stop() Exit {
	b.kill()
	<-b.done
	return b.exit
}

func (b *Box) kill() {
	b.stopping.Do(func() {
		select {
		case <-b.done:
			return
		default:
		}
		b.measure()
		_ = b.lifeline.Close()
		_ = syscall.Kill(b.Pid, syscall.SIGCONT) // a stopped supervisor would not notice
	})
}

// Ticks is the processor time of the command's processes so far.
func (b *Box) Ticks() int64 { return Ticks(descendants(b.Pid)...) }

// Private gives the host's path to a name in the command's private folder.
func (b *Box) Private(name string) string { return b.root + filepath.Join(b.private, name) }

// Socket gives the host's path to a socket that the command made in its private folder.
func (b *Box) Socket(path string) (string, bool) {
	info, err := os.Lstat(b.root + path)
	return b.root + path, err == nil && info.Mode().Type() == os.ModeSocket && path == filepath.Join(b.private, filepath.Base(path))
}
