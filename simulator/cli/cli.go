// Package cli is the earlymark command: a thin function of its arguments and two writers.
//
// Results go to the first writer; progress, notes and errors go to the second.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/samber/lo"

	"earlymark/harness/host"
	"earlymark/simulator"
	"earlymark/simulator/render"
	"earlymark/simulator/store"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1 // a run failed, a check found a difference, or results could not be written
	exitBadInput    = 2
	exitInterrupted = 130
)

// errFailed ends a command with exitFailed. The command has already said what failed. Any other
// error is printed and counts as bad input.
var errFailed = errors.New("failed")

// failure is errFailed if something has failed.
func failure(failed bool) error { return lo.Ternary(failed, errFailed, nil) }

var shellWord = simulator.ShellWord

type app struct {
	stdout, stderr io.Writer
	// terminal is stderr as it was given, for the progress display, which moves the cursor.
	terminal io.Writer
}

// textOnly spells out escape codes, so that no name in a note or an error can command the terminal.
type textOnly struct{ io.Writer }

func (w textOnly) Write(text []byte) (int, error) {
	_, err := io.WriteString(w.Writer, render.VisibleLines(string(text)))
	return len(text), err
}

// Main runs a command line and returns its exit status.
func Main(args []string, stdout, terminal io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C then ends the process outright
	endWithCaller(stop)

	stderr := textOnly{terminal}
	root := (&app{stdout, stderr, terminal}).root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "earlymark: interrupted; the same command resumes")
		return exitInterrupted
	case errors.Is(err, errFailed):
		return exitFailed
	case errors.As(err, new(simulator.Failure)):
		fmt.Fprintln(stderr, err)
		return exitFailed
	case cmd == root: // cobra lists the commands that may be meant
		fmt.Fprintln(stderr, "earlymark:", err)
		return exitBadInput
	}
	fmt.Fprintln(stderr, "earlymark:", inLines(err))
	if store.IsUnwritten(err) {
		return exitFailed
	}
	return exitBadInput
}

// inLines spells an error on one line, whatever a name in it holds. Only joined errors and a plugin's log take more.
func inLines(err error) string {
	text := err.Error()
	switch err := err.(type) {
	case *host.Failure:
		return text
	case interface{ Unwrap() error }:
		if before, after, found := strings.Cut(text, fmt.Sprint(err.Unwrap())); found && err.Unwrap() != nil {
			return render.Visible(before) + inLines(err.Unwrap()) + render.Visible(after)
		}
	case interface{ Unwrap() []error }:
		if joined := err.Unwrap(); text == fmt.Sprint(errors.Join(joined...)) {
			return strings.Join(lo.Map(joined, func(err error, _ int) string { return inLines(err) }), "\n")
		}
	}
	return render.Visible(text)
}

// tell gives the user a line beside the results.
func (a *app) tell(format string, args ...any) {
	fmt.Fprintln(a.stderr, render.Visible(fmt.Sprintf(format, args...)))
}

func (a *app) note(notes ...string) {
	for _, note := range notes {
		a.tell("note: %s", note)
	}
}
