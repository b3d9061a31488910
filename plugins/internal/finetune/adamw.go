package finetune

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/safetensors"
)

// The defaults of PyTorch's AdamW and of the Trainer of transformers.
const (
	beta1, beta2 = 0.9, 0.999
	epsilon      = 1e-8
	maxNorm      = 1
)

// pieceSize is the most numbers in a piece. It is fixed, so that sums do not depend on the threads.
const pieceSize = 1 << 14

// A piece is a run of weights with their gradients and moments: the unit of parallel work.
type piece struct {
	w, g, m, v []float32
	decays     bool
	// idle marks the row of a word that no text has had yet. Its gradient and moments are zero.
	idle bool
}

// adamW is the optimizer of Loshchilov and Hutter (2019), after clipping of the gradient's norm.
type adamW struct {
	first, second []safetensors.Tensor
	// pieces starts with a piece for each word.
	pieces  []piece
	decay   float64
	threads int
}

func newAdamW(w *encoder.Weights, gradients []safetensors.Tensor, decay float64, threads int) *adamW {
	a := &adamW{first: w.Zeros(), second: w.Zeros(), decay: decay, threads: max(threads, 1)}
	for i, t := range w.Tensors {
		size := pieceSize
		if i == 0 {
			size = w.Width
		}
		for start := 0; start < len(t.Data); start += size {
			end := min(start+size, len(t.Data))
			a.pieces = append(a.pieces, piece{
				w: t.Data[start:end], g: gradients[i].Data[start:end], m: a.first[i].Data[start:end], v: a.second[i].Data[start:end],
				decays: decay != 0 && len(t.Shape) > 1, // biases and norms do not decay
				idle:   i == 0,
			})
		}
	}
	return a
}

// restored must follow a change of the moments from outside.
func (a *adamW) restored() {
	nonzero := func(x float32) bool { return x != 0 }
	for i, p := range a.pieces {
		a.pieces[i].idle = p.idle && !slices.ContainsFunc(p.m, nonzero) && !slices.ContainsFunc(p.v, nonzero)
	}
}

// step makes update number t, from 1, with the gradients of a batch. It returns their norm, and
// changes nothing if that is not finite.
func (a *adamW) step(t int, rate float64, batch []encoder.Example) (norm float64) {
	for _, example := range batch {
		for _, word := range example.Tokens {
			a.pieces[word].idle = false
		}
	}
	squares := make([]float64, len(a.pieces))
	a.each(func(i int, p *piece) {
		if !p.idle {
			squares[i] = sumOfSquares(p.g)
		}
	})
	for _, square := range squares {
		norm += square
	}
	if norm = math.Sqrt(norm); !finite(norm) {
		return norm
	}
	plain := factors{
		clip:  float32(min(1, maxNorm/(norm+1e-6))),
		keep1: beta1, take1: 1 - beta1, keep2: beta2, take2: 1 - beta2,
		unbias:  float32(1 / math.Sqrt(1-math.Pow(beta2, float64(t)))),
		rate:    float32(rate / (1 - math.Pow(beta1, float64(t)))),
		epsilon: epsilon, shrink: 1, tiny: 1e-30,
	}
	decaying := plain
	decaying.shrink = float32(1 - rate*a.decay)
	a.each(func(_ int, p *piece) {
		switch {
		case p.decays:
			update(p.w, p.g, p.m, p.v, &decaying)
		case !p.idle:
			update(p.w, p.g, p.m, p.v, &plain)
		}
	})
	return norm
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// each shares the pieces out between the threads.
func (a *adamW) each(do func(int, *piece)) {
	const stride = 64 // pieces taken at once, so that a thread streams through memory
	var next atomic.Int64
	var group sync.WaitGroup
	for range a.threads {
		group.Go(func() {
			for end := int(next.Add(stride)); end-stride < len(a.pieces); end = int(next.Add(stride)) {
				for i := end - stride; i < min(end, len(a.pieces)); i++ {
					do(i, &a.pieces[i])
				}
			}
		})
	}
	group.Wait()
}
