package metrics

import "math"

var latency = Measure{
	Name: "latency", Title: "Latency",
	Definition:    "The median number of posts seen at a right alert; undefined without any.",
	Source:        "eRisk 2019 scorer",
	LowerIsBetter: true,
	Decision:      Latency,
}

// Latency is the median delay of the true positives.
func Latency(out Outcomes) float64 {
	if out.Hits() == 0 {
		return math.NaN()
	}
	low, high := out.middle()
	return float64(low+high) / 2
}
