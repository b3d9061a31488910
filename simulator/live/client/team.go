package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/trace"
	"earlymark/simulator/live/erisk"
)

// A team is the plugins and schedules at work. It knows nothing of the server.
type team struct {
	journal  *journal
	runs     []*run
	systems  []*system
	subjects *subjects
	// shown is the number of rounds that the plugins have seen.
	shown int
}

type run struct {
	Run
	scores *trace.Journal
	watch  *schedule.Watch
	body   []byte
}

// A system is a plugin with the runs that share its scores.
type system struct {
	runs   []*run
	scorer sdk.Scorer
	stop   func()
}

func newTeam(runs []Run, j *journal) *team {
	t := &team{journal: j}
	for _, given := range runs {
		i := slices.IndexFunc(t.systems, func(s *system) bool { return s.runs[0].System == given.System })
		if i < 0 {
			i, t.systems = len(t.systems), append(t.systems, &system{})
		}
		r := &run{Run: given}
		t.runs, t.systems[i].runs = append(t.runs, r), append(t.systems[i].runs, r)
	}
	return t
}

// each has the systems work side by side. One that fails does not stop the others, whose scores are
// then not paid for again.
func (t *team) each(work func(*system) error) error {
	errs := make([]error, len(t.systems))
	var wg sync.WaitGroup
	for i, s := range t.systems {
		wg.Go(func() {
			if err := work(s); err != nil {
				errs[i] = Setback{fmt.Errorf("run %q %w", s.runs[0].Name, err)}
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

func (t *team) start(ctx context.Context) error {
	return t.each(func(s *system) error {
		if s.scorer != nil {
			return nil
		}
		scorer, stop, err := s.runs[0].Start(ctx)
		if err == nil {
			s.scorer, s.stop = scorer, stop
		}
		return err
	})
}

func (t *team) close() {
	for _, s := range t.systems {
		if s.stop != nil {
			s.stop()
		}
	}
	for _, r := range t.runs {
		if r.scores != nil {
			_ = r.scores.Close() // all that was sent has been synced
		}
	}
}

// open learns the subjects from the journal's first round, and opens the runs' scores.
func (t *team) open() error {
	if t.subjects != nil {
		return nil
	}
	first, err := t.journal.round(0)
	if err != nil {
		return err
	}
	t.subjects = newSubjects(first)
	for n, r := range t.runs {
		if r.scores, err = t.journal.openTrace(n, len(first.Posts)); err != nil {
			return err
		}
		if r.scores.Trace.Rounds > t.journal.rounds {
			return fmt.Errorf("%s is missing; restore it from a copy", t.journal.roundPath(t.journal.rounds))
		}
		r.watch = r.Schedule.Watch(r.scores.Trace)
	}
	return nil
}

// decide returns each run's answer to the journal's last round. After a restart, the plugins first
// catch up on the rounds before it.
func (t *team) decide(ctx context.Context, last erisk.Round) (bodies [][]byte, err error) {
	if err := t.open(); err != nil {
		return nil, err
	}
	if t.shown == 0 {
		if err := t.start(ctx); err != nil {
			return nil, err
		}
	}
	for ; t.shown <= last.Number; t.shown++ {
		round := last
		if t.shown < last.Number {
			if round, err = t.journal.round(t.shown); err != nil {
				return nil, err
			}
		}
		shown, err := t.subjects.show(round)
		if err != nil {
			return nil, err
		}
		err = t.each(func(s *system) error {
			err := s.score(ctx, shown)
			if err == nil && round.Number == last.Number {
				err = s.encode(t.subjects.nicks)
			}
			if err != nil {
				return fmt.Errorf("failed in the server's round %d: %w", round.Number, err)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, r := range t.runs {
		bodies = append(bodies, r.body)
	}
	return bodies, nil
}

// score adds a round to those of the runs' traces that lack it.
func (s *system) score(ctx context.Context, shown showing) error {
	lacks := func(r *run) bool { return r.scores.Trace.Rounds < shown.Number }
	shown.CatchUp = !slices.ContainsFunc(s.runs, lacks)
	answer, err := s.scorer.Score(ctx, shown.Round)
	if err != nil || shown.CatchUp {
		return err
	}
	step := trace.Step{Round: shown.Number, Subjects: slices.Sorted(slices.Values(shown.subjects)), Scores: make([]float64, len(shown.subjects))}
	for at, subject := range shown.subjects {
		place, _ := slices.BinarySearch(step.Subjects, subject)
		step.Scores[place] = answer.Scores[at]
		if at < len(answer.Alerts) && answer.Alerts[at] {
			step.Alerts = append(step.Alerts, subject)
		}
	}
	for _, r := range s.runs {
		if lacks(r) {
			if err := r.scores.Append(step); err != nil {
				return err
			}
		}
	}
	return nil
}

// encode makes the runs' scores durable, and their answers ready. A subject whose history has ended
// keeps its last score, and an alert is repeated in every later round.
func (s *system) encode(nicks []string) (err error) {
	decisions := make([]erisk.Decision, len(nicks))
	for _, r := range s.runs {
		if err := r.scores.Sync(); err != nil {
			return err
		}
		for subject, alert := range r.watch.Alerts() {
			scores := r.scores.Trace.Subjects[subject].Scores
			decisions[subject] = erisk.Decision{Nick: nicks[subject], Decision: min(alert, 1), Score: scores[len(scores)-1]}
		}
		if r.body, err = erisk.EncodeDecisions(decisions); err != nil {
			return err
		}
	}
	return nil
}

func (t *team) played() (Played, error) {
	if err := t.open(); err != nil {
		return Played{}, err
	}
	played := Played{Nicks: t.subjects.nicks}
	for _, r := range t.runs {
		r.scores.Trace.Finished = true
		played.Schedules, played.Traces = append(played.Schedules, r.Schedule), append(played.Traces, r.scores.Trace)
	}
	return played, nil
}
