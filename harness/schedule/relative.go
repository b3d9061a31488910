package schedule

import (
	"math"
	"slices"

	"earlymark/harness/trace"
)

// relative is the rule that team UNSL uses with SS3. Its signal is the number of MADs by which a
// score lies above the median.
var relative = Kind{
	Name: "relative",
	Definition: "Alert when the score is above median + gamma × MAD, both of the scores of the subjects " +
		"who posted in that round.",
	params: []Param{{Name: "gamma"}},
	signal: func(Values) extender {
		done := 0 // rounds
		var scores []float64
		return func(t *trace.Trace, signal [][]float64) {
			for ; done < t.Rounds; done++ {
				scores = scores[:0]
				for _, h := range t.Subjects {
					if done < len(h.Scores) {
						scores = append(scores, h.Scores[done])
					}
				}
				centre := median(scores)
				for i, score := range scores {
					scores[i] = math.Abs(score - centre)
				}
				mad := median(scores)
				for subject, h := range t.Subjects {
					if done >= len(h.Scores) {
						continue
					}
					distance := (h.Scores[done] - centre) / mad
					if math.IsNaN(distance) { // at the median with no spread: above it for no gamma
						distance = math.Inf(-1)
					}
					signal[subject] = append(signal[subject], distance)
				}
			}
		}
	},
	// To be above gamma is to reach the next number.
	threshold: func(v Values, thresholds []float64) { fill(thresholds, math.Nextafter(v["gamma"], math.Inf(1))) },
}

// median sorts its argument.
func median(list []float64) float64 {
	if len(list) == 0 {
		return math.NaN()
	}
	slices.Sort(list)
	return (list[(len(list)-1)/2] + list[len(list)/2]) / 2
}
