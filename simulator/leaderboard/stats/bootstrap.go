package stats

import (
	"encoding/binary"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"earlymark/harness/metrics"
)

// Bootstrap gives each entrant's value of each measure on [Draws] samples of the subjects, drawn
// with replacement within each label: values[entrant][measure][draw].
func (s Study) Bootstrap(entrants []Entrant, measures []metrics.Measure) [][][]float64 {
	return s.bootstrap(entrants, measures, Draws)
}

// block is the number of draws that share a generator, and the unit of work of a thread.
const block = 250

func (s Study) bootstrap(entrants []Entrant, measures []metrics.Measure, draws int) [][][]float64 {
	pool := s.newPool()
	values, summaries := make([][][]float64, len(entrants)), make([][]summary, len(entrants))
	share(len(entrants), func(e int) {
		for range measures {
			values[e] = append(values[e], make([]float64, draws))
		}
		for _, run := range entrants[e] {
			summaries[e] = append(summaries[e], pool.summarise(run, measures))
		}
	})
	share(draws/block, func(b int) {
		random, drawn := s.generator(b), pool.newSample()
		for draw := b * block; draw < (b+1)*block; draw++ {
			pool.draw(drawn, random, draw%2 == 0)
			for e, replicates := range summaries {
				for _, replicate := range replicates {
					replicate.load(drawn)
					for i := range measures {
						values[e][i][draw] += drawn.value(&measures[i]) / float64(len(replicates))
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

// share hands the numbers below n out to all cores.
func share(n int, work func(i int)) {
	var next atomic.Int64
	var threads sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		threads.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	threads.Wait()
}
