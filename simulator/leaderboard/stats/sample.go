package stats

import (
	"cmp"
	"math"
	"slices"

	"earlymark/harness/metrics"
)

// A sample is one draw from a pool, with room for what the measures read of one run on it.
type sample struct {
	// times says how often each member was drawn. A byte is enough: the chance of being drawn 256
	// times is below 1e-500.
	times     []uint8
	positives int
	outcomes  metrics.Outcomes
	ranking   metrics.Ranking
	totals    []metrics.ClassTotal
}

func (p *pool) newSample() *sample {
	positives := p.sizes[1]
	s := &sample{
		times:     make([]uint8, len(p.members)),
		positives: positives,
		outcomes:  metrics.Outcomes{Subjects: len(p.Labels), NegativeWeight: p.NegativeWeight, Delays: make([]int, positives+copies)},
		ranking:   metrics.Ranking{Positives: positives},
		totals:    make([]metrics.ClassTotal, len(p.sizes)),
	}
	for label, size := range p.sizes {
		s.totals[label].Support = size
	}
	return s
}

// count is how often some subjects were drawn.
func (s *sample) count(subjects []int) int {
	n := 0
	for _, subject := range subjects {
		n += int(s.times[subject])
	}
	return n
}

// value is a measure of the run last loaded.
func (s *sample) value(m *metrics.Measure) float64 {
	switch {
	case m.Decision != nil:
		return m.Decision(s.outcomes)
	case m.Class != nil:
		return m.Class(s.totals)
	case len(s.ranking.Gains) > 0:
		return m.Ranking(s.ranking)
	}
	return math.NaN()
}

// A summary is a run, arranged so that it can be loaded into any sample without sorting.
type summary interface{ load(*sample) }

func (p *pool) summarise(run Run, measures []metrics.Measure) summary {
	depth := 0
	for _, m := range measures {
		depth = max(depth, m.Depth)
	}
	labels, run := p.extend(run, depth)
	if p.Classify {
		return newMistakes(labels, run)
	}
	return newAlerts(labels, run, depth)
}

// alerts summarise a run of early detection.
type alerts struct {
	hits        []hit // by delay
	falseAlarms []int
	ties        []tie // by falling score
	depth       int
}

type hit struct{ subject, delay int }

// A tie is the subjects that share a score.
type tie struct{ all, positives []int }

func newAlerts(labels []int, run Run, depth int) *alerts {
	a := &alerts{depth: depth}
	for subject, round := range run.Answers {
		if round > 0 && labels[subject] == 1 {
			a.hits = append(a.hits, hit{subject, round})
		} else if round > 0 {
			a.falseAlarms = append(a.falseAlarms, subject)
		}
	}
	slices.SortFunc(a.hits, func(x, y hit) int { return cmp.Compare(x.delay, y.delay) })
	for tied := range metrics.Ties(run.Scores) {
		a.ties = append(a.ties, tie{tied, slices.DeleteFunc(slices.Clone(tied), func(subject int) bool { return labels[subject] != 1 })})
	}
	return a
}

// copies of each delay are written however few are needed, which spares a branch that the
// processor could not predict.
const copies = 4

func (a *alerts) load(s *sample) {
	out := &s.outcomes
	delays, n := out.Delays[:cap(out.Delays)], 0
	for _, h := range a.hits {
		times := int(s.times[h.subject])
		*(*[copies]int)(delays[n:]) = [copies]int{h.delay, h.delay, h.delay, h.delay}
		for i := copies; i < times; i++ {
			delays[n+i] = h.delay
		}
		n += times
	}
	out.Delays, out.Misses, out.FalseAlarms = delays[:n], s.positives-n, s.count(a.falseAlarms)

	s.ranking.Gains = s.ranking.Gains[:0]
	for i := 0; i < len(a.ties) && len(s.ranking.Gains) < a.depth; i++ {
		s.ranking.Add(s.count(a.ties[i].all), s.count(a.ties[i].positives), a.depth)
	}
}

// mistakes summarise a classifier by the cells of its confusion matrix that are off the diagonal and
// not empty, so there are no more of them than texts.
type mistakes struct {
	cells   []cell
	classes int
}

type cell struct {
	gold, predicted int
	texts           []int
}

func newMistakes(labels []int, run Run) mistakes {
	texts := map[[2]int][]int{}
	for text, class := range run.Answers {
		if key := [2]int{labels[text], class}; labels[text] != class {
			texts[key] = append(texts[key], text)
		}
	}
	m := mistakes{classes: slices.Max(run.Answers) + 1}
	for key, texts := range texts {
		m.cells = append(m.cells, cell{key[0], key[1], texts})
	}
	return m
}

func (m mistakes) load(s *sample) {
	for len(s.totals) < m.classes {
		s.totals = append(s.totals, metrics.ClassTotal{})
	}
	for class := range s.totals {
		total := &s.totals[class]
		total.Right, total.Predicted = total.Support, total.Support
	}
	for _, c := range m.cells {
		n := s.count(c.texts)
		s.totals[c.gold].Right -= n
		s.totals[c.gold].Predicted -= n
		s.totals[c.predicted].Predicted += n
	}
}
