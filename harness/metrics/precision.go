package metrics

var precision = Measure{
	Name: "precision", Title: "P",
	Definition: "The share of alerts that are right; 0 without true positives.",
	Source:     "eRisk 2019 scorer",
	Decision:   Precision,
}

// Precision is the share of alerts that are right.
func Precision(out Outcomes) float64 {
	hits := float64(out.Hits())
	return ratio(hits, hits+out.weigh(out.FalseAlarms))
}
