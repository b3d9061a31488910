package tune

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// ParseValues reads a list such as "1:10,15,20", where an item is a number or a range
// FROM:TO[:STEP] that includes both ends.
func ParseValues(text string) ([]float64, error) {
	var values []float64
	for item := range strings.SplitSeq(text, ",") {
		var numbers []float64
		for word := range strings.SplitSeq(item, ":") {
			number, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
			if err != nil || math.IsNaN(number) || math.IsInf(number, 0) || len(numbers) == 3 {
				return nil, fmt.Errorf("%q is neither a number nor a range such as 0.2:1:0.05", item)
			}
			numbers = append(numbers, number)
		}
		if len(numbers) == 1 {
			values = append(values, numbers[0])
			continue
		}
		from, to, step := numbers[0], numbers[1], append(numbers, 1)[2]
		steps := math.Floor((to-from)/step + 1e-9)
		if !(steps >= 0) || step == 0 {
			return nil, fmt.Errorf("the range %q never reaches its end", item)
		}
		if float64(len(values))+steps >= MaxSchedules {
			return nil, fmt.Errorf("the range %q is over the limit of %d schedules", item, MaxSchedules)
		}
		// Rounding makes the third step of 0.1 the 0.3 that the user means.
		scale := math.Pow10(9 - int(math.Floor(math.Log10(math.Abs(step)))))
		for i := range int(steps) + 1 {
			values = append(values, math.Round((from+float64(i)*step)*scale)/scale+0)
		}
	}
	return values, nil
}
