package sandbox

import (
	"sync/atomic"
	"time"
)

// A meter remembers the worst of its samples. Sampling needs no cgroup and so no set-up, and unlike
// a limit on address space it does not break runtimes that reserve far more than they use.
type meter struct {
	peak atomic.Int64
	over atomic.Bool
}

func (b *Box) watchMemory() {
	ticker := time.NewTicker(50 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-b.done:
			return
		case <-ticker.C:
			if b.measure() {
				b.meter.over.Store(true)
				b.kill()
			}
		}
	}
}

// PeakMemory is the most that the command has had resident so far, in bytes.
func (b *Box) PeakMemory() int64 { return b.meter.peak.Load() }

// measure takes a sample, and reports whether it is over the limit.
func (b *Box) measure() (over bool) {
	resident, held := b.memory()
	for peak := b.meter.peak.Load(); resident > peak && !b.meter.peak.CompareAndSwap(peak, resident); {
		peak = b.meter.peak.Load()
	}
	return held > b.MemoryLimit
}
