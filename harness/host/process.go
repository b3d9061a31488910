package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-plugin"

	"earlymark/harness/host/internal/sandbox"
	"earlymark/harness/internal/wire"
)

// A Process is a running plugin. Its calls must not overlap, and after one has failed it is dead.
type Process struct {
	launch  Launch
	started time.Time
	log     *log
	cache   string
	scratch string
	cached  atomic.Bool
	box     *sandbox.Box // nil for an object
	object  *object
	client  *plugin.Client
	service wire.PluginClient

	// life ends, with the reason as its cause, when the host gives up on the plugin.
	life   context.Context
	giveUp context.CancelCauseFunc

	rounds  wire.Plugin_ScoreClient
	width   int // scores for each post
	columns columns

	closing sync.Once
	usage   Usage
}

// Start runs a plugin and waits for its handshake. When ctx ends, the plugin and all its children
// are killed at once. The caller must Close the process.
func Start(ctx context.Context, launch Launch) (*Process, error) {
	if len(launch.Args) == 0 {
		return nil, errors.New("the plugin's command is empty")
	}
	if launch.interactive() {
		launch.Timeout = 10_000 * time.Hour
	}
	p := &Process{launch: launch, started: time.Now()}
	spec, err := p.plan()
	if err != nil {
		return nil, err
	}
	if p.log, err = openLog(launch.Log, launch.LogPosts); err != nil {
		return nil, err
	}
	p.life, p.giveUp = context.WithCancelCause(ctx)
	if launch.isObject() {
		err = p.attach()
	} else {
		err = p.connect(spec)
	}
	if err != nil {
		p.giveUp(err)
		p.Close()
		return nil, err
	}
	return p, nil
}

// startBox starts the command as confined as the launch demands.
func (p *Process) startBox(spec sandbox.Spec) (*sandbox.Box, error) {
	box, err := sandbox.Start(p.life, spec)
	if !errors.Is(err, sandbox.ErrUnavailable) {
		return box, err
	}
	if !p.launch.Bundled {
		return nil, fmt.Errorf("%w; if you trust the plugin, run it with --unconfined", err)
	}
	spec.Confine = nil
	return sandbox.Start(p.life, spec)
}

// Confined reports whether the plugin runs in confinement.
func (p *Process) Confined() bool { return p.box != nil && p.box.Confined }

// Usage is what the plugin has consumed so far. It may be called while a call is under way.
func (p *Process) Usage() Usage {
	const tick = 10 * time.Millisecond
	used := Usage{Wall: time.Since(p.started), Cached: p.cached.Load()}
	if p.object != nil {
		used.CPU = time.Duration(p.object.usedTicks()) * tick
	} else {
		used.CPU, used.PeakMemory = time.Duration(p.box.Ticks())*tick, p.box.PeakMemory()
	}
	return used
}

// Close ends the plugin and all its children, and completes its log. It may be called again.
func (p *Process) Close() Usage {
	p.closing.Do(func() {
		if p.rounds != nil {
			// The end of the stream is the scorer's chance to save a cache.
			stop := p.limit(p.life, 5*time.Second, "close")
			_ = p.rounds.CloseSend()
			_, _ = p.rounds.Recv()
			stop()
		}
		if p.box != nil {
			exit := p.box.Stop()
			p.usage = Usage{Wall: time.Since(p.started), CPU: exit.CPU, PeakMemory: exit.PeakMemory, Cached: p.cached.Load()}
		}
		if p.object != nil {
			p.usage = p.Usage()
			p.object.detach()
		}
		p.giveUp(errors.New("the plugin was closed"))
		if p.client != nil {
			p.client.Kill()
		}
		p.log.close()
	})
	return p.usage
}

// limit gives up on the plugin if ctx ends or the time passes before stop is called. A time of 0
// is no limit.
func (p *Process) limit(ctx context.Context, limit time.Duration, what string) (stop func()) {
	release := context.AfterFunc(ctx, func() { p.giveUp(context.Cause(ctx)) })
	if limit == 0 {
		return func() { release() }
	}
	timer := time.AfterFunc(limit, func() { p.giveUp(&overdue{what, limit}) })
	return func() { release(); timer.Stop() }
}
