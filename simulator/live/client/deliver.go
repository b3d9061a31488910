package client

import (
	"context"
	"fmt"
	"time"

	"earlymark/harness/textfile"
)

// deliver sends each run's answer to a round, and returns the round after it. If resumed, an
// earlier command may have sent some of them.
//
// The runs go one after another, so only the last POST can end the round. Any other is safe to
// repeat, and that one is repeated only if the server still shows the round.
func (g *game) deliver(ctx context.Context, number int, bodies [][]byte, resumed bool) (next fetched, err error) {
	movedOn := func() bool {
		next, err = g.fetch(ctx)
		return err != nil || len(next.Posts) == 0 || next.Number != number
	}
	// A server may refuse a repeat because it has the answer. Only the next GET can tell.
	var doubt error
	for run, body := range bodies {
		tries := g.retrying(g.Server.Patience)
		for repeat := resumed; ; repeat = true {
			failure := g.Server.submit(ctx, run, number, body)
			if failure == nil {
				break
			}
			failure = fmt.Errorf("round %d of run %q (number %d): %w", number, g.Runs[run].Name, run, failure)
			if isRefusal(failure) {
				if doubt = failure; !repeat || isMissing(failure) {
					return next, failure
				}
				break
			}
			if err := tries.pause(ctx, failure); err != nil {
				return next, err
			}
			if movedOn() {
				return next, err
			}
		}
	}
	for tries := g.retrying(min(g.Server.Patience, 5*time.Minute)); !movedOn(); {
		if doubt != nil {
			return next, doubt
		}
		stuck := fmt.Errorf("the server stays at round %d after the answers of %s; if the team has more runs there, add them after those in the campaign",
			number, textfile.Count(len(bodies), "run"))
		if err := tries.pause(ctx, stuck); err != nil {
			return next, err
		}
	}
	return next, err
}

// retries paces the attempts at one request.
type retries struct {
	patience time.Duration
	notef    func(string, ...any)

	since, told time.Time
	wait        time.Duration
}

// pause waits, twice as long each time up to half a minute, or gives up with the failure.
func (r *retries) pause(ctx context.Context, failure error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r.since.IsZero() {
		r.since = time.Now()
	}
	left := r.patience - time.Since(r.since)
	if left <= 0 {
		return ResumableError{fmt.Errorf("%w; gave up after %v", failure, r.patience)}
	}
	if time.Since(r.told) > 10*time.Minute {
		r.told = time.Now()
		r.notef("%v; trying for up to %v", failure, left.Round(time.Second))
	}
	r.wait = min(max(2*r.wait, 100*time.Millisecond), 30*time.Second, left)
	select {
	case <-time.After(r.wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
