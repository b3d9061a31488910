package metrics

import (
	"math"
	"slices"
)

// Outcomes is all that the decision measures need to know of a run.
type Outcomes struct {
	Subjects    int
	Misses      int
	FalseAlarms int
	// Delays holds, in rising order, how many posts each true positive had shown at its alert.
	Delays []int
}

// Tally counts the outcomes of alerts, given as each subject's round of alert or 0 for none,
// against labels of 0 or 1.
func Tally(labels, alerts []int) Outcomes {
	out := Outcomes{Subjects: len(labels)}
	for i, label := range labels {
		switch {
		case label == 1 && alerts[i] > 0:
			out.Delays = append(out.Delays, alerts[i])
		case label == 1:
			out.Misses++
		case alerts[i] > 0:
			out.FalseAlarms++
		}
	}
	slices.Sort(out.Delays)
	return out
}

// Hits is the number of true positives.
func (o Outcomes) Hits() int { return len(o.Delays) }

// Positives is the number of subjects at risk.
func (o Outcomes) Positives() int { return o.Hits() + o.Misses }

// median is the median of a rising function of the delays, or NaN without true positives.
func (o Outcomes) median(of func(delay int) float64) float64 {
	n := o.Hits()
	if n == 0 {
		return math.NaN()
	}
	return (of(o.Delays[(n-1)/2]) + of(o.Delays[n/2])) / 2
}
