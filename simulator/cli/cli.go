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
	"syscall"

	"github.com/spf13/cobra"

	"earlymark/simulator"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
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

	stderr := textOnly{terminal}
	root := (&app{stdout, stderr, terminal}).root()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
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
	case store.IsUnwritten(err):
		fmt.Fprintln(stderr, "earlymark:", err)
		return exitFailed
	default:
		fmt.Fprintln(stderr, "earlymark:", err)
		return exitBadInput
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "earlymark",
		Short:         "Replay a test collection to classifiers and rank them as eRisk and TRAC do",
		Example:       "  earlymark demo\n  earlymark run campaign.toml",
		Version:       result.Build(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	offerValues(root)
	return root
}

// note tells the user something beside the results.
func (a *app) note(format string, args ...any) {
	fmt.Fprintln(a.stderr, "note:", render.Visible(fmt.Sprintf(format, args...)))
}

func (a *app) notes(notes []string) {
	for _, note := range notes {
		a.note("%s", note)
	}
}

// takes is a command's rule for its arguments: from least to most of them, or any number from
// least if most is negative.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}
