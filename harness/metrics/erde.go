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
			return ERDE(out, o, ratio(out.Positives(), out.Subjects))
		},
	}
}

// ERDE is the early risk detection error: the mean cost per subject, where a right alert costs
// almost nothing before post o and as much as a miss soon after it.
func ERDE(out Outcomes, o int, falseAlarmCost float64) float64 {
	cost := float64(out.Misses) + float64(out.FalseAlarms)*falseAlarmCost
	for _, k := range out.Delays {
		cost += 1 - 1/(1+math.Exp(float64(k-o)))
	}
	return cost / float64(out.Subjects)
}
