package metrics

import "fmt"

func precisionAt(depth, round int) Measure {
	return Measure{
		Name: fmt.Sprintf("p@%d/%d", depth, round), Title: fmt.Sprintf("P@%d/%d", depth, round),
		Definition: fmt.Sprintf("The share of positives among the %d highest scores after round %d.", depth, round),
		Source:     "eRisk 2019 scorer",
		Checkpoint: round,
		Depth:      depth,
		Ranking:    func(r Ranking) float64 { return PrecisionAt(r, depth) },
	}
}

// PrecisionAt is the share of positives in the top ranks. It divides by the depth even where
// there are fewer subjects.
func PrecisionAt(r Ranking, depth int) float64 {
	sum := 0.0
	for _, gain := range r.top(depth) {
		sum += gain
	}
	return sum / float64(depth)
}
