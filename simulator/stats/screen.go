package stats

import (
	"math"
	"slices"
	"sort"

	"earlymark/harness/metrics"
)

// A screen tells from a few counts that a swap cannot be extreme, so that it need not be measured.
// It changes no result. On a large board most pairs are far apart, and it rules out most of their swaps.
//
// While both sides' median delays stay within a window, a side's measure is at best that of the
// window's first delay and at worst that of its last. What is left open is its numbers of hits and
// of false alarms, and the fewer false alarms, the further it leads.
type screen struct {
	sw   *alertSwapper
	a, b *cutAlerts
	// hits and alarms are those of both runs together.
	hits, alarms int
	// window is the first and the last delay; before and through count each run's hits that are
	// earlier than the first, and no later than the last.
	window          [2]int
	before, through [2]int
	// limit is the lead that a side must stay below.
	limit float64
	// enough[h] is the least number of false alarms that keeps a side with h hits below the limit,
	// or -1 until that is asked.
	enough []int32
}

// newScreens is nil for a measure that cannot be screened.
func newScreens(of swapper, tests []*test) []screen {
	sw, isAlerts := of.(*alertSwapper)
	if !isAlerts || sw.Shape != metrics.OfCounts && sw.Shape != metrics.OfMedian {
		return nil
	}
	screens := make([]screen, len(tests))
	for i, t := range tests {
		a, b := &sw.runs[t.a], &sw.runs[t.b]
		s := screen{sw: sw, a: a, b: b, limit: t.observed - 2*rounding}
		s.hits, s.alarms = len(a.hits)+len(b.hits), len(a.falseAlarms.members)+len(b.falseAlarms.members)
		s.enough = slices.Repeat([]int32{-1}, s.hits+1)
		s.openWindow()
		screens[i] = s
	}
	return screens
}

// openWindow leaves the medians two to three standard deviations on each side of the pooled one.
func (s *screen) openWindow() {
	if s.hits == 0 {
		return
	}
	pooled := make([]int, 0, s.hits)
	for _, h := range slices.Concat(s.a.hits, s.b.hits) {
		pooled = append(pooled, h.delay)
	}
	slices.Sort(pooled)
	margin := s.hits
	if s.sw.Shape == metrics.OfMedian {
		margin = int(1.5 * math.Sqrt(float64(s.hits)))
	}
	s.window = [2]int{pooled[max(0, s.hits/2-margin)], pooled[min(s.hits-1, s.hits/2+margin)]}
	for i, hits := range [][]hit{s.a.hits, s.b.hits} {
		s.before[i] = sort.Search(len(hits), func(k int) bool { return hits[k].delay >= s.window[0] })
		s.through[i] = sort.Search(len(hits), func(k int) bool { return hits[k].delay > s.window[1] })
	}
}

// rulesOut is true only if the runs, as last cut, differ by less than they were observed to.
func (s *screen) rulesOut() bool {
	a, b := s.a, s.b
	// These count the side made of what a keeps and b gives; the other side has the rest.
	hits := len(a.hits) - a.goneHits + b.goneHits
	alarms := len(a.falseAlarms.members) - a.goneAlarms + b.goneAlarms
	before := s.before[0] + int(b.gone[s.before[1]]-a.gone[s.before[0]])
	through := s.through[0] + int(b.gone[s.through[1]]-a.gone[s.through[0]])
	otherHits := s.hits - hits
	return 2*before < hits && hits < 2*through &&
		2*(s.before[0]+s.before[1]-before) < otherHits && otherHits < 2*(s.through[0]+s.through[1]-through) &&
		alarms >= s.enoughAlarms(hits) && s.alarms-alarms >= s.enoughAlarms(otherHits)
}

func (s *screen) enoughAlarms(hits int) int {
	if s.enough[hits] < 0 {
		s.findEnough(hits)
	}
	return int(s.enough[hits])
}

func (s *screen) findEnough(hits int) {
	measure := func(hits, alarms, delay int) float64 {
		out := s.sw.joined
		out.Delays, out.Misses, out.FalseAlarms = out.Delays[:hits], s.sw.positives-hits, alarms
		out.Delays[(hits-1)/2], out.Delays[hits/2] = delay, delay
		return s.sw.Decision(out)
	}
	s.enough[hits] = int32(sort.Search(s.alarms+1, func(alarms int) bool {
		lead := measure(hits, alarms, s.window[0]) - measure(s.hits-hits, s.alarms-alarms, s.window[1])
		if s.sw.LowerIsBetter {
			lead = -lead
		}
		return lead < s.limit
	}))
}
