package runner

import (
	"context"
	"path/filepath"
	"slices"

	"earlymark/harness/host"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// hidden includes the results of earlier commands with another --out, since a board holds the truth.
func (r *Runner) hidden() []string {
	return slices.Concat(r.Data.Paths, []string{r.Out}, store.Nearby(r.Campaign.Dir), store.Nearby(filepath.Dir(filepath.Clean(r.Out))))
}

func (r *Runner) start(ctx context.Context, run *Run, phase host.Phase, modelDir string) (*host.Process, error) {
	outside := len(run.Command) > 0
	return host.Start(ctx, host.Launch{
		Args: run.args, Dir: r.Campaign.Dir, Bundled: !outside, Phase: phase, ModelDir: modelDir,
		Hidden: r.hidden(), Unconfined: r.Unconfined && outside, Network: run.Network && phase != host.Describing,
		Env: run.Env, Memory: run.Memory, Timeout: run.Timeout,
		Log: r.Store.LogPath(run.Name + r.logSuffix), LogPosts: r.LogPosts,
	})
}

// work waits for a free core, and does one job in a process of its own.
func (r *Runner) work(ctx context.Context, run *Run, phase host.Phase, modelDir string, job func(*host.Process) error) (result.Cost, error) {
	release, err := r.cores.take(ctx)
	if err != nil {
		return result.Cost{}, err
	}
	defer release()
	p, err := r.start(ctx, run, phase, modelDir)
	if err != nil {
		return result.Cost{}, err
	}
	err = job(p)
	unconfined := len(run.Command) > 0 && !p.Confined()
	used := p.Close()
	return result.Cost{Wall: used.Wall.Seconds(), CPU: used.CPU.Seconds(), PeakMemory: used.PeakMemory, Unconfined: unconfined}, err
}

// Start returns a run's plugin, loaded and ready for round 1 of posts that the caller brings.
// The caller must close it.
func (r *Runner) Start(ctx context.Context, run *Run) (*host.Process, error) {
	model, err := r.Model(ctx, run)
	if err != nil {
		return nil, err
	}
	p, err := r.start(ctx, run, host.Replaying, model.Dir)
	if err == nil {
		if err = r.load(ctx, run, p); err == nil {
			return p, nil
		}
		p.Close()
	}
	return nil, failed("to load", err)
}

func (r *Runner) load(ctx context.Context, run *Run, p *host.Process) error {
	setup := run.setup
	setup.Threads = max(1, r.cores.threads(run)/min(r.shardCount(run), cap(r.cores.slots)))
	return p.Load(ctx, setup)
}

// lock keeps other commands off a key while this one works on it. On a cluster, drafts do without.
func (r *Runner) lock(ctx context.Context, run *Run, key string) (unlock func(), err error) {
	if r.Cluster {
		return func() {}, nil
	}
	return r.Store.Lock(ctx, key, func() { r.Display.Notef("run %q waits for another command that is doing the same work", run.Name) })
}
