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

// Run replays a shard of a collection to a feed with one journal, and finishes that. progress is told
// how many of the posts to score have been passed.
func Run(ctx context.Context, c *collection.Collection, shard Shard, feed *Feed, progress sdk.Progress) error {
	journal, h := feed.Journals[0], feed.horizon()
	numbers, histories := make([]int, len(c.Subjects)), make([][]collection.Post, len(c.Subjects))
	for i, s := range c.Subjects {
		if numbers[i] = s.Number; shard.holds(s) {
			histories[i] = s.Posts
		}
	}
	rounds := NewRounds(numbers)
	next := func(subject int) *collection.Post {
		if history := histories[subject]; rounds.Number <= len(history) {
			return &history[rounds.Number-1]
		}
		return nil
	}
	passed, total := 0, shard.Posts(c, h)
	for rounds.Next(next) {
		if err := feed.Show(ctx, rounds.Round); err != nil {
			return err
		}
		if h.Scored(rounds.Number) > h.Scored(rounds.Number-1) {
			passed += len(rounds.Posts)
		}
		progress(int64(passed), int64(total), fmt.Sprint("round ", rounds.Number))
	}
	// A shard or a fold may end before a checkpoint that the whole set reaches.
	if err := feed.release(ctx); err != nil {
		return err
	}
	if last := rounds.Number - 1; journal.Trace.Rounds < last {
		if err := journal.Append(trace.Step{Round: last}); err != nil {
			return err
		}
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
