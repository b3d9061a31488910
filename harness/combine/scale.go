package combine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"earlymark/harness/trace"
)

const (
	// sure keeps the logits of the probabilities 0 and 1 finite.
	sure = 1e-7
	// largest keeps a score's square finite.
	largest = 1e100
	// farthest bounds a standard score, so that one wild score cannot outweigh a whole history.
	farthest = 10
)

// A scale makes a member's scores comparable with the others', be they probabilities, logits or counts.
type scale struct {
	// Probability says that all scores lay between 0 and 1. Mean and Spread are then of their logits.
	Probability bool    `json:"probability"`
	Mean        float64 `json:"mean"`
	// Spread is 0 for a member that always said the same.
	Spread float64 `json:"spread"`
}

// measure finds a member's scale, with the same weight for every subject.
func measure(t *trace.Trace) scale {
	s := scale{Probability: !slices.ContainsFunc(t.Subjects, func(h trace.History) bool {
		return slices.ContainsFunc(h.Scores, func(score float64) bool { return score < 0 || score > 1 })
	})}
	var values, weights []float64
	for _, h := range t.Subjects {
		for _, score := range h.Scores {
			values, weights = append(values, s.linear(score)), append(weights, 1/float64(len(h.Scores)))
		}
	}
	if slices.ContainsFunc(values, func(x float64) bool { return x != values[0] }) {
		s.Mean, s.Spread = stat.PopMeanStdDev(values, weights)
	}
	return s
}

func (s scale) linear(score float64) float64 {
	if s.Probability {
		p := min(max(score, sure), 1-sure)
		return math.Log(p / (1 - p))
	}
	return min(max(score, -largest), largest)
}

// standard gives a score in standard deviations from the member's mean.
func (s scale) standard(score float64) float64 {
	if s.Spread == 0 {
		return 0
	}
	return min(max((s.linear(score)-s.Mean)/s.Spread, -farthest), farthest)
}
