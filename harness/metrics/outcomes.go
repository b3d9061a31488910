package metrics

import "slices"

// Outcomes is all that the decision measures need to know of a run.
type Outcomes struct {
	Subjects    int
	Misses      int
	FalseAlarms int
	// Delays holds, in rising order, how many posts each true positive had shown at its alert.
	Delays []int
	// NegativeWeight is how many subjects each negative stands for, to see a run at another
	// prevalence. 0 means 1.
	NegativeWeight float64
}

// AtOnce stands among rounds of alert for one with a delay of 0, since 0 is for none.
const AtOnce = -1

// Tally counts the outcomes of alerts, given as each subject's round of alert or 0 for none,
// against labels of 0 or 1.
func Tally(labels, alerts []int) Outcomes {
	out := Outcomes{Subjects: len(labels)}
	for i, label := range labels {
		switch {
		case label == 1 && alerts[i] != 0:
			out.Delays = append(out.Delays, max(0, alerts[i]))
		case label == 1:
			out.Misses++
		case alerts[i] != 0:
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

// weigh is what a number of negatives counts for.
func (o *Outcomes) weigh(negatives int) float64 {
	if o.NegativeWeight == 0 {
		return float64(negatives)
	}
	return float64(negatives) * o.NegativeWeight
}

// size is the number of subjects, with the negatives weighed.
func (o *Outcomes) size() float64 { return float64(o.Positives()) + o.weigh(o.Subjects-o.Positives()) }

// middle gives the two delays between which the median lies; they are one and the same when the
// true positives are odd in number. There must be some.
func (o *Outcomes) middle() (low, high int) {
	n := len(o.Delays)
	return o.Delays[(n-1)>>1], o.Delays[n>>1]
}

// tabulate lists a function's first n values, for those that resampling asks for millions of times.
func tabulate(n int, f func(int) float64) []float64 {
	table := make([]float64, n)
	for i := range table {
		table[i] = f(i)
	}
	return table
}
