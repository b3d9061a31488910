package combine

import (
	"slices"

	"earlymark/harness/trace"
)

// A Follower combines traces that are still growing. What it keeps of a subject does not grow with
// the history, so a late round costs no more than an early one.
type Follower struct {
	rules   []rule // by subject
	width   int
	answers []answer
}

// Follow starts before the first round. Classes is nil where a post has one score.
func (c *Combiner) Follow(subjects int, classes []string) *Follower {
	method, err := Find(c.Method)
	if err != nil {
		panic(err) // Fit makes no such combiner
	}
	f := &Follower{rules: make([]rule, subjects), width: max(1, len(classes)), answers: make([]answer, c.Members)}
	for i := range f.rules {
		f.rules[i] = method.newRule(c)
	}
	return f
}

// Next combines a round that every member has reached, for the subjects that all of them scored in
// it. Call it once for each round, in order.
func (f *Follower) Next(members []Member, round int) trace.Step {
	step := trace.Step{Round: round}
	for subject, combine := range f.rules {
		if gather(f.answers, members, f.width, subject, round) {
			step.Subjects = append(step.Subjects, subject)
			step.Scores = combine(step.Scores, f.answers)
		}
	}
	return step
}

// gather fills in the members' answers on a subject in a round, and says whether all have one.
func gather(answers []answer, members []Member, width, subject, round int) bool {
	for i, m := range members {
		h := &m.Trace.Subjects[subject]
		at, scored := round-1, round*width <= len(h.Scores)
		if h.At != nil {
			at, scored = slices.BinarySearch(h.At, round)
		}
		if !scored {
			return false
		}
		answers[i] = answer{h.Scores[at*width:][:width], m.Alerts != nil && 0 < m.Alerts[subject] && m.Alerts[subject] <= round}
	}
	return true
}
