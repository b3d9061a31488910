package metrics

import (
	"fmt"
	"math"
)

func speed(p float64) Measure {
	return Measure{
		Name: "speed", Title: "Speed",
		Definition: fmt.Sprintf("1 minus the median, over right alerts at post k, of the penalty "+
			"-1 + 2/(1 + e^(-%g(k-1))); 0 without any.", p),
		Source:   "eRisk 2019 scorer",
		Decision: func(out Outcomes) float64 { return Speed(out, p) },
	}
}

// Speed is 1 minus the median of the penalties for delay, which is not the penalty of the median
// delay when the true positives are even in number.
func Speed(out Outcomes, p float64) float64 {
	if out.Hits() == 0 {
		return 0
	}
	return 1 - out.median(func(k int) float64 { return -1 + 2/(1+math.Exp(-p*float64(k-1))) })
}
