package execute

import (
	"cmp"
	"context"

	"earlymark/simulator/plan"
	"earlymark/simulator/result"
)

// Evaluate puts the runs on the boards that are wanted. A run that fails is on them with its Error.
func (e *Executor) Evaluate(ctx context.Context, wanted func(result.Board) bool) (boards []result.Board) {
	for i, board := range e.Boards {
		if !wanted(board) {
			continue
		}
		for _, run := range e.Runs {
			var entries []result.Entry
			for _, r := range run.Replicates {
				if r.Answers[i].Trace != nil {
					entries = append(entries, e.Entry(ctx, r, r.Answers[i]))
				}
			}
			if entries != nil {
				board.Runs = append(board.Runs, result.Replicated(entries))
			}
		}
		boards = append(boards, board)
	}
	return boards
}

// Entry is a run's result for an answer. One that has the run's model in place of a trace takes the run
// as far as it goes without a test set.
func (e *Executor) Entry(ctx context.Context, r *plan.Replicate, a plan.Answer) result.Entry {
	entry := result.Entry{Name: r.Run.Name, Team: r.Run.Team, Axes: r.Run.Axes, Provenance: r.Provenance, TrainedOn: a.TrainedOn, Overlap: a.Overlap}
	entry.Seed = r.Seed
	outputs, err := e.Outputs(ctx, a.Schedule, a.Trace)
	if err != nil {
		entry.Error = err.Error()
		return entry
	}
	decided, scored := outputs[0], outputs[1]
	entry.Schedule, entry.Provenance.Tuning = decided.Schedule, cmp.Or(decided.Tuning, scored.Tuning)
	entry.Trace, entry.TraceKey, entry.Provenance.Model = scored.Trace, scored.TraceKey, scored.Digest
	entry.Training, entry.Replay = scored.Training, scored.Replay
	return entry
}
