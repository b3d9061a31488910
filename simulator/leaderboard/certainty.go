package leaderboard

import (
	"math"
	"slices"

	"earlymark/harness/metrics"
	"earlymark/simulator/stats"
)

// MostTested is the most runs whose pairs are tested. There are more pairs and each needs more
// swaps, so the work grows with the fourth power of the runs.
const MostTested = 150

// Resampled lists the measures that have intervals. Of those that look at a ranking, it is only the
// one that ranks: they are slow to resample, and their depth cuts through a sample's repeats.
func (b *Board) Resampled() []metrics.Measure {
	return slices.DeleteFunc(slices.Clone(b.Measures), func(m metrics.Measure) bool {
		return m.Ranking != nil && m.Name != b.By.Name
	})
}

// resample gives the runs their intervals and rank stability.
func (b *Board) resample() {
	const batch = 64 // runs whose draws of all measures are in memory at once
	rows, at := b.pick(Row.Ranked)
	if rows == nil {
		return
	}
	study, runs := b.study(rows)
	measures := b.Resampled()
	var ranking [][]float64
	for runs := range slices.Chunk(runs, batch) {
		for _, draws := range study.Bootstrap(runs, measures) {
			r := &b.Rows[at[len(ranking)]]
			r.Intervals = map[string]stats.Interval{}
			for i, m := range measures {
				if !math.IsNaN(r.Values[m.Name]) {
					r.Intervals[m.Name] = stats.Percentile(draws[i])
				}
				if m.Name == b.By.Name {
					ranking = append(ranking, draws[i])
				}
			}
		}
	}
	for i, shares := range stats.Stability(ranking, b.By) {
		b.Rows[at[i]].Stability = shares
	}
	b.Draws = stats.Draws
}

// test compares all pairs of runs, and derives the rank ranges.
func (b *Board) test() {
	ranked, _ := b.pick(Row.Ranked)
	rows, at := b.pick(func(r Row) bool { return r.Ranked() && !math.IsNaN(b.value(r)) })
	if len(rows) > MostTested {
		return
	}
	if len(rows) > 1 {
		b.testPairs(rows, at)
	}
	for i := range b.Rows {
		r := &b.Rows[i]
		if !r.Ranked() {
			continue
		}
		r.RankRange = [2]int{1, len(ranked)}
		for j := range b.Pairs {
			switch significant := b.Pairs[i][j].Significant(); {
			case significant && j < i:
				r.RankRange[0]++
			case significant:
				r.RankRange[1]--
			}
		}
	}
}

func (b *Board) testPairs(rows []Row, at []int) {
	b.Pairs = make([][]Pair, len(b.Rows))
	for i, x := range b.Rows {
		for _, y := range b.Rows {
			b.Pairs[i] = append(b.Pairs[i], Pair{b.value(x) - b.value(y), math.NaN(), math.NaN()})
		}
	}
	study, runs := b.study(rows)
	var raw []float64
	for i, p := range study.Test(runs, b.By) {
		raw = append(raw, p[:i]...)
	}
	adjusted, k := stats.Holm(raw), 0
	for n, i := range at {
		for _, j := range at[:n] {
			b.Pairs[i][j].P, b.Pairs[i][j].Adjusted = raw[k], adjusted[k]
			b.Pairs[j][i].P, b.Pairs[j][i].Adjusted = raw[k], adjusted[k]
			k++
		}
	}
}
