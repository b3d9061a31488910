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
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/sdk"
	"earlymark/harness/trace"
)

// Run replays a shard of a collection into a journal and finishes it. The rounds that the journal
// already has go out as catch-up. progress is told how many of all posts have been shown.
func Run(ctx context.Context, c *collection.Collection, shard Shard, scorer sdk.Scorer, journal *trace.Journal, progress sdk.Progress) error {
	// Posts go out in the order of the subjects' numbers, and into the trace in the order of ids.
	byNumber := slices.DeleteFunc(c.Order(), func(i int) bool { return !shard.holds(c.Subjects[i]) })
	byID := slices.Sorted(slices.Values(byNumber))
	position := make([]int, len(c.Subjects))
	var shown, total int64
	for _, i := range byID {
		total += int64(len(c.Subjects[i].Posts))
	}
	width, answered := journal.Trace.Width(), journal.Trace.Rounds
	var round sdk.Round
	var step trace.Step
	var due []collection.Post
	for number := 1; ; number++ {
		ended := func(i int) bool { return len(c.Subjects[i].Posts) < number }
		if byNumber, byID = slices.DeleteFunc(byNumber, ended), slices.DeleteFunc(byID, ended); len(byID) == 0 {
			return journal.Finish()
		}
		round = sdk.Round{Number: number, CatchUp: number <= answered, Posts: round.Posts[:0]}
		due = gather(due[:0], c, byNumber, number)
		for at, i := range byNumber {
			position[i] = at
			round.Posts = append(round.Posts, Post(c.Subjects[i].Number, due[at]))
		}
		answer, err := scorer.Score(ctx, round)
		if err == nil && !round.CatchUp {
			step = trace.Step{Round: number, Subjects: byID, Scores: step.Scores[:0], Alerts: step.Alerts[:0]}
			for _, i := range byID {
				at := position[i]
				step.Scores = append(step.Scores, answer.Scores[at*width:(at+1)*width]...)
				if at < len(answer.Alerts) && answer.Alerts[at] && journal.Trace.Subjects[i].Alert == 0 {
					step.Alerts = append(step.Alerts, i)
				}
			}
			err = journal.Append(step)
		}
		if err != nil {
			return &RoundError{number, err}
		}
		shown += int64(len(round.Posts))
		progress(shown, total, fmt.Sprint("round ", number))
	}
}

// A RoundError says in which round a replay stopped.
type RoundError struct {
	Round int
	Err   error
}

func (e *RoundError) Error() string { return fmt.Sprintf("in round %d: %v", e.Round, e.Err) }

func (e *RoundError) Unwrap() error { return e.Err }
