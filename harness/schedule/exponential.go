package schedule

import "math"

// exponential is the threshold scheduling of Säuberli, Cho and Stahlhut (2022). As in their code,
// t is 0 at the first post and wait does not shift it. min may exceed max.
var exponential = Kind{
	Name: "exponential",
	Definition: "Alert when the score reaches max + (min - max) × 10^(-t/c), with t = 0 at the first post: " +
		"the threshold starts at min and is 90% of the way to max after c posts.",
	params: []Param{
		{Name: "min"},
		{Name: "max"},
		{Name: "c", Scale: Span, Usual: []float64{1, 2, 3, 5, 8, 12, 20, 30, 50, 100}},
	},
	threshold: func(v Values, thresholds []float64) {
		start, end, c := v["min"], v["max"], v["c"]
		for t := range thresholds {
			// The conversion forbids a fused multiply-add, which would round differently on Arm.
			thresholds[t] = end + float64((start-end)*math.Pow(10, -float64(t)/c))
			if thresholds[t] == end {
				fill(thresholds[t:], end)
				return
			}
		}
	},
}
