package metrics

import (
	"fmt"
	"math"
)

func speed(delay *delayPenalty) Measure {
	return Measure{
		Name: "speed", Title: "Speed",
		Definition: fmt.Sprintf("1 minus the median, over right alerts at post k, of the penalty "+
			"-1 + 2/(1 + e^(-%g(k-1))); 0 without any.", delay.p),
		Source:   "eRisk 2019 scorer",
		Decision: func(out Outcomes) float64 { return delay.speed(&out) },
	}
}

// A delayPenalty grows from 0 at the first post towards 1, the faster the higher p is.
type delayPenalty struct {
	p     float64
	known []float64
}

func newDelayPenalty(p float64) *delayPenalty {
	const longestHistory = 2000 // in eRisk's collections; later posts only take longer to look up
	d := &delayPenalty{p: p}
	d.known = tabulate(longestHistory+1, d.compute)
	return d
}

func (d *delayPenalty) compute(k int) float64 { return -1 + 2/(1+math.Exp(-d.p*float64(k-1))) }

// speed is 1 minus the median of the penalties for delay, which is not the penalty of the median
// delay when the true positives are even in number.
func (d *delayPenalty) speed(out *Outcomes) float64 {
	if len(out.Delays) == 0 {
		return 0
	}
	low, high := out.middle()
	if high < len(d.known) {
		return 1 - (d.known[low]+d.known[high])/2
	}
	return 1 - (d.compute(low)+d.compute(high))/2
}
