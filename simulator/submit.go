package simulator

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"

	"earlymark/harness/collection"
	"earlymark/harness/sdk"
	"earlymark/simulator/campaign"
	"earlymark/simulator/execute"
	"earlymark/simulator/live/client"
	"earlymark/simulator/plan"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Submit plays a campaign's runs against a server or, if best is not 0, that many of its best on the
// validation board. It trains and tunes them all before the first round is fetched, and stores what they
// sent on the board that it returns. The config's Runs and Display are filled in.
func Submit(ctx context.Context, c *campaign.Campaign, how Running, config client.Config, best int) (board result.Board, err error) {
	if err := c.CheckRounds(); err != nil {
		return board, err
	}
	if count := cmp.Or(best, len(c.Runs)); count < 0 || count > campaign.MaxTeamRuns {
		return board, c.Errorf("has %d runs, and a team may have %d; pick them with --run, or with --best %[2]d", count, campaign.MaxTeamRuns)
	}
	config.Journal = cmp.Or(config.Journal, filepath.Join(cmp.Or(how.Out, "results"), "submit", config.Server.Key()))
	how.Private = append(how.Private, config.Journal)
	err = how.start(ctx, c, func(e *execute.Executor) error {
		fitted, err := how.fit(ctx, e, best)
		if err != nil {
			return err
		}
		heavy := map[string]bool{}
		for _, run := range e.Runs {
			config.Runs = append(config.Runs, player(ctx, e, run.Replicates[0], heavy))
		}
		config.Display = e.Display
		played, err := client.Play(ctx, config)
		if errors.As(err, new(client.ResumableError)) {
			return Failure{err}
		} else if err != nil {
			return err
		}
		board = c.Board("submitted", collection.Truth{IDs: played.Nicks})
		board.Posts, board.Runs = config.Server.Key(), fitted
		for n := range fitted {
			fitted[n].Schedule, fitted[n].Trace = &played.Schedules[n], played.Traces[n]
		}
		_, err = e.Store.Save(board)
		return err
	})
	return board, err
}

// player makes a fitted run ready to play. Heavy collects the systems that share the cores.
func player(ctx context.Context, e *execute.Executor, r *plan.Replicate, heavy map[string]bool) client.Run {
	fitted, _ := e.Outputs(ctx, r.Model, r.Schedule) // they have been made
	run := client.Run{Name: r.Run.Name, Schedule: *fitted[1].Schedule, Combiner: fitted[0].Combiner}
	identity := []any{fitted[0].Digest}
	for _, member := range r.Members {
		m := player(ctx, e, member, heavy)
		run.Members, identity = append(run.Members, m), append(identity, m.System)
		if r.Run.Method.UsesAlerts {
			identity = append(identity, m.Schedule)
		}
	}
	run.System = store.Key(identity...)
	if r.Members == nil {
		step, _ := r.Live()
		run.Horizon = e.Horizon(r.Run, math.MaxInt)
		run.System = store.Key(step.Key, fitted[0].Digest, run.Horizon)
		if step.Weight > 1 {
			heavy[run.System] = true
		}
		run.Start = func(ctx context.Context) (sdk.Scorer, func(), error) {
			plugin, err := e.Start(ctx, r, max(1, len(heavy)))
			return plugin, func() { plugin.Close() }, err
		}
	}
	return run
}
