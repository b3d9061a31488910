package host

import (
	"context"

	"earlymark/harness/sdk"
)

// AsPlugin makes a command look like a plugin written in Go, with a new process for each call, as
// in a run. It is a Preparer if the command is one under config. The launch's Phase and ModelDir
// are set for each call.
func AsPlugin(ctx context.Context, launch Launch, config sdk.Config) (sdk.Plugin, error) {
	r := remote{ctx, launch}
	d, err := r.launch.Describe(ctx, config)
	if d.Prepares {
		return preparingRemote{r}, err
	}
	return r, err
}

type remote struct {
	ctx    context.Context // for Describe, which takes none
	launch Launch
}

func (r remote) start(ctx context.Context, config sdk.Config, phase Phase, modelDir string) (*Process, error) {
	d, err := r.launch.Describe(ctx, config)
	if err == nil {
		r.launch, err = r.launch.Scan(config, &d)
	}
	if err != nil {
		return nil, err
	}
	r.launch.Phase, r.launch.ModelDir = phase, modelDir
	return Start(ctx, r.launch)
}

func (r remote) Describe(config sdk.Config) (sdk.Description, error) {
	d, err := r.launch.Describe(r.ctx, config)
	return d.Description, err
}

func (r remote) Train(ctx context.Context, training sdk.Training) error {
	p, err := r.start(ctx, training.Config, Training, training.ModelDir)
	if err != nil {
		return err
	}
	defer p.Close()
	return p.Train(ctx, training)
}

// Load returns a Scorer that the caller must close as an io.Closer.
func (r remote) Load(ctx context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	p, err := r.start(ctx, setup.Config, Replaying, setup.ModelDir)
	if err != nil {
		return nil, err
	}
	if err := p.Load(ctx, setup); err != nil {
		p.Close()
		return nil, err
	}
	return remoteScorer{p}, nil
}

type remoteScorer struct{ *Process }

func (s remoteScorer) Close() error {
	s.Process.Close()
	return nil
}

type preparingRemote struct{ remote }

func (r preparingRemote) Prepare(ctx context.Context, config sdk.Config, progress sdk.Progress) error {
	p, err := r.start(ctx, config, Preparing, "")
	if err != nil {
		return err
	}
	defer p.Close()
	return p.Prepare(ctx, config, progress)
}
