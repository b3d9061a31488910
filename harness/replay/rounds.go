package replay

import (
	"cmp"
	"context"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/sdk"
	"earlymark/harness/trace"
)

// Rounds leads subjects through their histories, whether the posts come from a collection or from
// a server. Posts go out in the order of the subjects' numbers, and into a trace in its own order.
type Rounds struct {
	// Number is that of the present round, from 1.
	Number int
	// Posts are the present round's.
	Posts []sdk.Post

	// byNumber and byID list the subjects whose histories have not ended.
	byNumber, byID []int
	// numbers and places, among the posts, are by subject. An ended history has the place -1.
	numbers, places []int
}

// NewRounds starts before the first round. Numbers has the number by which a plugin knows each
// subject of the trace.
func NewRounds(numbers []int) *Rounds {
	r := &Rounds{numbers: numbers, places: make([]int, len(numbers))}
	for subject := range numbers {
		r.byID = append(r.byID, subject)
	}
	r.byNumber = slices.SortedFunc(slices.Values(r.byID), func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	return r
}

// Next moves on a round, and reports whether it has any post. The first nil from post ends a
// subject's history.
func (r *Rounds) Next(post func(subject int) *collection.Post) bool {
	r.Number, r.Posts = r.Number+1, r.Posts[:0]
	for _, subject := range r.byNumber {
		r.places[subject] = -1
		if p := post(subject); p != nil {
			r.places[subject], r.Posts = len(r.Posts), append(r.Posts, Post(r.numbers[subject], *p))
		}
	}
	ended := func(subject int) bool { return r.places[subject] < 0 }
	r.byNumber, r.byID = slices.DeleteFunc(r.byNumber, ended), slices.DeleteFunc(r.byID, ended)
	return len(r.Posts) > 0
}

// Score shows a scorer the present round, and adds its answer to those of the journals that lack
// the round. If none does, the round goes out as catch-up. Several scorers may be shown it at once.
func (r *Rounds) Score(ctx context.Context, scorer sdk.Scorer, journals ...*trace.Journal) error {
	lacks := func(j *trace.Journal) bool { return j.Trace.Rounds < r.Number }
	answer, err := scorer.Score(ctx, sdk.Round{Number: r.Number, Posts: r.Posts, CatchUp: !slices.ContainsFunc(journals, lacks)})
	for _, j := range journals {
		if err == nil && lacks(j) {
			err = j.Append(r.step(answer, j.Trace))
		}
	}
	return err
}

func (r *Rounds) step(answer sdk.Answer, t *trace.Trace) trace.Step {
	width := t.Width()
	step := trace.Step{Round: r.Number, Subjects: r.byID, Scores: make([]float64, 0, width*len(r.byID))}
	for _, subject := range r.byID {
		at := r.places[subject]
		step.Scores = append(step.Scores, answer.Scores[at*width:(at+1)*width]...)
		if at < len(answer.Alerts) && answer.Alerts[at] && t.Subjects[subject].Alert == 0 {
			step.Alerts = append(step.Alerts, subject)
		}
	}
	return step
}
