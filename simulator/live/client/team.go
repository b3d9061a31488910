package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"earlymark/harness/collection"
	"earlymark/harness/combine"
	"earlymark/harness/replay"
	"earlymark/harness/schedule"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
	"earlymark/simulator/live/erisk"
)

// A team is the plugins, combinations and schedules at work. It knows nothing of the server.
type team struct {
	journal *journal
	// sent are the runs on the server. all has their members too, each before the run that it is part of.
	sent, all []*run
	systems   []*system
	// nicks are the subjects of round 0, sorted.
	nicks  []string
	rounds *replay.Rounds
}

type run struct {
	Run
	// place is like "run-2", or "run-2.0" for that one's first member.
	place    string
	members  []*run
	follower *combine.Follower
	followed int // the follower's last round
	scores   *trace.Journal
	watch    *schedule.Watch
}

// A system is a plugin with the runs that share its scores.
type system struct {
	runs []*run
	feed replay.Feed
	stop func()
}

func newTeam(runs []Run, j *journal) *team {
	t := &team{journal: j}
	t.sent = t.add(runs, "run-")
	return t
}

func (t *team) add(runs []Run, prefix string) (added []*run) {
	for n, given := range runs {
		r := &run{Run: given, place: fmt.Sprint(prefix, n)}
		r.members = t.add(r.Members, r.place+".")
		if added, t.all = append(added, r), append(t.all, r); r.Combiner != nil {
			continue
		}
		i := slices.IndexFunc(t.systems, func(s *system) bool { return s.runs[0].System == r.System })
		if i < 0 {
			i, t.systems = len(t.systems), append(t.systems, &system{})
		}
		t.systems[i].runs = append(t.systems[i].runs, r)
	}
	return added
}

// each has the systems work side by side. One that fails does not stop the others, whose scores are
// then not paid for again.
func (t *team) each(work func(*system) error) error {
	errs := make([]error, len(t.systems))
	var wg sync.WaitGroup
	for i, s := range t.systems {
		wg.Go(func() {
			if err := work(s); err != nil {
				errs[i] = ResumableError{fmt.Errorf("run %q %w", s.runs[0].Name, err)}
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

// start starts the plugins that are not yet running.
func (t *team) start(ctx context.Context) error {
	return t.each(func(s *system) error {
		if s.feed.Scorer != nil {
			return nil
		}
		scorer, stop, err := s.runs[0].Start(ctx)
		if err == nil {
			s.feed.Scorer, s.stop = scorer, stop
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
	for _, r := range t.all {
		if r.scores != nil {
			_ = r.scores.Close() // all that was sent has been synced
		}
	}
}

// open learns the subjects from the journal's first round, and opens the runs' scores.
func (t *team) open() error {
	if t.rounds != nil {
		return nil
	}
	first, err := t.journal.round(0)
	if err != nil {
		return err
	}
	t.nicks = slices.Sorted(maps.Keys(byNick(first)))
	t.rounds = replay.NewRounds(numbers(t.nicks))
	for _, r := range t.all {
		if r.scores, err = t.journal.openTrace(r.place, len(t.nicks)); err != nil {
			return err
		}
		if r.scores.Trace.Rounds > t.journal.rounds {
			return fmt.Errorf("%s is missing; restore it from a copy", t.journal.roundPath(t.journal.rounds))
		}
		if r.scores.Trace.Horizon = r.Horizon; r.Combiner != nil {
			r.follower, r.scores.Trace.Horizon = r.Combiner.Follow(len(t.nicks), nil), combine.Horizon(r.answers())
		}
		r.watch = r.Schedule.Watch(r.scores.Trace)
	}
	for _, s := range t.systems {
		for _, r := range s.runs {
			s.feed.Journals = append(s.feed.Journals, r.scores)
		}
	}
	return nil
}

// numbers takes the subjects' numbers from nicks such as subject12, so that against our server a
// plugin sees what it does in a local replay. Other nicks are numbered in order.
func numbers(nicks []string) []int {
	const limit = 1 << 20 // a plugin may size its tables by the numbers
	named, ordered := map[int]bool{}, make([]int, len(nicks))
	var numbers []int
	for i, nick := range nicks {
		if number, ok := erisk.Number(nick); ok && number < limit {
			named[number], numbers = true, append(numbers, number)
		}
		ordered[i] = i
	}
	if len(named) < len(nicks) {
		return ordered
	}
	return numbers
}

// decide returns each run's answer to the journal's last round, once the scores are durable. After a
// restart, the plugins first catch up on the rounds before it.
func (t *team) decide(ctx context.Context, last erisk.Round) (bodies [][]byte, err error) {
	if err = t.open(); err == nil && t.rounds.Number == 0 {
		err = t.start(ctx)
	}
	for err == nil && t.rounds.Number < last.Number {
		var earlier erisk.Round
		if earlier, err = t.journal.round(t.rounds.Number); err == nil {
			err = t.score(ctx, earlier)
		}
	}
	if err == nil {
		err = t.score(ctx, last)
	}
	for _, r := range t.all {
		if err == nil {
			err = r.scores.Sync()
		}
	}
	if err != nil {
		return nil, err
	}
	// A subject whose history has ended keeps its last score, and an alert is repeated in every later round.
	decisions := make([]erisk.Decision, len(t.nicks))
	for _, r := range t.sent {
		for subject, alert := range r.watch.Alerts() {
			score := r.scores.Trace.Subjects[subject].ScoreAfter(t.rounds.Number)
			decisions[subject] = erisk.Decision{Nick: t.nicks[subject], Decision: min(alert, 1), Score: score}
		}
		bodies = append(bodies, erisk.EncodeDecisions(decisions))
	}
	return bodies, nil
}

// score adds the next round to the traces that lack it.
func (t *team) score(ctx context.Context, round erisk.Round) error {
	posts := byNick(round)
	t.rounds.Next(func(subject int) *collection.Post {
		defer delete(posts, t.nicks[subject])
		return posts[t.nicks[subject]]
	})
	if len(posts) > 0 {
		return fmt.Errorf("the server's round %d has %s, which the round before did not have; the protocol allows no such thing",
			round.Number, textfile.Some(slices.Sorted(maps.Keys(posts))))
	}
	err := t.each(func(s *system) error {
		if err := s.feed.Show(ctx, t.rounds.Round); err != nil {
			return fmt.Errorf("failed in the server's round %d: %w", round.Number, errors.Unwrap(err))
		}
		return nil
	})
	for _, r := range t.all {
		if err == nil && r.follower != nil {
			err = r.combine(t.rounds.Number)
		}
	}
	return err
}

func (r *run) answers() (members []combine.Member) {
	for _, m := range r.members {
		members = append(members, combine.Member{Trace: m.scores.Trace, Alerts: m.watch.Alerts()})
	}
	return members
}

// combine follows the members up to a round, unless a horizon holds that back. It also goes through the
// rounds that the run has, since the follower remembers them.
func (r *run) combine(round int) error {
	for members := r.answers(); r.followed < round && r.scores.Trace.Horizon.Ranks(round); {
		r.followed++
		if step := r.follower.Next(members, r.followed); r.scores.Trace.Rounds < r.followed {
			if err := r.scores.Append(step); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *team) played() (Played, error) {
	if err := t.open(); err != nil {
		return Played{}, err
	}
	played := Played{Nicks: t.nicks}
	for _, r := range t.sent {
		r.scores.Trace.Rounds, r.scores.Trace.Finished = t.journal.rounds, true
		played.Schedules, played.Traces = append(played.Schedules, r.Schedule), append(played.Traces, r.scores.Trace)
	}
	return played, nil
}
