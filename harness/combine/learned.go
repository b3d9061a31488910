package combine

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earlymark/harness/logreg"
)

var learned = Method{
	Name: "learned",
	Definition: "The probability of the label, from a logistic regression on the members' newest scores " +
		"and on their running means, which count for more as posts add up.",
	Version:   1,
	Learns:    true,
	threshold: half,
	fit:       fitRegression,
	newRule:   func(c *Combiner) rule { return c.Regression.newRule() },
}

// penaltyC is [logreg.Problem.C], where the rows weigh as much as there are subjects.
const penaltyC = 1

// A regression is what the learned method has learned.
type regression struct {
	// Classes is nil where a post has one score.
	Classes []string `json:"classes,omitempty"`
	// Scales has an entry for each member.
	Scales []scale `json:"scales"`
	logreg.Model
}

func (r *regression) newRule() rule {
	e := newEvidence(r.Scales, r.Classes)
	row := make(logreg.Dense, 1)
	return func(scores []float64, answers []answer) []float64 {
		e.add(answers)
		row[0] = e.features(row[0][:0])
		logits := r.Logits(row, 0)
		if r.Classes == nil {
			return append(scores, sigmoid(logits[0]))
		}
		return append(scores, logreg.Scores(len(r.Classes), logits)...)
	}
}

// fitRegression learns from each history after 1, 2, 3 … posts, at ever longer steps, and weighs
// each doubling of the posts about the same. A history of 2,000 posts thus counts three times as
// much as one of 10, and not 200 times. Within a round all subjects weigh the same: a weight that
// knew a history's length would bias the probability wherever length goes with the label.
func fitRegression(members []Member, labels []int) (*regression, error) {
	first := members[0].Trace
	r := &regression{Classes: first.Classes}
	problem := logreg.Problem{Classes: r.Classes, C: penaltyC}
	if r.Classes == nil {
		problem.Classes = []string{"0", "1"}
	}
	if len(labels) != len(first.Subjects) || slices.ContainsFunc(labels, func(label int) bool { return label < 0 || label >= len(problem.Classes) }) {
		return nil, fmt.Errorf("learning a combination needs one of the labels %q for each of the %d subjects", problem.Classes, len(first.Subjects))
	}
	for _, m := range members {
		r.Scales = append(r.Scales, measure(m.Trace))
	}

	var rows logreg.Dense
	answers := make([]answer, len(members))
	for subject, h := range first.Subjects {
		e, next := newEvidence(r.Scales, r.Classes), 1
		for i := range len(h.Scores) / first.Width() {
			if !gather(answers, members, first.Width(), subject, h.Round(i)) {
				continue
			}
			if e.add(answers); e.posts == next {
				next += max(1, e.posts/4)
				rows = append(rows, e.features(nil))
				problem.Labels = append(problem.Labels, labels[subject])
				problem.Weights = append(problem.Weights, float64(next-e.posts)/float64(e.posts))
			}
		}
	}
	floats.Scale(float64(len(labels))/floats.Sum(problem.Weights), problem.Weights)
	problem.Rows = rows
	var err error
	if r.Model, err = problem.Fit(context.Background()); err != nil {
		return nil, fmt.Errorf("learning a combination: %w", err)
	}
	return r, nil
}
