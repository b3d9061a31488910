package schedule

import (
	"math"

	"earlymark/harness/trace"
)

// average is the rule of Martínez-Castaño et al. (2020), whose window for decisions is from wait
// to until.
var average = Kind{
	Name: "average",
	Definition: "Alert when the mean of the last n scores (0: of all so far) reaches threshold, " +
		"no later than post until (0: at any time).",
	params: []Param{
		{Name: "threshold"},
		{Name: "n", Scale: Count, Shapes: true, Optional: true, Usual: []float64{0, 2, 3, 5, 10, 20}},
		{Name: "until", Scale: Count, Optional: true, Usual: []float64{0, 5, 10, 20, 50, 100}},
	},
	signal: bySubject(func(v Values) rule {
		n, total := int(v["n"]), 0.0
		return func(h trace.History, signal []float64, from int) {
			for i := from; i < len(signal); i++ {
				if n == 0 || i < n {
					total += h.Scores[i]
					signal[i] = total / float64(i+1)
					continue
				}
				// Summed anew, since subtracting the oldest score would leave its rounding error behind.
				sum := 0.0
				for _, recent := range h.Scores[i+1-n : i+1] {
					sum += recent
				}
				signal[i] = sum / float64(n)
			}
		}
	}),
	threshold: func(v Values, thresholds []float64) {
		fill(thresholds, v["threshold"])
		if until := int(v["until"]); until > 0 && until < len(thresholds) {
			fill(thresholds[until:], math.Inf(1))
		}
	},
}
