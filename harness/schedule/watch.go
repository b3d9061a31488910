package schedule

import "earlymark/harness/trace"

// A Watch applies a schedule to a trace that is still growing, at the cost of the new rounds alone.
// A whole trace is decided the same way, so alerts made live cannot differ from those made after.
type Watch struct {
	schedule   Schedule
	trace      *trace.Trace
	extend     extender
	signal     [][]float64
	thresholds []float64
	rounds     int // decided so far
	alerts     []int
}

// Watch starts to follow a trace, which must have no gaps up to its horizon.
func (s Schedule) Watch(t *trace.Trace) *Watch {
	n := len(t.Subjects)
	return &Watch{schedule: s, trace: t, extend: s.extender(), signal: make([][]float64, n), alerts: make([]int, n)}
}

// Alerts gives the round of each subject's alert so far, or 0. The next call updates the same slice.
func (w *Watch) Alerts() []int {
	head := w.trace.Head()
	if len(w.thresholds) < head.Rounds {
		w.thresholds = make([]float64, max(head.Rounds, 2*len(w.thresholds)))
		w.schedule.Thresholds(w.thresholds)
	}
	w.extend(head, w.signal)
	first, thresholds := max(w.schedule.Wait(), w.rounds), w.thresholds
	for subject, signal := range w.signal {
		if w.alerts[subject] > 0 {
			continue
		}
		for i := first; i < len(signal); i++ {
			if signal[i] >= thresholds[i] {
				w.alerts[subject] = i + 1
				break
			}
		}
	}
	w.rounds = head.Rounds
	return w.alerts
}
