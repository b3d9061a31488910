package host

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"

	"earlymark/harness/internal/wire"
	"earlymark/harness/option"
	"earlymark/harness/sdk"
)

// Prepare lets the plugin download what it needs. progress may be nil.
func (p *Process) Prepare(ctx context.Context, config sdk.Config, progress sdk.Progress) error {
	defer p.limit(ctx, 0, "")()
	request, err := encodeConfig(config)
	if err != nil {
		return err
	}
	stream, err := p.service.Prepare(p.life, request)
	if err != nil {
		return p.explain(err)
	}
	return p.follow(stream.Recv, progress)
}

// Train sends the subjects and waits until the model is written. It fills in the setup's folders,
// and numbers the subjects by their position. Progress may be nil.
func (p *Process) Train(ctx context.Context, training sdk.Training) error {
	defer p.limit(ctx, 0, "")()
	setup, err := p.encodeSetup(training.Setup)
	if err != nil {
		return err
	}
	stream, err := p.service.Train(p.life)
	if err != nil {
		return p.explain(err)
	}
	first, subjects := &wire.Training{Setup: setup, Validation: uint32(len(training.Validation))}, slices.Concat(training.Subjects, training.Validation)
	for _, subject := range subjects {
		first.Labels = append(first.Labels, uint32(subject.Label))
	}
	// A failed Send says only that the stream has ended; the next Recv says why.
	_ = stream.Send(first)
	for i, subject := range subjects {
		p.log.conceal(subject.Posts)
		for posts := subject.Posts; len(posts) > 0; {
			posts = p.columns.fill(posts)
			for j := range p.columns.Subjects {
				p.columns.Subjects[j] = uint32(i)
			}
			_ = stream.Send(&wire.Training{Posts: &p.columns.Posts})
		}
	}
	_ = stream.CloseSend()
	return p.follow(stream.Recv, training.Progress)
}

// follow passes progress on until the call ends.
func (p *Process) follow(receive func() (*wire.Progress, error), progress sdk.Progress) error {
	for {
		step, err := receive()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return p.explain(err)
		}
		if step.Cached {
			p.cached.Store(true)
		} else if progress != nil {
			progress(step.Done, step.Total, printable(step.Note))
		}
	}
}

// Load makes the plugin ready for round 1. It fills in the setup's folders.
func (p *Process) Load(ctx context.Context, setup sdk.Setup) error {
	defer p.limit(ctx, p.launch.loadLimit(), "load")()
	request, err := p.encodeSetup(setup)
	if err != nil {
		return err
	}
	if _, err := p.service.Load(p.life, request); err != nil {
		return p.explain(err)
	}
	p.width = setup.Width()
	if p.rounds, err = p.service.Score(p.life); err != nil {
		return p.explain(err)
	}
	return nil
}

// Score has the plugin answer a round, in several messages if it is big, and checks the answer.
// The answer to a catch-up round is empty.
func (p *Process) Score(ctx context.Context, round sdk.Round) (sdk.Answer, error) {
	defer p.limit(ctx, p.launch.roundLimit(), "answer")()
	p.log.conceal(round.Posts)
	var answer sdk.Answer
	for rest := round.Posts; len(rest) > 0; {
		rest = p.columns.fill(rest)
		_ = p.rounds.Send(&wire.Round{Number: uint32(round.Number), CatchUp: round.CatchUp, Posts: &p.columns.Posts})
		part, err := p.rounds.Recv()
		if err != nil {
			return sdk.Answer{}, p.explain(err)
		}
		if part.Cached {
			p.cached.Store(true)
		}
		if round.CatchUp {
			continue
		}
		if sent := len(p.columns.Subjects); len(part.Scores) != sent*p.width {
			return sdk.Answer{}, p.fail("%v", sdk.Answer{Scores: part.Scores}.Check(sent, p.width))
		}
		answer.Scores = append(answer.Scores, part.Scores...)
		answer.Alerts = append(answer.Alerts, part.Alerts...)
	}
	if round.CatchUp {
		return sdk.Answer{}, nil
	}
	if err := answer.Check(len(round.Posts), p.width); err != nil {
		return sdk.Answer{}, p.fail("%v", err)
	}
	return answer, nil
}

func encodeConfig(config sdk.Config) (*wire.Config, error) {
	options, err := option.Values(config.Options).MarshalJSON()
	if err != nil {
		return nil, &ConfigError{fmt.Sprintf("the options cannot be sent to a plugin: %v", err)}
	}
	return &wire.Config{Task: string(config.Task), Options: string(options), Trained: config.Trained}, nil
}

func (p *Process) encodeSetup(setup sdk.Setup) (*wire.Setup, error) {
	config, err := encodeConfig(setup.Config)
	if setup.Threads <= 0 {
		setup.Threads = runtime.GOMAXPROCS(0)
	}
	cache := p.cache
	if p.launch.Bundled && cache == "" { // the user has no cache folder that we may write
		cache = p.scratch
	}
	return &wire.Setup{
		Config: config, Seed: setup.Seed, Classes: setup.Classes, Threads: uint32(setup.Threads),
		ModelDir: p.launch.ModelDir, ScratchDir: p.scratch, CacheDir: cache,
	}, err
}
