package leaderboard

import (
	"math"
	"slices"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/stats"
)

// MostTested is the most runs whose pairs are tested, since they grow with the square of the runs.
const MostTested = 150

// Resampled lists the measures that have intervals. Of those that look at a ranking, it is only the
// one that ranks: they are slow to resample, and their depth cuts through a sample's repeats.
func (b *Board) Resampled() []metrics.Measure {
	return slices.DeleteFunc(slices.Clone(b.Measures), func(m metrics.Measure) bool {
		return m.Ranking != nil && m.Name != b.By.Name
	})
}

func (b *Board) study() stats.Study {
	return stats.Study{
		Classify: b.Task == task.Classify, Labels: b.Truth.Labels, Classes: len(b.Truth.Classes),
		NegativeWeight: b.negativeWeight(), Seed: b.Seed,
	}
}

func (b *Board) entrants(rows []Row) []stats.Entrant {
	entrants := make([]stats.Entrant, len(rows))
	for i, row := range rows {
		run := stats.Run{Answers: row.Answers, Rounds: row.Trace.Rounds}
		if b.pastDeadline(run.Rounds) {
			run.Rounds = b.options.Deadline
		}
		if b.By.Ranking != nil {
			run.Scores = b.scoresAfter(row, b.By.Checkpoint)
		}
		entrants[i] = stats.Entrant{run}
	}
	return entrants
}

// resample gives the runs their intervals and rank stability. It returns each row's draws of the
// measure that ranks, nil where the row is not ranked.
func (b *Board) resample() [][]float64 {
	const batch = 64 // runs whose draws of all measures are in memory at once
	rows, at := b.pick(Row.Ranked)
	if rows == nil {
		return nil
	}
	study, measures := b.study(), b.Resampled()
	var ranking [][]float64
	for entrants := range slices.Chunk(b.entrants(rows), batch) {
		for _, draws := range study.Bootstrap(entrants, measures) {
			r := &b.Rows[at[len(ranking)]]
			r.Intervals = map[string]stats.Interval{}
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
	byRow := make([][]float64, len(b.Rows))
	for i, shares := range stats.Stability(ranking, b.By) {
		b.Rows[at[i]].Stability, byRow[at[i]] = shares, ranking[i]
	}
	b.Draws = stats.Draws
	return byRow
}

// test compares all pairs of runs on their draws, and derives the rank ranges.
func (b *Board) test(draws [][]float64) {
	ranked, _ := b.pick(Row.Ranked)
	_, tested := b.pick(func(r Row) bool { return r.Ranked() && !math.IsNaN(b.value(r)) })
	if len(tested) > MostTested {
		return
	}
	if len(tested) > 1 {
		b.testPairs(tested, draws)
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

func (b *Board) testPairs(at []int, draws [][]float64) {
	b.Pairs = make([][]Pair, len(b.Rows))
	for i, x := range b.Rows {
		for _, y := range b.Rows {
			b.Pairs[i] = append(b.Pairs[i], Pair{b.value(x) - b.value(y), math.NaN(), math.NaN()})
		}
	}
	study := b.study()
	var raw []float64
	for n, i := range at {
		for _, j := range at[:n] {
			raw = append(raw, study.Subtract(b.Pairs[i][j].Difference, draws[i], draws[j]).P())
		}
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
