// Package client plays a team's runs against an eRisk server.
//
// A real campaign lasts days, and the server never sends a round again or takes an answer back. So
// a round is on disk before a plugin sees it, every run's scores are on disk before any is sent, and
// nothing is sent again without first asking the server where it is. The command may be killed at
// any moment; repeated, it sends just what it would have.
package client

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"earlymark/harness/collection"
	"earlymark/harness/combine"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/progress"
)

// Config says what to play, and where.
type Config struct {
	Server *Server
	// Runs are the team's, by their number on the server.
	Runs []Run
	// Journal is the private folder that holds the rounds and the scores.
	Journal string
	// Feed is where rounds come from. If it is empty, the first request finds out.
	Feed erisk.Feed
	// Changed lets a run go on with another plugin or model than it began with.
	Changed bool
	Display *progress.Display
}

// A Run is a source of scores, which is a plugin or a combination of other runs, and a schedule.
type Run struct {
	Name     string            `json:"name"`
	Schedule schedule.Schedule `json:"schedule"`
	// System identifies what makes the scores. Runs and members with the same share one plugin.
	System string `json:"identity"`
	// Horizon goes with the System.
	Horizon trace.Horizon `json:"horizon,omitzero"`
	// Start returns the plugin, ready for round 1, and the way to stop it.
	Start func(context.Context) (scorer sdk.Scorer, stop func(), err error) `json:"-"`
	// A combined run has Members and a Combiner in place of Start. A member need not be one of the
	// team's runs, and may itself be combined.
	Members  []Run             `json:"members,omitempty"`
	Combiner *combine.Combiner `json:"combiner,omitempty"`
}

// Played is a finished campaign.
type Played struct {
	// Nicks are sorted, and name the subjects of the traces.
	Nicks []string
	// Schedules and Traces are by run, and give the alerts that were sent.
	Schedules []schedule.Schedule
	Traces    []*trace.Trace
}

// A ResumableError is a failure of a plugin or of the connection, as opposed to bad input. Nothing
// is lost, and the same call goes on where this one stopped.
type ResumableError struct{ Err error }

func (e ResumableError) Error() string { return e.Err.Error() }

func (e ResumableError) Unwrap() error { return e.Err }

type game struct {
	Config
	journal *journal
	team    *team
}

// Play answers rounds until the server has no more.
func Play(ctx context.Context, c Config) (played Played, err error) {
	g := &game{Config: c}
	if g.journal, err = openJournal(c.Journal); err != nil {
		return played, err
	}
	defer g.journal.close()
	if g.journal.rounds == 0 && g.Server.lacksRun(ctx, len(c.Runs)-1) {
		return played, fmt.Errorf("the team has fewer than %d runs on the server, so nothing was sent; pick runs with --run", len(c.Runs))
	}
	if g.Runs, err = g.journal.enter(c.Runs, c.Changed, c.Display.Notef); err != nil {
		return played, err
	}
	g.team = newTeam(g.Runs, g.journal)
	defer g.team.close()
	if g.journal.rounds == 0 {
		if err := g.team.start(ctx); err != nil { // the first GET starts the team's clock
			return played, err
		}
	}
	c.Display.Notef("the server sends each round only once, so its posts are kept in %s; delete that after the campaign", c.Journal)
	task := c.Display.Start("submitting")
	defer func() { task.End(err) }()

	round, err := g.first(ctx)
	for err == nil && len(round.Posts) > 0 {
		task.Update(0, 0, fmt.Sprintf("round %d, %d subjects", round.Number, len(round.Posts)))
		round, err = g.answer(ctx, round)
	}
	if err != nil {
		return played, err
	}
	return g.team.played()
}

// first fetches the round at which the server is. Until a server has answered once, a failure most
// likely means a wrong address, and is not waited out.
func (g *game) first(ctx context.Context) (round fetched, err error) {
	if g.journal.rounds > 0 {
		return g.fetch(ctx)
	}
	feeds := []erisk.Feed{erisk.Writings, erisk.Discussions}
	if g.Feed != "" {
		feeds = []erisk.Feed{g.Feed}
	}
	var refusals []error
	for _, feed := range feeds {
		round, err = g.Server.fetch(ctx, feed, g.retrying(min(g.Server.Patience, 5*time.Second)))
		switch {
		case isRefusal(err):
			refusals = append(refusals, err)
			continue
		case err == nil && len(round.Posts) > 0:
			return round, g.journal.use(feed)
		case err == nil:
			err = fmt.Errorf("%s has no round for this token, and %s has none of the earlier ones", feed, g.Journal)
		}
		if feed == erisk.Writings && ctx.Err() == nil && !errors.Is(err, errNoAnswer) {
			err = fmt.Errorf("%w; if the server hands out threads, add --threads", err)
		}
		return round, err
	}
	if i := slices.IndexFunc(refusals, isBarred); i >= 0 {
		return round, refusals[i]
	}
	return round, fmt.Errorf("%w; check --server and the token", errors.Join(refusals...))
}

