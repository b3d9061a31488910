package stats

import "earlymark/harness/metrics"

// predictions are a run's texts, grouped by the cell of the confusion matrix that they fall in.
type predictions struct {
	cells []cell
	drawn metrics.Confusion
}

type cell struct {
	gold, predicted int
	group
}

func (s Study) newPredictions(run Run) *predictions {
	members := map[[2]int][]int{}
	for text, class := range run.Answers {
		key := [2]int{s.Labels[text], class}
		members[key] = append(members[key], text)
	}
	p := &predictions{drawn: metrics.Confuse(nil, nil, s.Classes)}
	for key, texts := range members {
		p.cells = append(p.cells, cell{key[0], key[1], newGroup(texts, len(s.Labels))})
	}
	return p
}

func (p *predictions) load(s *sample) {
	for i := range p.cells {
		c := &p.cells[i]
		p.drawn[c.gold][c.predicted] = c.drawn(s)
	}
}

func (p *predictions) value(m *metrics.Measure) float64 { return m.Class(p.drawn) }

type classSwapper struct {
	measure func(metrics.Confusion) float64
	runs    []*predictions
	// halves and counts are confusion matrices, row after row; joined is a view of counts.
	halves [][2][]int
	counts []int
	joined metrics.Confusion
}

func (s Study) newClassSwapper(runs []Run, m metrics.Measure) *classSwapper {
	size := s.Classes * s.Classes
	sw := &classSwapper{measure: m.Class, counts: make([]int, size)}
	for gold := range s.Classes {
		sw.joined = append(sw.joined, sw.counts[gold*s.Classes:][:s.Classes])
	}
	for _, run := range runs {
		sw.runs = append(sw.runs, s.newPredictions(run))
		sw.halves = append(sw.halves, [2][]int{make([]int, size), make([]int, size)})
	}
	return sw
}

func (sw *classSwapper) cut(run int, swapped mask) {
	for i := range sw.runs[run].cells {
		c := &sw.runs[run].cells[i]
		at, gone := c.gold*len(sw.joined)+c.predicted, c.within(swapped)
		sw.halves[run][kept][at], sw.halves[run][given][at] = len(c.members)-gone, gone
	}
}

func (sw *classSwapper) difference(a, b int) float64 {
	x, y := &sw.halves[a], &sw.halves[b]
	return sw.join(x[kept], y[given]) - sw.join(y[kept], x[given])
}

func (sw *classSwapper) join(x, y []int) float64 {
	for i := range sw.counts {
		sw.counts[i] = x[i] + y[i]
	}
	return sw.measure(sw.joined)
}
