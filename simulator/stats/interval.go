package stats

import (
	"math"
	"slices"
)

// An Interval is a low and a high bound.
type Interval [2]float64

// Percentile is the interval that holds the middle 95% of the draws in which a measure is defined,
// interpolated as NumPy and SciPy do. It is NaN if there are none.
func Percentile(draws []float64) Interval {
	defined := slices.DeleteFunc(slices.Clone(draws), math.IsNaN)
	if len(defined) == 0 {
		return Interval{math.NaN(), math.NaN()}
	}
	return Interval{quantile(defined, Alpha/2), quantile(defined, 1-Alpha/2)}
}

func quantile(values []float64, q float64) float64 {
	whole, fraction := math.Modf(q * float64(len(values)-1))
	k := int(whole)
	selectNth(values, k)
	if fraction == 0 {
		return values[k]
	}
	return values[k] + fraction*(slices.Min(values[k+1:])-values[k])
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
