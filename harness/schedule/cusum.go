package schedule

import "earlymark/harness/trace"

// cusum is Page's cumulative sum: weak evidence adds up, and calm posts wear it down.
var cusum = Kind{
	Name:       "cusum",
	Definition: "Add each score less drift to a sum that never falls below 0, and alert when it reaches limit.",
	params:     []Param{{Name: "drift", Scale: Score, Shapes: true}, {Name: "limit"}},
	signal: bySubject(func(v Values) rule {
		drift, sum := v["drift"], 0.0
		return func(h trace.History, signal []float64, from int) {
			for i := from; i < len(signal); i++ {
				if sum = sum + h.Scores[i] - drift; sum < 0 {
					sum = 0
				}
				signal[i] = sum
			}
		}
	}),
	threshold: level("limit"),
}
