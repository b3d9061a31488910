package tune

import (
	"math"
	"slices"
)

// An index finds first crossings without looking at most rounds. Rounds are cut into blocks, and a
// block whose highest signal is below its lowest threshold is passed over. That assumes nothing of
// the threshold's shape, so it is exact for falling ones too.
type index struct {
	// starts holds each block's first round, from 0, and then the number of rounds. Early blocks are
	// short, since thresholds move most there.
	starts []int
	signal [][]float64
	peaks  [][]bound // by subject and block
}

// A bound is the extreme of one block, and of that block and all after it.
type bound struct{ block, onward float64 }

func newIndex(signal [][]float64, rounds int) *index {
	x := &index{signal: signal, peaks: make([][]bound, len(signal))}
	for start := 0; start < rounds; start += max(1, min(start/2, 2*int(math.Sqrt(float64(start))))) {
		x.starts = append(x.starts, start)
	}
	x.starts = append(x.starts, rounds)
	for i, s := range signal {
		x.peaks[i] = x.bounds(nil, s, slices.Max)
	}
	return x
}

func (x *index) bounds(list []bound, values []float64, extreme func([]float64) float64) []bound {
	list = list[:0]
	for b := 0; x.starts[b] < len(values); b++ {
		value := extreme(values[x.starts[b]:min(x.starts[b+1], len(values))])
		list = append(list, bound{value, value})
	}
	pair := make([]float64, 2)
	for b := len(list) - 2; b >= 0; b-- {
		pair[0], pair[1] = list[b].block, list[b+1].onward
		list[b].onward = extreme(pair)
	}
	return list
}

// alerts fills in what Schedule.Alerts would give. lows are the bounds of the thresholds.
func (x *index) alerts(alerts []int, thresholds []float64, lows []bound, wait int) {
	first, _ := slices.BinarySearch(x.starts, wait+1)
	for subject, peaks := range x.peaks {
		alerts[subject] = 0
	blocks:
		for b := first - 1; b < len(peaks) && peaks[b].onward >= lows[b].onward; b++ {
			if peaks[b].block < lows[b].block {
				continue
			}
			signal := x.signal[subject]
			for i, end := max(wait, x.starts[b]), min(x.starts[b+1], len(signal)); i < end; i++ {
				if signal[i] >= thresholds[i] {
					alerts[subject] = i + 1
					break blocks
				}
			}
		}
	}
}
