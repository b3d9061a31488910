package metrics

import (
	"fmt"
	"math"
)

func aucAt(round int) Measure {
	return Measure{
		Name: fmt.Sprint("auc/", round), Title: fmt.Sprint("AUC/", round),
		Definition: fmt.Sprintf("The share of pairs of a positive and a negative in which the positive has the higher "+
			"score after round %d. A tie counts half.", round),
		Source:     "scikit-learn's roc_auc_score",
		Checkpoint: round,
		Depth:      math.MaxInt,
		Ranking:    AUC,
	}
}

// AUC is the area under the ROC curve, from the positives' rank sum. The ranking must be whole.
func AUC(r Ranking) float64 {
	positives, negatives := float64(r.Positives), float64(len(r.Gains)-r.Positives)
	if negatives <= 0 {
		return math.NaN()
	}
	sum := 0.0
	for i, gain := range r.Gains {
		sum += gain * float64(len(r.Gains)-i)
	}
	return (sum - positives*(positives+1)/2) / (positives * negatives)
}
