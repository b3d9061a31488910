package plan

import (
	"errors"
	"fmt"

	"earlymark/harness/tune"
	"earlymark/simulator/campaign"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// A Run is a campaign's run together with what its plugin says of itself.
type Run struct {
	campaign.Run
	// Err is why the plugin could not describe itself. Every step of the run gives it.
	Err error
	// Replicates has one entry for each seed.
	Replicates []*Replicate
	// Members are the runs that this one combines.
	Members []*Run
	// Steps are those whose outputs are stored, by name, and Tasks the same by how they are asked for.
	Steps map[string]*Step
	Tasks map[Task]*Step
	// Classes are the labels that the plugin is told of.
	Classes []string

	// trainer is the plugin as it is without the options that only scoring reads.
	scorer, trainer *plugin
	// A trained folder is a model that is given.
	manifest *store.Manifest
	trained  *Step
	// Either fixed or search is set, in a task with rounds.
	fixed  *Step
	search *tune.Search
	done   map[*split]*Replicate
}

// A Replicate is a run under one seed.
type Replicate struct {
	Run        *Run
	Seed       int64
	Provenance result.Provenance
	// Model gives what the run has learnt: a plugin's folder or a combiner. Either step may be nil.
	Model, Schedule *Step
	// TrainedOn and TunedOn may be nil.
	TrainedOn, TunedOn *Set
	// Answers has one entry for each of the plan's boards.
	Answers []Answer
	// Members are those of a combined run.
	Members []*Replicate

	// held is the scores on the validation subjects, and tests those on the test sets. Held is nil
	// where there are none that the run has not seen.
	held  *Step
	tests []*Step
	// validation is held with the alerts.
	validation Answer
	// seen says that a trained folder behind the run may have learnt from the validation subjects.
	seen bool
}

// An Answer is a run's place on a board. The zero Answer keeps it off the board.
type Answer struct {
	// Schedule is nil where the trace has its own decisions.
	Trace, Schedule *Step
	// TrainedOn counts the subjects behind a model, and Overlap those of the board that the run has seen.
	TrainedOn, Overlap int
}

// replicate adds all of a run's steps under one seed.
func (p *Plan) replicate(run *Run, s *split) (r *Replicate, err error) {
	if run.done[s] != nil {
		return run.done[s], nil
	}
	r = &Replicate{Run: run, Seed: s.seed, Schedule: run.fixed, Answers: make([]Answer, len(p.Boards))}
	run.done[s] = r
	if run.Members != nil {
		err = p.scoreByMembers(r, s)
	} else if run.Err == nil {
		err = p.scoreByPlugin(r, s)
	}
	if err != nil {
		return nil, err
	}
	if run.Err != nil {
		r.Provenance, r.Model = result.NewProvenance(result.FromReplay), given(store.Key(run.Name), Output{}, run.Err)
		for i := range r.Answers {
			r.Answers[i].Trace = r.Model
		}
		return r, nil
	}
	if err := p.decide(r, s); err != nil {
		return nil, err
	}
	for i, test := range p.Data.Tests {
		r.Answers[i] = Answer{Trace: r.tests[i], Schedule: r.Schedule, TrainedOn: r.trainedOn()}
		if r.Answers[i].Overlap, err = p.overlapOf(r, test); err != nil {
			return nil, err
		}
	}
	if last := len(p.Boards) - 1; last == len(p.Data.Tests) && s.held.digest == p.Boards[last].Posts { // another seed has another holdout
		r.Answers[last] = r.validation
	}
	return r, nil
}

// Fit is the run as far as it goes without a test set.
func (r *Replicate) Fit() Answer {
	return Answer{Trace: r.Model, Schedule: r.Schedule, TrainedOn: r.trainedOn()}
}

// Fitting lists the steps that a run and those that it combines need before they can meet new posts.
func (r *Replicate) Fitting() []*Step {
	steps := []*Step{r.Model, r.Schedule}
	for _, member := range r.Members {
		steps = append(steps, member.Fitting()...)
	}
	return steps
}

func (r *Replicate) trainedOn() int {
	switch {
	case r.Run.manifest != nil:
		return r.Run.manifest.TrainedOn
	case r.TrainedOn != nil:
		return len(r.TrainedOn.Subjects)
	}
	return 0
}

// scoreByPlugin adds a run's trainings and replays.
func (p *Plan) scoreByPlugin(r *Replicate, s *split) (err error) {
	run := r.Run
	r.Provenance, r.Model = run.provenance(run.scorer, s.seed), run.trained
	trains := run.trainer != nil
	if trains && s.train == nil {
		return fmt.Errorf("%s needs training; add a [train] set, or trained = \"DIR\"", run.scorer.Name)
	}
	if trains {
		r.TrainedOn = run.sample(s.train, s.seed)
		r.Model = p.train(run, s, r.TrainedOn, 0)
	}
	for _, test := range p.Data.Tests {
		r.tests = append(r.tests, p.replay(run, s, r.Model, test, Task{Set: test.Name}))
	}
	purpose := Validating
	if run.search != nil && !p.Campaign.TuneOnTrain {
		purpose = Tuning
	}
	if s.held == nil {
		return nil
	}
	if r.seen, err = p.checkSeen(run, s.held, purpose == Tuning); err != nil {
		return err
	}
	switch {
	case r.seen && purpose == Validating:
	case trains && s.folds != nil:
		var folds []*Step
		for i, fold := range s.folds {
			rest := run.sample(fold.rest, s.seed)
			folds = append(folds, p.replay(run, s, p.train(run, s, rest, i+1), fold.held, Task{Set: purpose, Fold: i + 1}))
			r.validation.TrainedOn = max(r.validation.TrainedOn, len(rest.Subjects))
		}
		r.held = p.pool(run, s, folds)
	default:
		r.held, r.validation.TrainedOn = p.replay(run, s, r.Model, s.held, Task{Set: purpose}), r.trainedOn()
	}
	if trains {
		r.validation.Overlap = len(p.Data.shared[s.held][p.Data.Train])
	}
	return nil
}

// sample gives the part of a set that a run trains on.
func (run *Run) sample(set *Set, seed int64) *Set {
	part, seed := set.Collection, run.seed(seed)
	if run.TrainSubjects > 0 {
		part = part.Sample(run.TrainSubjects, seed)
	}
	if run.Undersample > 0 {
		part = part.Undersample(run.Undersample, seed)
	}
	if run.TrainPosts > 0 {
		part = part.Head(run.TrainPosts)
	}
	if part == set.Collection {
		return set
	}
	return newSet(set.Name, part)
}

// decide adds a run's tuning, and its alerts on the validation subjects.
func (p *Plan) decide(r *Replicate, s *split) error {
	run := r.Run
	if run.search != nil {
		scores := r.held
		if r.TunedOn = s.held; p.Campaign.TuneOnTrain {
			r.TunedOn = run.sample(s.train, s.seed)
			scores = p.replay(run, s, r.Model, r.TunedOn, Task{Set: Tuning})
		}
		if scores == nil {
			return errors.New("cannot be tuned, since a trained folder in it may have learnt from the subjects to tune on; " +
				"give it a [validation] set of others")
		}
		if err := p.Campaign.Task.CheckTruth(r.TunedOn.Truth()); err != nil {
			return fmt.Errorf("the %s set has no positive subject to tune on; train on more, or add a [validation] set", r.TunedOn.Name)
		}
		r.Schedule = p.tune(run, s, scores, r.TunedOn)
	}
	r.validation.Trace, r.validation.Schedule = r.held, r.Schedule
	if r.held != nil && run.search != nil && (!p.Campaign.TuneOnTrain || s.folds != nil) {
		r.validation.Trace, r.validation.Schedule = nil, nil
		if parts, err := s.parts(); err == nil { // or there are too few subjects to say anything
			r.validation.Trace = p.tuneApart(run, s, r.held, parts)
		}
	}
	if r.seen && s.first {
		p.Display.Notef("run %q is not on the validation board, since a trained folder may have learnt from those subjects", run.Name)
	}
	if r.seen || r.validation.Trace == nil {
		r.validation = Answer{}
	}
	return nil
}
