package replay

import (
	"earlymark/harness/collection"
	"earlymark/harness/trace"
)

// A Shard is every Count-th subject, by number, from Index on. The zero Shard is all of them.
// Subjects keep their numbers, so a plugin whose subjects are independent cannot tell.
type Shard struct{ Index, Count int }

// Whole reports whether the shard holds every subject.
func (s Shard) Whole() bool { return s.Count <= 1 }

func (s Shard) holds(subject collection.Subject) bool {
	return s.Whole() || subject.Number%s.Count == s.Index
}

// Posts counts the shard's posts in a collection that are scored under a horizon.
func (s Shard) Posts(c *collection.Collection, h trace.Horizon) (posts int) {
	for _, subject := range c.Subjects {
		if s.holds(subject) {
			posts += h.Scored(len(subject.Posts))
		}
	}
	return posts
}

// Merge joins the traces of all of a collection's shards, in order, into the trace that a
// whole replay gives.
func Merge(c *collection.Collection, shards []*trace.Trace) *trace.Trace {
	whole := trace.New(len(c.Subjects), shards[0].Classes)
	whole.Finished, whole.Horizon = true, shards[0].Horizon
	for _, shard := range shards {
		whole.Rounds, whole.Finished = max(whole.Rounds, shard.Rounds), whole.Finished && shard.Finished
	}
	for i, s := range c.Subjects {
		whole.Subjects[i] = shards[s.Number%len(shards)].Subjects[i]
	}
	return whole
}
