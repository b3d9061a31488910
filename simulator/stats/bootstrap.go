package stats

import (
	"math"
	"slices"

	"earlymark/harness/metrics"
)

// A resampler measures one run on samples. It keeps scratch space, so each thread has its own.
type resampler interface {
	// load summarises the run on a sample.
	load(*sample)
	// value is a measure of the sample last loaded.
	value(*metrics.Measure) float64
}

// Bootstrap gives each run's value of each measure on [Draws] samples of the subjects, drawn with
// replacement within each label: values[run][measure][draw].
func (s Study) Bootstrap(runs []Run, measures []metrics.Measure) [][][]float64 {
	return s.bootstrap(runs, measures, Draws)
}

func (s Study) bootstrap(runs []Run, measures []metrics.Measure, draws int) [][][]float64 {
	values := make([][][]float64, len(runs))
	for run := range runs {
		for range measures {
			values[run] = append(values[run], make([]float64, draws))
		}
	}
	strata := make([][]int, slices.Max(s.Labels)+1)
	for subject, label := range s.Labels {
		strata[label] = append(strata[label], subject)
	}
	share(draws/block, func() func(int) {
		drawn, resamplers := newSample(len(s.Labels)), make([]resampler, len(runs))
		for i, run := range runs {
			resamplers[i] = s.resampler(run, measures)
		}
		return func(b int) {
			random := s.generator(bootstrapStream, b)
			for draw := b * block; draw < (b+1)*block; draw++ {
				drawn.draw(random, strata)
				for run, r := range resamplers {
					r.load(drawn)
					for i := range measures {
						values[run][i][draw] = r.value(&measures[i])
					}
				}
			}
		}
	})
	return values
}

func (s Study) resampler(run Run, measures []metrics.Measure) resampler {
	if measures[0].Class != nil {
		return s.newPredictions(run)
	}
	depth := 0
	for _, m := range measures {
		depth = max(depth, m.Depth)
	}
	e := &early{alerts: s.newAlerts(run)}
	if depth > 0 && run.Scores != nil {
		e.order = s.newOrder(run, depth)
	}
	return e
}

// early resamples a run's alerts and, if it is needed and there is one, its order.
type early struct {
	alerts *alerts
	order  *order
}

func (e *early) load(s *sample) {
	e.alerts.load(s)
	if e.order != nil {
		e.order.load(s)
	}
}

func (e *early) value(m *metrics.Measure) float64 {
	switch {
	case m.Decision != nil:
		return m.Decision(e.alerts.drawn)
	case e.order != nil:
		return m.Ranking(e.order.drawn)
	}
	return math.NaN()
}
