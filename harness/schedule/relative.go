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
	signal: func(t *trace.Trace, _ Values) [][]float64 {
		signal := make([][]float64, len(t.Subjects))
		for _, step := range t.Steps() {
			work := slices.Clone(step.Scores)
			centre := median(work)
			for i, score := range work {
				work[i] = math.Abs(score - centre)
			}
			mad := median(work)
			for i, subject := range step.Subjects {
				distance := (step.Scores[i] - centre) / mad
				if math.IsNaN(distance) { // at the median with no spread: above it for no gamma
					distance = math.Inf(-1)
				}
				signal[subject] = append(signal[subject], distance)
			}
		}
		return signal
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
