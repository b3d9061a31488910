package metrics

import (
	"cmp"
	"iter"
	"slices"
)

// A Ranking is all that the ranking measures need to know of a run at one checkpoint.
type Ranking struct {
	// Gains holds the label at each rank, from the top; it may stop at the deepest rank measured.
	// Tied subjects share their mean label, so that no name or file order matters.
	Gains     []float64
	Positives int
}

// Rank orders subjects by falling score. One whose score is NaN has none, and ranks last.
func Rank(labels []int, scores []float64) Ranking {
	r := Ranking{Gains: make([]float64, 0, len(labels))}
	for tied := range Ties(scores) {
		positives := 0
		for _, subject := range tied {
			positives += labels[subject]
		}
		r.Add(len(tied), positives, len(labels))
		r.Positives += positives
	}
	return r
}

// Blank is a ranking on which every measure is 0.
func Blank() Ranking { return Ranking{Gains: []float64{0}, Positives: 1} }

// Ties yields the subjects that share each score, from the highest score down.
func Ties(scores []float64) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		order := make([]int, len(scores))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		for len(order) > 0 {
			tied := 1
			for tied < len(order) && cmp.Compare(scores[order[tied]], scores[order[0]]) == 0 {
				tied++
			}
			if !yield(order[:tied]) {
				return
			}
			order = order[tied:]
		}
	}
}

// Add gives the next ranks, down to a depth, to tied subjects of whom some are positive.
func (r *Ranking) Add(tied, positives, depth int) {
	gain := ratio(positives, tied)
	for range min(tied, depth-len(r.Gains)) {
		r.Gains = append(r.Gains, gain)
	}
}

func (r Ranking) top(depth int) []float64 { return r.Gains[:min(depth, len(r.Gains))] }
