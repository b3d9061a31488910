package schedule

import (
	"errors"
	"math"
	"slices"

	"earlymark/harness/trace"
)

// historic is team UNSL's historic stop. m of n scores reach a threshold just when the m-th
// highest of them does, so that is the signal.
var historic = Kind{
	Name:       "historic",
	Definition: "Alert when m of the last n scores reach threshold.",
	params: []Param{
		{Name: "threshold"},
		{Name: "m", Scale: Count, Shapes: true, Usual: []float64{1, 2, 3, 5, 10}},
		{Name: "n", Scale: Count, Shapes: true, Usual: []float64{3, 5, 10, 20}},
	},
	check: func(v Values) error {
		if v["m"] > v["n"] {
			return errors.New("the historic schedule's m cannot exceed its n")
		}
		return nil
	},
	signal: bySubject(func(v Values) rule {
		m, n := int(v["m"]), int(v["n"])
		var window []float64 // the last n scores, sorted
		return func(h trace.History, signal []float64, from int) {
			for i := from; i < len(signal); i++ {
				if i >= n {
					oldest, _ := slices.BinarySearch(window, h.Scores[i-n])
					window = slices.Delete(window, oldest, oldest+1)
				}
				place, _ := slices.BinarySearch(window, h.Scores[i])
				window = slices.Insert(window, place, h.Scores[i])
				signal[i] = math.Inf(-1)
				if len(window) >= m {
					signal[i] = window[len(window)-m]
				}
			}
		}
	}),
	threshold: level("threshold"),
}
