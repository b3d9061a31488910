package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/samber/lo"

	"earlymark/harness/textfile"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// A team moves through the rounds at its own pace. Here rounds count from 1, as in a trace.
type team struct {
	name      string
	resets    int
	withdrawn bool
	path      string // of its files, less their endings
	test      *testSet
	requests  atomic.Int32 // under way
	saved     atomic.Bool  // whether the store has the runs' latest records

	mu                     sync.Mutex
	runs                   []*run
	clock                  *clock
	contact, storedContact contact
}

type run struct {
	record  result.Entry
	journal *trace.Journal
	// answered is the last round that is surely on disk.
	answered int
}

func (t *team) open(s *Server, runs int) (err error) {
	if t.clock, err = openClock(t.path + ".rounds"); err != nil {
		return err
	}
	if err := t.readContact(); err != nil {
		return err
	}
	for n := range runs {
		r := &run{record: result.Entry{
			Name: fmt.Sprint(t.name, "#", n), Team: t.name, TraceKey: store.Key("server", s.Board.Posts, t.name, n),
			Provenance: result.NewProvenance(result.FromServer),
		}}
		if t.resets > 0 {
			r.record.TraceKey, r.record.Provenance.Resets = store.Key(r.record.TraceKey, t.resets), t.resets
		}
		path := s.store.TracePath(r.record.TraceKey)
		if r.journal, err = trace.OpenJournal(path, len(t.test.Subjects), nil); err != nil {
			return err
		}
		t.runs = append(t.runs, r)
		if err := t.sync(r); err != nil {
			return err
		}
		switch fetched := t.clock.fetched; {
		case r.answered == 0 && fetched > 1:
			return fmt.Errorf("is past its first round, so it cannot get another run; set runs = %d, or enter a new team", n)
		case r.answered < fetched-1 || r.answered > fetched:
			return fmt.Errorf("has fetched %s, but run %d has answered %d; it was dropped earlier, or %s or %s is damaged",
				textfile.Count(fetched, "round"), n, r.answered, path, t.clock.file.Name())
		}
	}
	return nil
}

func (t *team) close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	errs := lo.Map(t.runs, func(r *run, _ int) error { return r.journal.Close() })
	if t.clock != nil {
		errs = append(errs, t.clock.file.Close())
	}
	return errors.Join(errs...)
}

// sync makes all that a run has sent durable.
func (t *team) sync(r *run) error {
	flush := r.journal.Sync
	if r.journal.Trace.Rounds == t.test.rounds {
		flush = r.journal.Finish
	}
	if err := flush(); err != nil {
		return err
	}
	r.answered = r.journal.Trace.Rounds
	return nil
}

// done is the number of rounds that all runs have answered.
func (t *team) done() int {
	return slices.MinFunc(t.runs, func(a, b *run) int { return cmp.Compare(a.answered, b.answered) }).answered
}

// behind lists the runs that lack a round which the others have answered.
func (t *team) behind() (numbers []int) {
	for n, r := range t.runs {
		if slices.ContainsFunc(t.runs, func(other *run) bool { return other.answered > r.answered }) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func runNames(numbers []int) string {
	return strings.Join(lo.Map(numbers, func(n, _ int) string { return fmt.Sprint("run ", n) }), " and ")
}

// fetch returns the round that the team is to answer, which is one past the last at the end.
func (t *team) fetch() (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	round := t.done() + 1
	if round > t.clock.fetched && round <= t.test.rounds {
		return round, t.clock.fetch(round)
	}
	return round, nil
}

// fetched is the last round handed out, and so the only one that a POST arriving now can be for.
func (t *team) fetched() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.clock.fetched
}

// submit stores a run's answer to a fetched round, unless it has that answer already. It reports
// whether the team has now answered the last round.
func (t *team) submit(n int, step trace.Step) (repeated, finished bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.runs[n]
	had := r.journal.Trace
	// Clients repeat an alert in later rounds, or take it back. Only the first counts.
	step.Alerts = slices.DeleteFunc(step.Alerts, func(subject int) bool {
		alert := had.Subjects[subject].Alert
		return alert > 0 && alert < step.Round
	})
	repeated = step.Round <= had.Rounds
	switch {
	case repeated && !holds(had, step):
		remedy := "fetch the next round before you answer it"
		if step.Round > t.done() && t.behind() != nil {
			remedy = "the round waits for " + runNames(t.behind())
		}
		return false, false, refuse(http.StatusConflict,
			"run %d has already given another answer to round %d, and that one stands; %s", n, step.Round-1, remedy)
	case repeated && step.Round <= r.answered:
		return true, false, nil
	case !repeated:
		if err := r.journal.Append(step); err != nil {
			return false, false, err
		}
	}
	if err := t.sync(r); err != nil {
		return false, false, err
	}
	t.saved.Store(false)
	t.clock.tick()
	return false, t.done() == t.test.rounds, nil
}

// holds reports whether a trace has just this answer to a round.
func holds(t *trace.Trace, step trace.Step) bool {
	for i, subject := range step.Subjects {
		if t.Subjects[subject].ScoreAfter(step.Round) != step.Scores[i] {
			return false
		}
	}
	var alerts []int
	for subject, h := range t.Subjects {
		if h.Alert == step.Round {
			alerts = append(alerts, subject)
		}
	}
	return slices.Equal(alerts, step.Alerts)
}

// snapshot is a run's trace as it is now. Scores are only ever appended, so they need no copy.
func (t *team) snapshot(n int) *trace.Trace {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := *t.runs[n].journal.Trace
	now.Subjects = slices.Clone(now.Subjects)
	return &now
}

// records are those of the runs that have answered a round, without their traces.
func (t *team) records() (runs []result.Entry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.runs {
		if r.answered > 0 && !t.withdrawn {
			record := r.record
			record.Replay.Wall, record.Provenance.Time = t.clock.elapsed().Seconds(), t.clock.last
			runs = append(runs, record)
		}
	}
	return runs
}
