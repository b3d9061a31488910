package metrics

var recall = Measure{
	Name: "recall", Title: "R",
	Definition: "The share of positive subjects that get an alert.",
	Source:     "eRisk 2019 scorer",
	Decision:   Recall,
}

// Recall is the share of positive subjects that get an alert.
func Recall(out Outcomes) float64 { return ratio(out.Hits(), out.Positives()) }
