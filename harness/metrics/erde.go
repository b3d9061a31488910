package metrics

import (
	"fmt"
	"math"
)

func erde(o int, fixedCost *float64) Measure {
	return Measure{
		Name: fmt.Sprint("erde", o), Title: fmt.Sprint("ERDE", o),
		Definition: fmt.Sprintf("The mean cost per subject: 1 for a miss, the share of positives for a false alarm, "+
			"and 1 - 1/(1 + e^(k-%d)) for a right alert at post k.", o),
		Source:        "Losada and Crestani (2016)",
		LowerIsBetter: true,
		Decision: func(out Outcomes) float64 {
			if fixedCost != nil {
				return ERDE(out, o, *fixedCost)
			}
			return ERDE(out, o, float64(out.Positives())/out.size())
		},
	}
}

// ERDE is the early risk detection error: the mean cost per subject, where a right alert costs
// almost nothing before post o and as much as a miss soon after it.
func ERDE(out Outcomes, o int, falseAlarmCost float64) float64 {
	cost := float64(out.Misses) + out.weigh(out.FalseAlarms)*falseAlarmCost
	for _, k := range out.Delays {
		cost += lateness[reach+min(max(k-o, -reach), reach)]
	}
	return cost / out.size()
}

// reach is how many posts from the deadline the cost of a right alert is 0 or 1 to the last bit.
const reach = 40

// lateness[reach+k-o] is the cost of a right alert at post k.
var lateness = tabulate(2*reach+1, func(i int) float64 { return 1 - 1/(1+math.Exp(float64(i-reach))) })