func (g *game) retrying(patience time.Duration) *retries {
	return &retries{patience: patience, notef: g.Display.Notef}
}

func (g *game) fetch(ctx context.Context) (fetched, error) {
	return g.Server.fetch(ctx, g.journal.Feed, g.retrying(g.Server.Patience))
}

// answer takes one round from the server to the plugins and back, and returns the next.
func (g *game) answer(ctx context.Context, round fetched) (next fetched, err error) {
	resumed := round.Number < g.journal.rounds
	if err := g.keep(round); err != nil {
		return next, err
	}
	bodies, err := g.team.decide(ctx, round.Round)
	if err != nil {
		return next, err
	}
	return g.deliver(ctx, round.Number, bodies, resumed)
}

// keep puts a round in the journal, unless it is the one that the journal ends with.
func (g *game) keep(round fetched) error {
	const remedy = "if the campaign has started anew, name another folder with --out"
	switch kept := g.journal.rounds; {
	case round.Number == kept:
		if round.BadDates > 0 {
			g.Display.Notef("round %d has dates that cannot be read (%d); those posts go to the plugins undated", round.Number, round.BadDates)
		}
		return g.journal.add(round.body)
	case round.Number > kept:
		return fmt.Errorf("the server is at round %d, but %s lacks the rounds from %d on, which it will not send again; "+
			"resume with the --out, or the --journal, of the command that played them", round.Number, g.Journal, kept)
	case round.Number < kept-1:
		return fmt.Errorf("the server is at round %d, but %s has reached round %d; %s", round.Number, g.Journal, kept-1, remedy)
	}
	before, err := g.journal.round(round.Number)
	if err == nil && !reflect.DeepEqual(byNick(before), byNick(round.Round)) {
		err = fmt.Errorf("the server's round %d is not the one in %s; %s", round.Number, g.Journal, remedy)
	}
	return err
}

func byNick(round erisk.Round) map[string]*collection.Post {
	posts := make(map[string]*collection.Post, len(round.Posts))
	for i, post := range round.Posts {
		posts[post.Nick] = &round.Posts[i].Post
	}
	return posts
}

// deliver sends each run's answer to a round, and returns the round after it. If resumed, an
// earlier command may have sent some of them.
//
// The runs go one after another, so only the last POST can end the round. Any other is safe to
// repeat, and that one is repeated only if the server still shows the round.
func (g *game) deliver(ctx context.Context, number int, bodies [][]byte, resumed bool) (next fetched, err error) {
	movedOn := func() bool {
		next, err = g.fetch(ctx)
		return err != nil || len(next.Posts) == 0 || next.Number != number
	}
	// A server may refuse a repeat because it has the answer. Only the next GET can tell.
	var doubt error
	for run, body := range bodies {
		tries := g.retrying(g.Server.Patience)
		for repeat := resumed; ; repeat = true {
			failure := g.Server.submit(ctx, run, number, body)
			if failure == nil {
				break
			}
			failure = fmt.Errorf("round %d of run %q (number %d): %w", number, g.Runs[run].Name, run, failure)
			if isRefusal(failure) {
				if !repeat || isMissing(failure) {
					return next, failure
				}
				doubt = failure
				break
			}
			if err := tries.pause(ctx, failure); err != nil {
				return next, err
			}
			if movedOn() {
				return next, err
			}
		}
	}
	for tries := g.retrying(min(g.Server.Patience, 5*time.Minute)); !movedOn(); {
		if doubt != nil {
			return next, doubt
		}
		stuck := fmt.Errorf("the server stays at round %d after the answers of %s; "+
			"if the team has more runs there, add them after those in the campaign", number, textfile.Count(len(bodies), "run"))
		if err := tries.pause(ctx, stuck); err != nil {
			return next, err
		}
	}
	return next, err
}
