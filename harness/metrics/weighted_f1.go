package metrics

var weightedF1 = Measure{
	Name: "weighted_f1", Title: "Weighted F1",
	Definition: "The mean of the classes' F1, weighted by their counts in the gold labels.",
	Source:     "Kumar et al. (2018)",
	Class:      WeightedF1,
}

// WeightedF1 is TRAC's official measure.
func WeightedF1(totals []ClassTotal) float64 {
	sum, texts := 0.0, 0.0
	for _, class := range totals {
		sum += class.Support * class.f1()
		texts += class.Support
	}
	return sum / texts
}
