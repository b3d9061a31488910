// Package replay is the round loop: it shows a scorer one post of each subject at a time, and
// writes down what it says.
//
// The scorer learns nothing early. It gets no post of a round before it has answered the one
// before, and never a label, a real id or a history's length. Scoring goes on after an alert,
// since rankings and tuning need it.
package replay

import (
	"context"
	"fmt"

	"earlymark/harness/collection"
	"earlymark/harness/sdk"
	"earlymark/harness/trace"
)

// Run replays a shard of a collection into a journal and finishes it. The rounds that the journal
// already has go out as catch-up. progress is told how many of all posts have been shown.
func Run(ctx context.Context, c *collection.Collection, shard Shard, scorer sdk.Scorer, journal *trace.Journal, progress sdk.Progress) error {
	var shown, total int64
	numbers, histories := make([]int, len(c.Subjects)), make([][]collection.Post, len(c.Subjects))
	for i, s := range c.Subjects {
		if numbers[i] = s.Number; shard.holds(s) {
			histories[i], total = s.Posts, total+int64(len(s.Posts))
		}
	}
	rounds := NewRounds(numbers)
	next := func(subject int) *collection.Post {
		if history := histories[subject]; rounds.Number <= len(history) {
			return &history[rounds.Number-1]
		}
		return nil
	}
	for rounds.Next(next) {
		if err := rounds.Score(ctx, scorer, journal); err != nil {
			return &RoundError{rounds.Number, err}
		}
		shown += int64(len(rounds.Posts))
		progress(shown, total, fmt.Sprint("round ", rounds.Number))
	}
	return journal.Finish()
}

// A RoundError says in which round a replay stopped.
type RoundError struct {
	Round int
	Err   error
}

func (e *RoundError) Error() string { return fmt.Sprintf("in round %d: %v", e.Round, e.Err) }

func (e *RoundError) Unwrap() error { return e.Err }
