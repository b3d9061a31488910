package runner

import (
	"context"
	"runtime"
	"sync"
)

// cores shares the machine among plugins: a slot for each at work, and threads for the heavy ones.
type cores struct {
	slots chan struct{}

	mu      sync.Mutex
	pending map[*Run]bool
}

func newCores(jobs int) *cores {
	return &cores{slots: make(chan struct{}, jobs), pending: map[*Run]bool{}}
}

func (c *cores) take(ctx context.Context) (release func(), err error) {
	select {
	case c.slots <- struct{}{}:
		return func() { <-c.slots }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (c *cores) expect(run *Run) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending[run] = true
}

func (c *cores) forget(run *Run) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.pending, run)
}

// threads is a run's share of the cores. Lighter systems do not count, since they are soon done
// and a transformer keeps its share for hours.
func (c *cores) threads(run *Run) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	rivals := map[string]bool{run.system: true}
	for other := range c.pending {
		if other.weight() >= run.weight() {
			rivals[other.system] = true
		}
	}
	return max(1, runtime.GOMAXPROCS(0)/min(len(rivals), cap(c.slots)))
}

func (run *Run) weight() int {
	switch {
	case run.Description.Prepares:
		return 2
	case run.Description.Trains:
		return 1
	}
	return 0
}
