package replay

import (
	"cmp"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/sdk"
)

// Rounds leads subjects through their histories, whether the posts come from a collection or from
// a server. Posts go out in the order of the subjects' numbers, and into a trace in its own order.
type Rounds struct {
	Round
	numbers []int // by subject
	// due and places have, for each of the last round's subjects, its post and where that is now, or nil and -1.
	due    []*collection.Post
	places []int
}

// A Round is the next post of each subject whose history has not ended.
type Round struct {
	// Number counts from 1.
	Number int
	Posts  []sdk.Post
	// subjects has the trace's subject for each post, and order the posts' places by that.
	subjects, order []int
}

// NewRounds starts before the first round. Numbers has the number by which a plugin knows each
// subject of the trace.
func NewRounds(numbers []int) *Rounds {
	r := &Rounds{numbers: numbers}
	for subject := range numbers {
		r.subjects = append(r.subjects, subject)
	}
	slices.SortFunc(r.subjects, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	r.order = make([]int, len(numbers))
	for place, subject := range r.subjects {
		r.order[subject] = place
	}
	return r
}

// Next moves on a round, and reports whether it has any post. The first nil from post ends a
// subject's history.
func (r *Rounds) Next(post func(subject int) *collection.Post) bool {
	r.Number, r.Posts, r.due, r.places = r.Number+1, r.Posts[:0], r.due[:0], r.places[:0]
	for _, subject := range r.subjects {
		r.due = append(r.due, post(subject))
	}
	touch(r.due)
	for was, subject := range r.subjects {
		r.places = append(r.places, -1)
		if p := r.due[was]; p != nil {
			r.places[was], r.subjects[len(r.Posts)] = len(r.Posts), subject
			r.Posts = append(r.Posts, Post(r.numbers[subject], *p))
		}
	}
	if len(r.Posts) < len(r.subjects) {
		for i, was := range r.order {
			r.order[i] = r.places[was]
		}
		r.subjects, r.order = r.subjects[:len(r.Posts)], slices.DeleteFunc(r.order, func(place int) bool { return place < 0 })
	}
	return len(r.Posts) > 0
}

// touch brings posts into the processor's cache. They lie far apart, and in a loop that does nothing else
// the waits for memory overlap. It has a result only to keep the compiler from dropping its reads.
//
//go:noinline
func touch(posts []*collection.Post) (sum byte) {
	for _, post := range posts {
		if post != nil && post.Text != "" {
			sum += post.Text[0] + post.Text[len(post.Text)/2] + post.Text[len(post.Text)-1]
		}
	}
	return sum
}

func (r Round) clone() Round {
	return Round{r.Number, slices.Clone(r.Posts), slices.Clone(r.subjects), slices.Clone(r.order)}
}
