package tune

import (
	"math"
	"slices"
	"strconv"

	"earlymark/harness/trace"
)

// typicalScores is how many values a parameter in the units of the scores gets.
const typicalScores = 12

// levels proposes up to n thresholds for a signal. A threshold decides by where it falls among
// the subjects' peaks, at the start and overall, and it matters most among the positives', so
// the proposals are quantiles of those.
func levels(signal [][]float64, labels []int, n int) []float64 {
	var first, peaks, positive []float64
	for i, s := range signal {
		if len(s) == 0 {
			continue
		}
		first, peaks = append(first, s[0]), append(peaks, slices.Max(s))
		if labels[i] == 1 {
			positive = append(positive, s[0], slices.Max(s))
		}
	}
	all := finite(slices.Concat(first, peaks))
	if len(all) == 0 {
		return []float64{0}
	}
	picked := slices.Concat(quantiles(finite(first), n/5), quantiles(finite(peaks), 2*n/5-1), quantiles(finite(positive), 2*n/5))
	top := all[len(all)-1]
	return append(readable(picked, all), shortest(top, top+max(1, math.Abs(top)))) // the last never alerts
}

// typical proposes values for a parameter that is compared with ordinary scores.
func typical(t *trace.Trace) []float64 {
	var scores []float64
	for _, h := range t.Subjects {
		const most = 50 // of a subject, so that long histories do not drown the others
		for i := 0; i < len(h.Scores); i += 1 + len(h.Scores)/most {
			scores = append(scores, h.Scores[i])
		}
	}
	if scores = finite(scores); len(scores) == 0 {
		return []float64{0}
	}
	return readable(quantiles(scores, typicalScores), scores)
}

// finite sorts a list and drops its infinities.
func finite(list []float64) []float64 {
	slices.Sort(list)
	return slices.DeleteFunc(list, func(x float64) bool { return math.IsInf(x, 0) })
}

func quantiles(sorted []float64, n int) []float64 {
	var picked []float64
	for i := 0; i < n && len(sorted) > 0; i++ {
		picked = append(picked, sorted[i*(len(sorted)-1)/(n-1)])
	}
	return picked
}

// readable replaces each picked value with the shortest number that splits the sorted values at
// the same place.
func readable(picked, sorted []float64) []float64 {
	for i, value := range picked {
		below := value - max(1, math.Abs(value))
		if at, _ := slices.BinarySearch(sorted, value); at > 0 {
			below = sorted[at-1]
		}
		picked[i] = shortest(below, value)
	}
	slices.Sort(picked)
	return slices.Compact(picked)
}

// shortest is a number above low and at most high, with few digits.
func shortest(low, high float64) float64 {
	for digits := 1; digits < 17; digits++ {
		for _, near := range []float64{high, low/2 + high/2} {
			x, _ := strconv.ParseFloat(strconv.FormatFloat(near, 'g', digits, 64), 64)
			if low < x && x <= high {
				return x
			}
		}
	}
	return high
}
