package metrics

import (
	"cmp"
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
	order := make([]int, len(labels))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })

	r := Ranking{Gains: make([]float64, 0, len(order))}
	for len(order) > 0 {
		tied, positives := 0, 0
		for tied < len(order) && cmp.Compare(scores[order[tied]], scores[order[0]]) == 0 {
			positives += labels[order[tied]]
			tied++
		}
		for range tied {
			r.Gains = append(r.Gains, ratio(positives, tied))
		}
		r.Positives += positives
		order = order[tied:]
	}
	return r
}

func (r Ranking) top(depth int) []float64 { return r.Gains[:min(depth, len(r.Gains))] }
