package stats

import (
	"cmp"
	"math"
	"slices"
)

// An Interval is a low and a high bound.
type Interval [2]float64

// Interval is the 95% interval of an observed value: it holds that value, and the middle of the draws
// in which the measure is defined.
func (s Study) Interval(observed float64, draws []float64) Interval {
	defined := slices.DeleteFunc(slices.Clone(draws), math.IsNaN)
	if len(defined) == 0 {
		return Interval{observed, observed}
	}
	low := int(math.Erfc(math.Erfcinv(Alpha)*s.stretch()) / 2 * float64(len(defined)))
	high := len(defined) - 1 - low
	selectNth(defined, high)
	upper := defined[high]
	selectNth(defined, low)
	return Interval{min(observed, defined[low]), max(observed, upper)}
}

// stretch is how much further test sets stray than the samples of one suggest. The first factor is
// Bessel's correction, which matters among many small classes. The second stands in for Student's t
// where a measure rests on few subjects: the positives, or the texts outside the largest class.
func (s Study) stretch() float64 {
	sizes := s.sizes()
	all, few := len(s.Labels), sizes[1]
	if s.Classify {
		few = all - slices.Max(sizes)
	}
	return math.Sqrt(float64(all) / float64(max(1, all-s.Classes)) * (1 + 3/float64(cmp.Or(few, all))))
}

// selectNth moves the k-th least value to index k, with none greater before it and none less after
// it. It is Hoare's selection; sorting would take a third of a large board's bootstrap.
func selectNth(values []float64, k int) {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[k], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
}
