// Package stats says how far a leaderboard can be trusted.
//
// It resamples subjects and recomputes the whole measure each time, with the code that prints the
// board, because F1 and median delays are not means and have no honest formula for their error.
// Every run meets the same draws, and the draws follow from the seed alone: neither the number of
// threads nor the other runs on a board change a run's interval.
package stats

import (
	"encoding/binary"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
)

// Alpha is the level of every test, and one minus the coverage of every interval.
const Alpha = 0.05

// Draws is the number of bootstrap samples, and the least number of swaps in a paired test.
const Draws = 10_000

// The methods' names, for captions.
const (
	IntervalName = "smoothed stratified percentile bootstrap"
	TestName     = "two-sided paired bootstrap test"
)

// A Study is a test set to resample.
type Study struct {
	// Labels are 0 and 1 for early detection, and indexes below Classes for classification.
	Labels  []int
	Classes int
	// NegativeWeight is as in metrics.Outcomes.
	NegativeWeight float64
	Seed           int64
}

// A Run is what a system said about each subject of a study.
type Run struct {
	// Answers are rounds of alert, 0 for none, or predicted classes.
	Answers []int
	// Scores are those at the checkpoint of the ranking measures asked for, if any are. They are nil
	// if the run has no ranking there.
	Scores []float64
}

// block is the number of draws that share a generator, and the unit of work of a thread.
const block = 250

// A stream keeps the bootstrap's random numbers apart from the tests'.
type stream byte

const (
	bootstrapStream stream = iota
	swapStream
)

// generator starts a block's random numbers. ChaCha8 spreads the seeds, since neighbouring ones
// would give PCG related streams.
func (s Study) generator(of stream, block int) *rand.PCG {
	key := [32]byte{16: byte(of)}
	binary.LittleEndian.PutUint64(key[0:], uint64(s.Seed))
	binary.LittleEndian.PutUint64(key[8:], uint64(block))
	seeds := rand.NewChaCha8(key)
	return rand.NewPCG(seeds.Uint64(), seeds.Uint64())
}

// share hands the numbers below n out to all cores. Each thread makes its own worker, which may
// keep scratch space.
func share(n int, newWorker func() func(i int)) {
	var next atomic.Int64
	var threads sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		threads.Go(func() {
			work := newWorker()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	threads.Wait()
}
