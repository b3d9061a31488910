package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
)

// Ranks gives each value's rank from 1: one more than the number of better ones. So equal values
// share a rank, and undefined ones come last.
func Ranks(values []float64, m metrics.Measure) []int {
	costs := lo.Map(values, func(value float64, _ int) float64 {
		if math.IsNaN(value) {
			return math.Inf(1)
		}
		return lo.Ternary(m.LowerIsBetter, value, -value)
	})
	sorted := slices.Clone(costs)
	slices.Sort(sorted)
	return lo.Map(costs, func(cost float64, _ int) int {
		better, _ := slices.BinarySearch(sorted, cost)
		return better + 1
	})
}

// Stability turns each run's bootstrap values into the share of draws in which it has each rank.
func Stability(draws [][]float64, m metrics.Measure) [][]float64 {
	shares := lo.Times(len(draws), func(int) []float64 { return make([]float64, len(draws)) })
	for draw := range draws[0] {
		values := lo.Map(draws, func(values []float64, _ int) float64 { return values[draw] })
		for run, rank := range Ranks(values, m) {
			shares[run][rank-1]++
		}
	}
	for _, counts := range shares {
		for rank := range counts {
			counts[rank] /= float64(len(draws[0]))
		}
	}
	return shares
}

// Holm adjusts p-values so that those at or below a level can all be believed at that level.
func Holm(p []float64) []float64 {
	order := lo.Range(len(p))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, highest := make([]float64, len(p)), 0.0
	for before, i := range order {
		highest = max(highest, min(1, float64(len(p)-before)*p[i]))
		adjusted[i] = highest
	}
	return adjusted
}

// Tau is Kendall's tau-b of two rankings, which allows for ties as gonum's tau-a does not. It is NaN
// if either ranking is all ties.
func Tau(x, y []int) float64 {
	agreement, untiedX, untiedY := 0, 0, 0
	for i := range x {
		for j := range i {
			dx, dy := cmp.Compare(x[i], x[j]), cmp.Compare(y[i], y[j])
			agreement, untiedX, untiedY = agreement+dx*dy, untiedX+dx*dx, untiedY+dy*dy
		}
	}
	return float64(agreement) / math.Sqrt(float64(untiedX)*float64(untiedY))
}
