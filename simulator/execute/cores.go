package execute

import (
	"context"
	"runtime"
	"sync"

	"earlymark/simulator/plan"
)

// cores shares the machine among steps: a slot for each at work, and threads for the heavy ones.
type cores struct {
	slots          chan struct{}
	lanes, pending sync.Map
}

func newCores(jobs int) *cores { return &cores{slots: make(chan struct{}, jobs)} }

// take waits for a step's lane and a slot.
func (c *cores) take(ctx context.Context, step *plan.Step) (release func(), err error) {
	lane := new(sync.Mutex)
	if step.Lane != "" {
		shared, _ := c.lanes.LoadOrStore(step.Lane, lane)
		lane = shared.(*sync.Mutex)
	}
	if step.Name == "" { // its output is given
		return func() {}, nil
	}
	lane.Lock()
	select {
	case c.slots <- struct{}{}:
		return func() { <-c.slots; lane.Unlock() }, nil
	case <-ctx.Done():
		lane.Unlock()
		return nil, context.Cause(ctx)
	}
}

func (c *cores) expect(step *plan.Step) { c.pending.Store(step, true) }
func (c *cores) forget(step *plan.Step) { c.pending.Delete(step) }

// threads is a step's share of the cores. Lighter steps do not count, since they are soon done and
// a transformer keeps its share for hours; nor do those that wait for a model.
func (c *cores) threads(step *plan.Step) int {
	lanes := map[string]bool{step.Lane: true}
	for key := range c.pending.Range {
		other := key.(*plan.Step)
		if _, waits := c.pending.Load(other.Model); other.Weight >= step.Weight && !waits {
			lanes[other.Lane] = true
		}
	}
	return c.share(len(lanes))
}

func (c *cores) share(among int) int { return max(1, runtime.GOMAXPROCS(0)/min(among, cap(c.slots))) }
