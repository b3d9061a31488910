package metrics

var latency = Measure{
	Name: "latency", Title: "Latency",
	Definition:    "The median number of posts seen at a right alert; undefined without any.",
	Source:        "eRisk 2019 scorer",
	LowerIsBetter: true,
	Decision:      Latency,
}

// Latency is the median delay of the true positives.
func Latency(out Outcomes) float64 {
	return out.median(func(k int) float64 { return float64(k) })
}
