package sdktest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
)

var checks = []struct {
	name   string
	run    func(*session) error
	vital  bool // the later checks need it
	remedy string
}{
	{"description", (*session).checkDescription, true,
		"Describe must work offline, give a name, and answer the same each time."},
	{"preparation", (*session).checkPreparation, true,
		"Prepare has the network, and may write only below $XDG_CACHE_HOME and $HF_HOME."},
	{"schedule", (*session).checkSchedule, false,
		"Declare a schedule with all its values, such as the kind \"constant\" with a threshold."},
	{"training", (*session).checkTraining, true,
		"Training must cope with a handful of subjects, has no network, and may write only to the model and scratch folders."},
	{"replay", (*session).checkReplay, true,
		"Answer each post of a round with one finite number (to classify, one for each class), in the order of the posts. " +
			"Replay has no network, and may write only to the scratch folder."},
	{"empty posts", odd(emptyPosts), false,
		"Real collections have posts without a word. Give them a finite score, and do not divide by their length."},
	{"huge posts", odd(hugePosts), false,
		"Cut a text to the length that the model takes. Without an SDK, let the gRPC server accept messages of any size."},
	{"non-ASCII posts", odd(foreignPosts), false,
		"Posts are UTF-8 in any script, with any control character. Do not cut them within a character or encode them as ASCII."},
	{"threads and dates", odd(threadedPosts), false,
		"A post may come with or without a date and a thread, and a thread may be no more than one message."},
	{"determinism", (*session).checkDeterminism, false,
		"Draw all randomness from the setup's seed, and let neither the clock, the order of a map nor the number of threads " +
			"change a score. Stored results are reused on this promise."},
	{"catch-up", (*session).checkCatchUp, false,
		"After a restart the earlier rounds come again, marked as catch-up. Take in their posts as in any round, and " +
			"draw the same random numbers; only the scoring itself may be skipped."},
	{"independence", (*session).checkIndependence, false,
		"Keep state by subject, and derive random numbers from the seed, the subject and the round; " +
			"or do not declare the plugin independent."},
}

func (s *session) checkDescription() (err error) {
	if s.description, err = s.plugin.Describe(s.config); err != nil {
		return err
	}
	if s.description.Name == "" {
		return errors.New("the description has no name")
	}
	again, err := s.plugin.Describe(s.config)
	if err == nil && !reflect.DeepEqual(s.description, again) {
		return errors.New("a second description differs from the first")
	}
	return err
}

func (s *session) checkPreparation() (err error) {
	preparer, ok := s.plugin.(sdk.Preparer)
	if !ok {
		return skip("it downloads nothing")
	}
	if err := preparer.Prepare(s.ctx, s.config, ignoreProgress); err != nil {
		return err
	}
	s.description, err = s.plugin.Describe(s.config)
	return err
}

func (s *session) checkSchedule() error {
	switch s.config.Task {
	case sdk.Classify:
		return skip("classification has none")
	case sdk.EarlyClasses:
		return skip("the task has its own")
	}
	declared, err := schedule.New(s.description.Schedule.Kind, s.description.Schedule.Values)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.description.Grid)) {
		param, err := declared.Kind.Param(name)
		for _, value := range s.description.Grid[name] {
			if err == nil {
				err = param.Check(value)
			}
		}
		if err != nil {
			return fmt.Errorf("in the grid: %w", err)
		}
	}
	return nil
}

func (s *session) checkTraining() (err error) {
	if !s.description.Trains {
		return skip("it does not train")
	}
	s.model, err = s.train(2)
	return err
}

func (s *session) checkReplay() (err error) {
	s.usual, err = s.replay(s.model, 2, ordinaryRounds(s.config.Task))
	return err
}

// odd makes a check that the plugin scores these posts, and goes on afterwards.
func odd(posts func() []sdk.Post) func(*session) error {
	return func(s *session) error {
		rounds := []sdk.Round{{Number: 1, Posts: posts()}}
		next := sdk.Round{Number: 2}
		for subject := range rounds[0].Posts {
			rounds[0].Posts[subject].Subject = subject
			next.Posts = append(next.Posts, ordinaryPost(subject, 2))
		}
		if s.config.Task != sdk.Classify {
			rounds = append(rounds, next)
		}
		_, err := s.replay(s.model, 2, rounds)
		return err
	}
}

func (s *session) checkDeterminism() error {
	if err := s.repeats("in a second replay, on one thread", 0, s.model, 1, ordinaryRounds(s.config.Task)); err != nil {
		return err
	}
	if !s.description.Trains {
		return nil
	}
	model, err := s.train(1)
	if err != nil {
		return err
	}
	return s.repeats("after a second training, on one thread", 0, model, 2, ordinaryRounds(s.config.Task))
}

func (s *session) checkCatchUp() error {
	if s.config.Task == sdk.Classify {
		return skip("classification has one round")
	}
	rounds := ordinaryRounds(sdk.Early)
	for i := range len(rounds) / 2 {
		rounds[i].CatchUp = true
	}
	return s.repeats("after a restart", 0, s.model, 2, rounds)
}

func (s *session) checkIndependence() error {
	if !s.description.Independent {
		return skip("it does not claim it")
	}
	const rounding = 1e-5 // a batch of another shape may sum in another order
	rounds := ordinaryRounds(s.config.Task)
	for i := range rounds {
		rounds[i].Posts = slices.DeleteFunc(rounds[i].Posts, func(p sdk.Post) bool { return p.Subject%3 != 1 })
	}
	return s.repeats("among fewer subjects", rounding, s.model, 2, rounds)
}

// repeats replays some of the ordinary rounds, and compares the answers with the usual ones.
func (s *session) repeats(when string, tolerance float64, model string, threads int, rounds []sdk.Round) error {
	replies, err := s.replay(model, threads, rounds)
	if err != nil {
		return fmt.Errorf("%s: %w", when, err)
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(a)) }
	for _, got := range replies {
		want := s.usual[slices.IndexFunc(s.usual, func(r reply) bool { return r.round == got.round && r.subject == got.subject })]
		if !slices.EqualFunc(want.scores, got.scores, near) || want.alert != got.alert {
			return fmt.Errorf("in round %d, subject %d got %v at first but %v %s", got.round, got.subject, want, got, when)
		}
	}
	return nil
}
