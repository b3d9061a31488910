package tune

import (
	"math"
	"slices"

	"earlymark/harness/schedule"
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

// A trial is one schedule being applied: its thresholds, their bounds, and the alerts found.
type trial struct {
	thresholds []float64
	lows       []bound
	// wait is the first round with a chance of an alert, from 0, and firstBlock the block that holds it.
	wait, firstBlock int
	alerts           []int
}

func (x *index) newTrial() trial {
	return trial{thresholds: make([]float64, x.starts[len(x.starts)-1]), alerts: make([]int, len(x.signal))}
}

func (x *index) prepare(t *trial, s schedule.Schedule) {
	s.Thresholds(t.thresholds)
	t.lows, t.wait = x.bounds(t.lows, t.thresholds, slices.Min), s.Wait()
	after, _ := slices.BinarySearch(x.starts, t.wait+1)
	t.firstBlock = after - 1
}

// apply fills in the alerts that Schedule.Alerts would give. Each subject meets all the trials while
// it is in the processor's cache.
func (x *index) apply(trials []trial) {
	for subject, peaks := range x.peaks {
		for i := range trials {
			trials[i].alerts[subject] = x.firstCrossing(&trials[i], x.signal[subject], peaks)
		}
	}
}

func (x *index) firstCrossing(t *trial, signal []float64, peaks []bound) int {
	lows := t.lows[:len(peaks)]
	for b := t.firstBlock; b < len(peaks) && peaks[b].onward >= lows[b].onward; b++ {
		if peaks[b].block < lows[b].block {
			continue
		}
		for i, end := max(t.wait, x.starts[b]), min(x.starts[b+1], len(signal)); i < end; i++ {
			if signal[i] >= t.thresholds[i] {
				return i + 1
			}
		}
	}
	return 0
}
