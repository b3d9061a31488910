package leaderboard

import (
	"math"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
)

// MostTested is the most runs whose pairs are tested, since they grow with the square of the runs.
const MostTested = 150

// Resampled lists the measures that have intervals. Of those that look at a ranking, it is only the
// one that ranks: they are slow to resample, and their depth cuts through a sample's repeats.
func (b *Board) Resampled() []metrics.Measure {
	return filter(b.Measures, func(m metrics.Measure) bool { return m.Ranking == nil || m.Name == b.By.Name })
}

// study is the test set as a measure sees it: by class, or as subjects at risk and others.
func (b *Board) study(m metrics.Measure) stats.Study {
	if m.Class != nil {
		return stats.Study{Classify: true, Labels: b.Truth.Labels, Classes: len(b.Truth.Classes), Seed: b.Seed}
	}
	return stats.Study{Labels: b.AtRisk(), Classes: 2, NegativeWeight: b.negativeWeight(), Seed: b.Seed}
}

// replicate is what the bootstrap needs of a run under one seed.
func (b *Board) replicate(study stats.Study, r Row) stats.Run {
	if study.Classify {
		return stats.Run{Answers: r.Predicted}
	}
	run := stats.Run{Answers: b.delays(r), Rounds: r.Trace.Rounds, Scores: b.scoresAfter(r, b.By.Checkpoint)}
	run.Blank = b.blankAfter(r, b.By.Checkpoint)
	if b.pastDeadline(run.Rounds) {
		run.Rounds = b.options.Deadline
	}
	return run
}

// resample gives the runs their intervals and rank stability. It returns each row's draws of the
// measure that ranks.
func (b *Board) resample() [][]float64 {
	if len(b.Rows) == 0 {
		return nil
	}
	for i := range b.Rows {
		b.Rows[i].Intervals = map[string]stats.Interval{}
	}
	var ranking [][]float64
	for _, measures := range lo.PartitionBy(b.Resampled(), func(m metrics.Measure) bool { return m.Class != nil }) {
		ranking = append(ranking, b.bootstrap(measures)...)
	}
	for i, shares := range stats.Stability(ranking, b.By) {
		b.Rows[i].Stability = shares
	}
	b.Draws = stats.Draws
	return ranking
}

// bootstrap resamples measures that share a study. It returns draws only if one of them ranks.
func (b *Board) bootstrap(measures []metrics.Measure) (ranking [][]float64) {
	const batch = 64 // runs whose draws of all measures are in memory at once
	study := b.study(measures[0])
	for rows := range slices.Chunk(b.Rows, batch) {
		entrants := collect(rows, func(r Row) stats.Entrant {
			return collect(r.Replicates, func(r Row) stats.Run { return b.replicate(study, r) })
		})
		for row, draws := range study.Bootstrap(entrants, measures) {
			r := &rows[row]
			for i, m := range measures {
				if value := r.Values[m.Name]; !math.IsNaN(value) {
					r.Intervals[m.Name] = study.Interval(value, draws[i])
				}
				if m.Name == b.By.Name {
					ranking = append(ranking, draws[i])
				}
			}
		}
	}
	return ranking
}

// test compares all pairs of runs on their draws, and derives the rank ranges.
func (b *Board) test(draws [][]float64) {
	tested := len(filter(b.Rows, func(r Row) bool { return !math.IsNaN(b.value(r)) })) // which are the first
	if tested > MostTested {
		return
	}
	study := b.study(b.By)
	for i, x := range b.Rows {
		b.Rows[i].RankRange = [2]int{1, len(b.Rows)}
		for j := i + 1; j < tested; j++ {
			difference := b.value(x) - b.value(b.Rows[j])
			b.Pairs = append(b.Pairs, Pair{A: i, B: j, Difference: difference, P: study.Subtract(difference, draws[i], draws[j]).P()})
		}
	}
	for k, adjusted := range stats.Holm(collect(b.Pairs, func(p Pair) float64 { return p.P })) {
		p := &b.Pairs[k]
		p.Adjusted = adjusted
		if p.Significant() {
			b.Rows[p.A].RankRange[1]--
			b.Rows[p.B].RankRange[0]++
		}
	}
}
