package sdktest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"earlymark/harness/sdk"
)

// A session is what the checks of one plugin share.
type session struct {
	ctx         context.Context
	plugin      sdk.Plugin
	config      sdk.Config
	dir         string
	description sdk.Description
	model       string
	usual       []reply // to the ordinary rounds
}

// A reply is the part of an answer that concerns one post.
type reply struct {
	round, subject int
	scores         []float64
	alert          bool
}

func (r reply) String() string {
	text := strings.Trim(fmt.Sprint(r.scores), "[]")
	if r.alert {
		text += " with an alert"
	}
	return text
}

func ignoreProgress(int64, int64, string) {}

func (s *session) setup(model string, threads int) (setup sdk.Setup, err error) {
	setup = sdk.Setup{Config: s.config, Seed: 7, Classes: []string{"0", "1"}, ModelDir: model, Threads: threads}
	switch s.config.Task {
	case sdk.Classify:
		setup.Classes = []string{"calm", "cross", "sad"}
	case sdk.EarlyClasses:
		setup.Classes = []string{"anxiety", "depression", "none"}
	}
	setup.ScratchDir, err = os.MkdirTemp(s.dir, "scratch")
	return setup, err
}

// train returns the folder of a new model.
func (s *session) train(threads int) (model string, err error) {
	trainer, ok := s.plugin.(sdk.Trainer)
	if !ok {
		return "", errors.New("the description says that the plugin trains, but it has no Train method")
	}
	if model, err = os.MkdirTemp(s.dir, "model"); err != nil {
		return "", err
	}
	setup, err := s.setup(model, threads)
	if err != nil {
		return "", err
	}
	training := sdk.Training{Setup: setup, Subjects: trainingSubjects(setup), Progress: ignoreProgress}
	if s.description.ValidationShare > 0 { // two of each class
		n := len(training.Subjects) - 2*len(setup.Classes)
		training.Subjects, training.Validation = training.Subjects[:n:n], training.Subjects[n:]
	}
	return model, guarded(func() error { return trainer.Train(s.ctx, training) })
}

// replay plays rounds to a new scorer.
func (s *session) replay(model string, threads int, rounds []sdk.Round) (replies []reply, err error) {
	setup, err := s.setup(model, threads)
	if err != nil {
		return nil, err
	}
	err = guarded(func() error {
		scorer, err := s.plugin.Load(s.ctx, setup)
		if err != nil {
			return fmt.Errorf("loading: %w", err)
		}
		if closer, ok := scorer.(io.Closer); ok {
			defer closer.Close()
		}
		for _, round := range rounds {
			more, err := s.score(scorer, round, setup.Width())
			if err != nil {
				return fmt.Errorf("in round %d: %w", round.Number, err)
			}
			replies = append(replies, more...)
		}
		return nil
	})
	return replies, err
}

func (s *session) score(scorer sdk.Scorer, round sdk.Round, width int) (replies []reply, err error) {
	posts := slices.Clone(round.Posts) // the scorer may reorder its own
	answer, err := scorer.Score(s.ctx, round)
	if err != nil || round.CatchUp {
		return nil, err
	}
	if err := answer.Check(len(posts), width); err != nil {
		return nil, err
	}
	if s.config.Task != sdk.Classify && s.description.Schedule.Kind == "plugin" && len(answer.Alerts) == 0 {
		return nil, errors.New(`the schedule is of the kind "plugin", but the answer has no alerts`)
	}
	for i, post := range posts {
		scores := slices.Clone(answer.Scores[i*width : (i+1)*width])
		replies = append(replies, reply{round.Number, post.Subject, scores, len(answer.Alerts) > 0 && answer.Alerts[i]})
	}
	return replies, nil
}

// guarded turns a panic into the failure of one check.
func guarded(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return f()
}
