package stats

import (
	"slices"

	"earlymark/harness/metrics"
)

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

// An orderHalf is a run's ranking of some of the subjects, down to where they fill the depth alone.
type orderHalf struct {
	// above[p] counts the subjects at the places before the p-th.
	above []int32
	finds []find
}

// A find is a number of positives at the p-th place.
type find struct {
	p         int
	positives float64
}

type orderSwapper struct {
	// runs have their places numbered from 0, over all of them.
	runs   []*order
	places int
	halves [][2]orderHalf
	// worth[k] is the measure of a ranking with positives in the first k ranks and nowhere else. The
	// measure is a weighted sum of gains, so each positive's share of it is a difference of these.
	worth []float64
}

func (s Study) newOrderSwapper(runs []Run, m metrics.Measure) *orderSwapper {
	sw := &orderSwapper{halves: make([][2]orderHalf, len(runs)), worth: []float64{0}}
	var places []int
	for _, run := range runs {
		o := s.newOrder(run, m.Depth)
		sw.runs = append(sw.runs, o)
		for _, t := range o.ties {
			places = append(places, t.place)
		}
	}
	slices.Sort(places)
	places = slices.Compact(places)
	sw.places = len(places)
	for _, o := range sw.runs {
		for i := range o.ties {
			o.ties[i].place, _ = slices.BinarySearch(places, o.ties[i].place)
		}
	}
	top := metrics.Ranking{Gains: make([]float64, min(m.Depth, len(s.Labels))), Positives: sw.runs[0].drawn.Positives}
	for rank := range top.Gains {
		top.Gains[rank] = 1
		sw.worth = append(sw.worth, m.Ranking(top))
	}
	return sw
}

func (sw *orderSwapper) cut(run int, swapped mask) {
	ties, half := sw.runs[run].ties, &sw.halves[run]
	for side := range half {
		half[side] = orderHalf{append(half[side].above[:0], 0), half[side].finds[:0]}
	}
	var size [2]int
	for p := 0; p < sw.places && min(size[kept], size[given]) < len(sw.worth)-1; p++ {
		if len(ties) > 0 && ties[0].place == p {
			t := &ties[0]
			gone, positives := t.all.within(swapped), t.positives.within(swapped)
			size[kept], size[given], ties = size[kept]+len(t.all.members)-gone, size[given]+gone, ties[1:]
			for side, n := range [...]int{kept: len(t.positives.members) - positives, given: positives} {
				if n > 0 {
					half[side].finds = append(half[side].finds, find{p, float64(n)})
				}
			}
		}
		half[kept].above, half[given].above = append(half[kept].above, int32(size[kept])), append(half[given].above, int32(size[given]))
	}
}

func (sw *orderSwapper) difference(a, b int) float64 {
	x, y := &sw.halves[a], &sw.halves[b]
	return sw.earned(&x[kept], &y[given]) + sw.earned(&y[given], &x[kept]) -
		sw.earned(&y[kept], &x[given]) - sw.earned(&x[given], &y[kept])
}

// earned is what the positives of x add to the measure when x and y are ranked together.
func (sw *orderSwapper) earned(x, y *orderHalf) float64 {
	sum, depth := 0.0, len(sw.worth)-1
	for _, f := range x.finds {
		if f.p+1 >= len(y.above) {
			break
		}
		first, end := int(x.above[f.p]+y.above[f.p]), int(x.above[f.p+1]+y.above[f.p+1])
		if first >= depth {
			break
		}
		sum += f.positives / float64(end-first) * (sw.worth[min(end, depth)] - sw.worth[first])
	}
	return sum
}
