package stats

import (
	"cmp"
	"slices"

	"earlymark/harness/metrics"
)

// alerts are a run's decisions, arranged so that any selection of subjects gives its delays in order.
type alerts struct {
	hits        []hit // by delay
	falseAlarms group
	positives   int
	drawn       metrics.Outcomes
}

type hit struct{ subject, delay int }

func (s Study) newAlerts(run Run) *alerts {
	a := &alerts{}
	var falseAlarms []int
	for subject, round := range run.Answers {
		a.positives += s.Labels[subject]
		if round > 0 && s.Labels[subject] == 1 {
			a.hits = append(a.hits, hit{subject, round})
		} else if round > 0 {
			falseAlarms = append(falseAlarms, subject)
		}
	}
	slices.SortFunc(a.hits, func(x, y hit) int { return cmp.Compare(x.delay, y.delay) })
	a.falseAlarms = newGroup(falseAlarms, len(s.Labels))
	a.drawn = metrics.Outcomes{Subjects: len(s.Labels), NegativeWeight: s.NegativeWeight, Delays: make([]int, a.positives+copies)}
	return a
}

// copies of each delay are written however few are needed, which spares a branch that the
// processor could not predict.
const copies = 4

func (a *alerts) load(s *sample) {
	delays, n := a.drawn.Delays[:cap(a.drawn.Delays)], 0
	for _, h := range a.hits {
		times := int(s.times[h.subject])
		*(*[copies]int)(delays[n:]) = [copies]int{h.delay, h.delay, h.delay, h.delay}
		for i := copies; i < times; i++ {
			delays[n+i] = h.delay
		}
		n += times
	}
	a.drawn.Delays, a.drawn.Misses, a.drawn.FalseAlarms = delays[:n], a.positives-n, a.falseAlarms.drawn(s)
}

// An alertHalf is a run's outcomes on some of the subjects.
type alertHalf struct {
	delays      []int
	falseAlarms int
}

// cutAlerts are a run's alerts under one swap.
type cutAlerts struct {
	*alerts
	// gone[i] is how many of the first i hits are given away.
	gone []int32
	// goneHits and goneAlarms count all that is given away.
	goneHits, goneAlarms int
	// parts are only filled in when they are needed.
	parts  [2]alertHalf
	filled bool
	// lead is, for a mean, the measure of the kept half alone less that of the given half alone.
	lead float64
}

func (c *cutAlerts) halves() *[2]alertHalf {
	if !c.filled {
		keep, give := c.parts[kept].delays[:len(c.hits)], c.parts[given].delays[:len(c.hits)]
		for i, h := range c.hits { // a delay written to the wrong half is overwritten or cut off
			keep[i-int(c.gone[i])], give[c.gone[i]] = h.delay, h.delay
		}
		c.parts[kept] = alertHalf{keep[:len(c.hits)-c.goneHits], len(c.falseAlarms.members) - c.goneAlarms}
		c.parts[given] = alertHalf{give[:c.goneHits], c.goneAlarms}
		c.filled = true
	}
	return &c.parts
}

type alertSwapper struct {
	metrics.Measure
	runs      []cutAlerts
	positives int
	joined    metrics.Outcomes
}

func (s Study) newAlertSwapper(runs []Run, m metrics.Measure) *alertSwapper {
	sw := &alertSwapper{Measure: m}
	for _, run := range runs {
		a := s.newAlerts(run)
		sw.positives, sw.joined = a.positives, a.drawn
		sw.runs = append(sw.runs, cutAlerts{
			alerts: a, gone: make([]int32, len(a.hits)+1),
			parts: [2]alertHalf{{delays: make([]int, len(a.hits))}, {delays: make([]int, len(a.hits))}},
		})
	}
	return sw
}

func (sw *alertSwapper) cut(run int, swapped mask) {
	c, n := &sw.runs[run], 0
	gone := c.gone[1:][:len(c.hits)]
	for i, h := range c.hits {
		n += swapped.bit(h.subject)
		gone[i] = int32(n)
	}
	c.goneHits, c.goneAlarms, c.filled = n, c.falseAlarms.within(swapped), false
	if sw.Shape == metrics.MeanCost {
		c.lead = sw.join(&c.halves()[kept], &alertHalf{}) - sw.join(&c.halves()[given], &alertHalf{})
	}
}

func (sw *alertSwapper) difference(a, b int) float64 {
	if sw.Shape == metrics.MeanCost {
		return sw.runs[a].lead - sw.runs[b].lead
	}
	x, y := sw.runs[a].halves(), sw.runs[b].halves()
	return sw.join(&x[kept], &y[given]) - sw.join(&y[kept], &x[given])
}

// join measures two halves together. It puts in place only the delays that the measure reads.
func (sw *alertSwapper) join(x, y *alertHalf) float64 {
	out, hits := &sw.joined, len(x.delays)+len(y.delays)
	out.Delays, out.Misses, out.FalseAlarms = out.Delays[:hits], sw.positives-hits, x.falseAlarms+y.falseAlarms
	switch {
	case sw.Shape == metrics.OfCounts || hits == 0:
	case sw.Shape == metrics.OfMedian:
		out.Delays[(hits-1)>>1], out.Delays[hits>>1] = middle(x.delays, y.delays)
	default:
		copy(out.Delays[copy(out.Delays, x.delays):], y.delays)
		if len(y.delays) > 0 {
			slices.Sort(out.Delays)
		}
	}
	return sw.Decision(*out)
}

// middle gives the middle two values of two sorted lists together, which are not both empty.
func middle(x, y []int) (low, high int) {
	// Find i such that x[:i] and y[:k-i] are the k least. The search steps by arithmetic, since a
	// branch would go either way at random.
	total := len(x) + len(y)
	k := total >> 1
	i := max(0, k-len(y))
	for choices := min(k, len(x)) - i + 1; choices > 1; {
		step := choices >> 1
		i += step & ((x[i+step-1] - y[k-i-step]) >> 63)
		choices -= step
	}
	high = min(at(x, i), at(y, k-i))
	if total&1 == 1 {
		return high, high
	}
	return max(at(x, i-1), at(y, k-i-1)), high
}

// at reads a list of delays as if it went on downwards and upwards.
func at(delays []int, i int) int {
	switch {
	case uint(i) < uint(len(delays)):
		return delays[i]
	case i < 0:
		return 0
	}
	return 1 << 62
}
