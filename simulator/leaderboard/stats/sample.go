package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
)

// A sample is one draw from a pool, with room for what the measures read of one run on it.
type sample struct {
	// times says how often each member was drawn. A byte is enough: the chance of being drawn 256
	// times is below 1e-500.
	times    []uint8
	outcomes metrics.Outcomes
	ranking  metrics.Ranking
	totals   []metrics.ClassTotal
}

func (p *pool) newSample() *sample {
	positives := p.sizes[1]
	s := &sample{
		times:    make([]uint8, len(p.members)),
		outcomes: metrics.Outcomes{Subjects: len(p.Labels), NegativeWeight: p.NegativeWeight, Delays: make([]int, positives+copies)},
		ranking:  metrics.Ranking{Positives: positives},
		totals:   make([]metrics.ClassTotal, len(p.sizes)),
	}
	for label, size := range p.sizes {
		s.totals[label].Support = float64(size)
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

// A loader puts a run into any sample. It has arranged the run so that this needs no sorting.
type loader func(*sample)

func (p *pool) newLoader(run Run, measures []metrics.Measure) loader {
	depth := 0
	for _, m := range measures {
		depth = max(depth, m.Depth)
	}
	labels, run := p.extend(run, depth)
	if p.Classify {
		return classLoader(labels, run)
	}
	return alertLoader(labels, run, depth)
}

// copies of each delay are written however few are needed, which spares a branch that the
// processor could not predict.
const copies = 4

// alertLoader keeps a run's hits by delay, and the subjects that share a score by falling score.
func alertLoader(labels []int, run Run, depth int) loader {
	type hit struct{ subject, delay int }
	type tie struct{ all, positives []int }
	positive := func(subject, _ int) bool { return labels[subject] == 1 }
	alerted := lo.Filter(lo.Range(len(labels)), func(subject, _ int) bool { return run.Answers[subject] != 0 })
	found, falseAlarms := lo.FilterReject(alerted, positive)
	hits := lo.Map(found, func(subject, _ int) hit { return hit{subject, max(0, run.Answers[subject])} })
	slices.SortFunc(hits, func(x, y hit) int { return cmp.Compare(x.delay, y.delay) })
	ties := lo.Map(slices.Collect(metrics.Ties(run.Scores)), func(all []int, _ int) tie { return tie{all, lo.Filter(all, positive)} })
	return func(s *sample) {
		out := &s.outcomes
		delays, n := out.Delays[:cap(out.Delays)], 0
		for _, h := range hits {
			times, delay := int(s.times[h.subject]), h.delay
			*(*[copies]int)(delays[n:]) = [copies]int{delay, delay, delay, delay}
			for i := copies; i < times; i++ {
				delays[n+i] = delay
			}
			n += times
		}
		out.Delays, out.Misses, out.FalseAlarms = delays[:n], s.ranking.Positives-n, s.count(falseAlarms)

		s.ranking.Gains = s.ranking.Gains[:0]
		if run.Blank {
			s.ranking.Gains = append(s.ranking.Gains, 0)
		}
		for i := 0; i < len(ties) && len(s.ranking.Gains) < depth; i++ {
			s.ranking.Add(s.count(ties[i].all), s.count(ties[i].positives), depth)
		}
	}
}

// classLoader keeps the cells of a classifier's confusion matrix that are off the diagonal and not
// empty, so there are no more of them than texts.
func classLoader(labels []int, run Run) loader {
	wrong := lo.Filter(lo.Range(len(labels)), func(text, _ int) bool { return run.Answers[text] != labels[text] })
	cells := lo.Entries(lo.GroupBy(wrong, func(text int) [2]int { return [2]int{labels[text], run.Answers[text]} }))
	classes := slices.Max(run.Answers) + 1
	return func(s *sample) {
		for len(s.totals) < classes {
			s.totals = append(s.totals, metrics.ClassTotal{})
		}
		for class := range s.totals {
			total := &s.totals[class]
			total.Right, total.Predicted = total.Support, total.Support
		}
		for _, cell := range cells {
			gold, predicted, n := cell.Key[0], cell.Key[1], float64(s.count(cell.Value))
			s.totals[gold].Right -= n
			s.totals[gold].Predicted -= n
			s.totals[predicted].Predicted += n
		}
	}
}
