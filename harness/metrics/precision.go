package metrics

var precision = Measure{
	Name: "precision", Title: "P",
	Definition: "The share of alerts that are right; 0 without true positives.",
	Source:     "eRisk 2019 scorer",
	Decision:   Precision,
}

// Precision is the share of alerts that are right.
func Precision(out Outcomes) float64 { return ratio(out.Hits(), out.Hits()+out.FalseAlarms) }
