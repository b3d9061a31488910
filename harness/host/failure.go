package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A Failure is a plugin's own fault: it crashed, hung, reported an error or gave a bad answer.
type Failure struct {
	Cause string
	Log   string   // the log file, if there is one
	Tail  []string // the last lines of the log
	// Advice says what to do where confinement seems to be the cause.
	Advice string
}

func (f *Failure) Error() string {
	text := f.Cause
	switch {
	case len(f.Tail) == 0:
	case f.Log != "":
		text += "; its log is " + f.Log + " and ends:"
	default:
		text += "; its output ends:"
	}
	for _, line := range f.Tail {
		text += "\n  | " + line
	}
	if f.Advice != "" {
		text += "\n  hint: " + f.Advice
	}
	return text
}

// overdue is why the host gave up on a slow plugin.
type overdue struct {
	what  string
	limit time.Duration
}

func (o *overdue) Error() string {
	return fmt.Sprintf("the plugin did not %s within %v", o.what, o.limit)
}

var refusedConnection = regexp.MustCompile(`(?i)connection ?refused|ECONNREFUSED|APIConnectionError`)

// fail kills the plugin, so that its log is complete, and reports the cause.
func (p *Process) fail(format string, args ...any) error {
	if p.box != nil {
		p.box.Stop()
	}
	failure := &Failure{Cause: fmt.Sprintf(format, args...), Log: p.launch.Log}
	failure.Tail = p.log.end(failure.Cause)
	switch complaint := strings.Join(append(failure.Tail, failure.Cause), "\n"); {
	case !p.Confined() || p.launch.Bundled:
	case !p.launch.online() && refusedConnection.MatchString(complaint):
		failure.Advice = "the plugin has no network, and cannot reach this machine's ports either; if it may send posts there, add network = true to its run"
	default:
		failure.Advice = printable(p.launch.View.Advice(complaint))
	}
	p.giveUp(failure)
	return failure
}

// explain finds out why a call failed. gRPC knows only that the connection broke.
func (p *Process) explain(err error) error {
	if cause := context.Cause(p.life); cause != nil {
		if late, ok := errors.AsType[*overdue](cause); ok {
			return p.fail("%v (the run's timeout can allow more)", late)
		}
		return cause
	}
	if err == io.EOF {
		return p.fail("the plugin ended the replay without an answer")
	}
	reply := status.Convert(err)
	switch reply.Code() {
	case codes.Unknown, codes.InvalidArgument:
		return p.fail("%s", shorten(printable(p.log.scrub(reply.Message()))))
	case codes.Unimplemented:
		return p.fail("the plugin lacks a call of the service earlymark.v1.Plugin")
	case codes.ResourceExhausted:
		return p.fail("a message was too large for the plugin to take, or its reply exceeds %s", humanize.IBytes(maxReply))
	}
	if p.object != nil {
		return p.fail("the process that holds the plugin's object does not answer")
	}
	select {
	case <-p.box.Done():
	case <-time.After(2 * time.Second):
	}
	switch exit := p.box.Stop(); {
	case exit.OverMemory:
		return p.fail("the plugin used more than its %s of memory", humanize.IBytes(uint64(p.box.MemoryLimit)))
	case exit.Stopped && p.life.Err() != nil:
		return p.explain(err)
	case exit.Stopped:
		return p.fail("the plugin broke the connection or sent something that is not in the protocol")
	default:
		return p.fail("the plugin %v", exit)
	}
}

// printable makes one harmless line of a plugin's text, which could otherwise drive the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func shorten(line string) string {
	const most = 400
	if len(line) <= most {
		return line
	}
	return strings.ToValidUTF8(line[:most], "") + "…"
}
