// Package stats says how far a leaderboard can be trusted.
//
// It resamples subjects and recomputes the whole measure each time, with the code that prints the
// board, because F1 and median delays are not means and have no honest formula for their error.
// Intervals, tests and rank stability are all read from these draws. Every run meets the same ones,
// and they follow from the seed alone: neither the number of threads nor the other runs on a board
// change a run's interval or a pair's p-value.
package stats

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

	"earlymark/harness/metrics"
)

// Alpha is the level of every test, and one minus the coverage of every interval.
const Alpha = 0.05

// Draws is the number of bootstrap samples.
const Draws = 10_000

// The methods' names, for captions.
const (
	IntervalName = "smoothed stratified percentile bootstrap"
	TestName     = "two-sided paired bootstrap test"
)

// A Study is a test set to resample.
type Study struct {
	// Classify is false for early detection, whose classes are 0 for negative and 1 for positive.
	Classify bool
	// Labels are indexes below Classes. A classifier may also give classes beyond them.
	Labels  []int
	Classes int
	// NegativeWeight is as in metrics.Outcomes.
	NegativeWeight float64
	Seed           int64
}

// sizes counts the subjects of each label. There are at least two labels, so that some answer is wrong.
func (s Study) sizes() []int {
	sizes := make([]int, max(2, s.Classes))
	for _, label := range s.Labels {
		sizes[label]++
	}
	return sizes
}

// A Run is what a system said about each subject of a study.
type Run struct {
	// Answers are rounds of alert, 0 for none, or predicted classes.
	Answers []int
	// Rounds is the latest round in which it could have alerted.
	Rounds int
	// Scores are those at the checkpoint of the ranking measures asked for, if any are. They are nil
	// if the run has no ranking there.
	Scores []float64
	// Blank says that the run has no Scores, and 0 on every measure of a ranking.
	Blank bool
}

// An Entrant is a run, or several replicates of one on the same subjects. Its measure is their mean.
type Entrant []Run

// Bootstrap gives each entrant's value of each measure on [Draws] samples of the subjects, drawn
// with replacement within each label: values[entrant][measure][draw].
func (s Study) Bootstrap(entrants []Entrant, measures []metrics.Measure) [][][]float64 {
	return s.bootstrap(entrants, measures, Draws)
}

// block is the number of draws that share a generator, and the unit of work of a thread.
const block = 250

func (s Study) bootstrap(entrants []Entrant, measures []metrics.Measure, draws int) [][][]float64 {
	pool := s.newPool()
	values, loaders := make([][][]float64, len(entrants)), make([][]loader, len(entrants))
	parallel.ForEach(entrants, func(entrant Entrant, e int) {
		values[e] = lo.Times(len(measures), func(int) []float64 { return make([]float64, draws) })
		loaders[e] = lo.Map(entrant, func(run Run, _ int) loader { return pool.newLoader(run, measures) })
	})
	parallel.ForEach(lo.Range(draws/block), func(b, _ int) {
		random, drawn := s.generator(b), pool.newSample()
		for draw := b * block; draw < (b+1)*block; draw++ {
			pool.draw(drawn, random, draw%2 == 0)
			for e, replicates := range loaders {
				for before, load := range replicates {
					load(drawn)
					for i := range measures {
						mean := &values[e][i][draw] // a running mean of equal values is exact
						*mean += (drawn.value(&measures[i]) - *mean) / float64(before+1)
					}
				}
			}
		}
	})
	return values
}

// generator starts a block's random numbers. ChaCha8 spreads the seeds, since neighbouring ones
// would give PCG related streams.
func (s Study) generator(block int) *rand.PCG {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], uint64(s.Seed))
	binary.LittleEndian.PutUint64(key[8:], uint64(block))
	seeds := rand.NewChaCha8(key)
	return rand.NewPCG(seeds.Uint64(), seeds.Uint64())
}
