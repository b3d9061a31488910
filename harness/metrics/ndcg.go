package metrics

import (
	"fmt"
	"math"
)

func ndcgAt(depth, round int) Measure {
	weights := discounts(depth)
	return Measure{
		Name: fmt.Sprintf("ndcg@%d/%d", depth, round), Title: fmt.Sprintf("NDCG@%d/%d", depth, round),
		Definition: fmt.Sprintf("The discounted gain of the %d highest scores after round %d, over that of the best "+
			"order. Ranks 1 and 2 weigh 1, later ones 1/log2(rank).", depth, round),
		Source:     "eRisk 2019 scorer",
		Checkpoint: round,
		Depth:      depth,
		Ranking:    func(r Ranking) float64 { return ndcg(r, weights) },
	}
}

// discounts are the weights of the top ranks. They are not scikit-learn's 1/log2(rank+1).
func discounts(depth int) []float64 {
	weights := make([]float64, depth)
	for i := range weights {
		weights[i] = 1 / max(1, math.Log2(float64(i+1)))
	}
	return weights
}

func ndcg(r Ranking, weights []float64) float64 {
	got, best := 0.0, 0.0
	for i, gain := range r.top(len(weights)) {
		got += gain * weights[i]
		if i < r.Positives {
			best += weights[i]
		}
	}
	return got / best
}
