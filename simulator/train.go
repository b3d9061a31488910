package simulator

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/textfile"
	"earlymark/simulator/campaign"
	"earlymark/simulator/execute"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/plan"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// keepBest drops all runs but those that do best on the validation board. They stay in the campaign's order.
func (how Running) keepBest(ctx context.Context, e *execute.Executor, count int) error {
	boards, err := how.evaluate(ctx, e, func(b result.Board) bool { return b.Validation })
	switch {
	case err != nil:
		return err
	case boards == nil:
		return e.Campaign.Errorf("the best runs are picked on the validation board; add folds = 5, or a [validation] set")
	case boards[0].Failed():
		return Failure{errors.New("the best runs cannot be picked while one fails; mend it, or leave it out with --run")}
	}
	ranked, err := leaderboard.Rank(boards[0], leaderboard.Options{NoStatistics: true})
	if err != nil {
		return err
	}
	names := lo.Map(ranked.Rows[:min(count, len(ranked.Rows))], func(row leaderboard.Row, _ int) string { return row.Name })
	if len(names) == 0 {
		return e.Campaign.Errorf("no run is on the validation board")
	}
	e.Display.Notef("best on the validation board by %s: %s", ranked.By.Title, textfile.Some(names))
	e.Runs = slices.DeleteFunc(e.Runs, func(run *plan.Run) bool { return !slices.Contains(names, run.Name) })
	return nil
}

// fit takes the runs, under the first seed, as far as they go without a test set.
func (how Running) fit(ctx context.Context, e *execute.Executor, best int) (fitted []result.Entry, err error) {
	if best > 0 {
		if err := how.keepBest(ctx, e, best); err != nil {
			return nil, err
		}
	}
	var goals []*plan.Step
	for _, run := range e.Runs {
		goals = append(goals, run.Replicates[0].Fitting()...)
	}
	if err := how.attain(ctx, e, goals); err != nil {
		return nil, err
	}
	for _, run := range e.Runs {
		if _, err := e.Outputs(ctx, run.Replicates[0].Fitting()...); err != nil {
			return nil, runFailed(run.Name, err)
		}
		fitted = append(fitted, e.Entry(ctx, run.Replicates[0], run.Replicates[0].Fit()))
	}
	return fitted, nil
}

// Train writes the model folder of a campaign's one run or, if asked, of its best on the validation board.
func Train(ctx context.Context, c *campaign.Campaign, how Running, to string, best bool) (fitted result.Entry, err error) {
	c.Runs = slices.DeleteFunc(slices.Clone(c.Runs), func(run campaign.Run) bool { return run.Combine != nil })
	switch {
	case len(c.Runs) == 0 && len(c.All) > 0:
		return fitted, c.Errorf("a combination has no model folder of its own; train each of its runs, and combine those folders")
	case len(c.Runs) > 1 && !best:
		return fitted, c.Errorf("has %d runs; pick one with --run, such as --run %s, or with --best", len(c.Runs), ShellWord(c.Runs[0].Name))
	}
	if err := store.CheckModelFolder(to); err != nil {
		return fitted, err
	}
	err = how.start(ctx, c, func(e *execute.Executor) error {
		entries, err := how.fit(ctx, e, lo.Ternary(best, 1, 0))
		if err != nil {
			return err
		}
		fitted = entries[0]
		r := e.Runs[0].Replicates[0]
		model, _ := e.Outputs(ctx, r.Model) // it has just been made
		seen, err := r.Seen()
		if err != nil {
			return err
		}
		return store.CopyModel(to, model[0].Dir, store.Manifest{
			Task: c.Task, Classes: r.Run.Classes, Schedule: fitted.Schedule, Horizon: r.Run.Horizon,
			Cost: fitted.Training, TrainedOn: fitted.TrainedOn, Provenance: fitted.Provenance,
		}, seen)
	})
	return fitted, err
}
