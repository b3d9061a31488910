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

// A Difference is one entrant's measure minus another's. Its p-value and its interval count the same
// draws, so p is at most [Alpha] exactly when the interval leaves out 0.
type Difference struct {
	study    Study
	observed float64
	// x and y are the entrants' values on the same samples.
	x, y []float64
}

// Subtract compares two entrants by their observed difference, which must be defined, and their
// values from [Study.Bootstrap].
func (s Study) Subtract(observed float64, x, y []float64) Difference {
	return Difference{s, settle(observed), x, y}
}

// settle makes a tie of a difference that is undefined or a mere rounding error.
func settle(difference float64) float64 {
	if math.Abs(difference) > 1e-13 {
		return difference
	}
	return 0
}

// Interval is the 95% interval.
func (d Difference) Interval() Interval {
	draws := make([]float64, len(d.x))
	for i := range draws {
		draws[i] = settle(d.x[i] - d.y[i])
	}
	return d.study.Interval(d.observed, draws)
}

// leastP is as far as the normal curve is followed. It passes Holm's correction over 50,000 pairs.
const leastP = 1e-6

// P is the two-sided p-value: twice the share of draws in which the lead is lost or tied.
//
// Holm's correction asks for smaller values than the draws can count, and a bootstrap's far tail is
// too thin where runs differ on few subjects. So p must also hold under a normal curve.
func (d Difference) P() float64 {
	if d.observed == 0 {
		return 1
	}
	against, strayed, n := 0, 0.0, float64(len(d.x))
	for i, x := range d.x {
		draw := settle(x - d.y[i])
		if draw*d.observed <= 0 {
			against++
		}
		strayed += math.Abs(draw - d.observed)
	}
	stretch := d.study.stretch()
	counted := math.Erfc(math.Erfcinv(min(1, 2*float64(against)/n)) / stretch)
	// The curve has the draws' mean deviation. Their variance would be swamped by the rare one whose
	// median is a phantom's.
	normal := math.Erfc(math.Abs(d.observed) / (stretch * strayed / n * math.SqrtPi))
	// This is close to normal where that is small, and always below Alpha, where counting decides.
	tail := normal * Alpha / (normal + Alpha)
	return max(counted, tail, leastP)
}
