package trace

import (
	"fmt"
	"slices"
)

// A Horizon is the last post on which a run may alert. Later posts matter only to the rankings, so
// of those a subject's latest at each checkpoint is scored, and no other. The zero Horizon is none.
type Horizon struct {
	Posts int `json:"posts"`
	// Checkpoints are the later rounds after which the subjects are ranked, in rising order.
	Checkpoints []int `json:"checkpoints,omitempty"`
}

// NewHorizon keeps those of the checkpoints that lie after some posts, up to a last round. It is
// none if that round is within the posts.
func NewHorizon(posts int, checkpoints []int, last int) Horizon {
	if posts == 0 || posts >= last {
		return Horizon{}
	}
	outside := func(round int) bool { return round <= posts || round > last }
	return Horizon{posts, slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(checkpoints)), outside))}
}

func (h Horizon) String() string { return fmt.Sprint(h.Posts, " with checkpoints ", h.Checkpoints) }

// Includes reports whether every post of a round is scored, and may bring an alert.
func (h Horizon) Includes(round int) bool { return h.Posts == 0 || round <= h.Posts }

// Ranks reports whether every subject's latest post is scored after a round.
func (h Horizon) Ranks(round int) bool {
	return h.Includes(round) || slices.Contains(h.Checkpoints, round)
}

// Awaits reports whether a checkpoint comes in or after a round.
func (h Horizon) Awaits(round int) bool {
	return len(h.Checkpoints) > 0 && round <= h.Checkpoints[len(h.Checkpoints)-1]
}

// Scored counts the posts that are scored of a history with some length.
func (h Horizon) Scored(length int) int {
	if h.Includes(length) {
		return length
	}
	count, last := h.Posts, h.Posts
	for _, round := range h.Checkpoints {
		if length > last {
			count, last = count+1, round
		}
	}
	return count
}

// Head is the trace up to its horizon, which has no gaps if a plugin gave it. It shares the scores.
func (t *Trace) Head() *Trace {
	if t.Horizon.Includes(t.Rounds) {
		return t
	}
	head := &Trace{Classes: t.Classes, Subjects: make([]History, len(t.Subjects)), Rounds: t.Horizon.Posts, Finished: t.Finished}
	for i, h := range t.Subjects {
		head.Subjects[i] = History{Scores: slices.Clip(h.Scores[:h.scoredBy(head.Rounds, t.Width())*t.Width()]), Alert: h.Alert}
	}
	return head
}

// In gives a subject's scores in just this round, or none.
func (t *Trace) In(subject, round int) []float64 {
	if h := t.Subjects[subject]; h.scoredBy(round, t.Width()) > h.scoredBy(round-1, t.Width()) {
		return t.After(subject, round)
	}
	return nil
}
