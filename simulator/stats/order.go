package stats

import "earlymark/harness/metrics"

// An order is a run's subjects by falling score.
type order struct {
	ties  []tie
	depth int
	drawn metrics.Ranking
}

// A tie is the subjects that share a score.
type tie struct {
	// place is twice their mean rank. It stands in for the score when runs are mixed, since two
	// runs' scores need not have the same scale.
	place          int
	all, positives group
}

func (s Study) newOrder(run Run, depth int) *order {
	o, above := &order{depth: depth}, 0
	for tied := range metrics.Ties(run.Scores) {
		var positives []int
		for _, subject := range tied {
			if s.Labels[subject] == 1 {
				positives = append(positives, subject)
			}
		}
		o.ties = append(o.ties, tie{2*above + len(tied) + 1, newGroup(tied, len(s.Labels)), newGroup(positives, len(s.Labels))})
		above += len(tied)
		o.drawn.Positives += len(positives)
	}
	return o
}

func (o *order) load(s *sample) {
	o.drawn.Gains = o.drawn.Gains[:0]
	for i := 0; i < len(o.ties) && len(o.drawn.Gains) < o.depth; i++ {
		o.drawn.Add(o.ties[i].all.drawn(s), o.ties[i].positives.drawn(s), o.depth)
	}
}

// A step is what one half of a run has of a tie.
type step struct{ place, tied, positives int }

type orderSwapper struct {
	metrics.Measure
	runs   []*order
	halves [][2][]step
	joined metrics.Ranking
}

func (s Study) newOrderSwapper(runs []Run, m metrics.Measure) *orderSwapper {
	sw := &orderSwapper{Measure: m, halves: make([][2][]step, len(runs))}
	for _, run := range runs {
		o := s.newOrder(run, m.Depth)
		sw.runs, sw.joined.Positives = append(sw.runs, o), o.drawn.Positives
	}
	return sw
}

// cut goes on until each half could fill the measure's depth alone.
func (sw *orderSwapper) cut(run int, swapped mask) {
	ties, half := sw.runs[run].ties, &sw.halves[run]
	half[kept], half[given] = half[kept][:0], half[given][:0]
	var size [2]int
	for i := 0; i < len(ties) && min(size[kept], size[given]) < sw.Depth; i++ {
		t := &ties[i]
		gone := step{t.place, t.all.within(swapped), t.positives.within(swapped)}
		left := step{t.place, len(t.all.members) - gone.tied, len(t.positives.members) - gone.positives}
		for side, part := range [...]step{kept: left, given: gone} {
			if part.tied > 0 {
				half[side], size[side] = append(half[side], part), size[side]+part.tied
			}
		}
	}
}

func (sw *orderSwapper) difference(a, b int) float64 {
	x, y := &sw.halves[a], &sw.halves[b]
	return sw.join(x[kept], y[given]) - sw.join(y[kept], x[given])
}

func (sw *orderSwapper) join(x, y []step) float64 {
	sw.joined.Gains = sw.joined.Gains[:0]
	for len(x)+len(y) > 0 && len(sw.joined.Gains) < sw.Depth {
		var next step
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].place < y[0].place:
			next, x = x[0], x[1:]
		case len(x) == 0 || y[0].place < x[0].place:
			next, y = y[0], y[1:]
		default:
			next, x, y = step{tied: x[0].tied + y[0].tied, positives: x[0].positives + y[0].positives}, x[1:], y[1:]
		}
		sw.joined.Add(next.tied, next.positives, sw.Depth)
	}
	return sw.Ranking(sw.joined)
}
