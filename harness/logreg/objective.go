package logreg

import (
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// maxShards bounds the threads that help. The shards follow from the rows alone and are added up
// in order, so rounding does not depend on the threads.
const maxShards = 16

// An objective is a Problem divided by C, as a function of x. For each output, x holds the
// weights and then the bias, multiplied by the whitening factor if there is one.
type objective struct {
	Problem
	outputs, stride int
	totalWeight     float64
	whitening       *blas64.Triangular // of dense rows
	scales          []float64          // of sparse ones, whose factor is diagonal

	// The optimiser asks for value and gradient apart, and one pass gives both.
	at, slope  []float64
	loss       float64
	shards     [][]float64
	first, low float64 // the largest slope at the start, and the least that it has been
}

func newObjective(p Problem) *objective {
	o := &objective{Problem: p, outputs: outputs(len(p.Classes)), stride: p.Rows.width() + 1}
	for i := range p.Labels {
		o.totalWeight += o.weight(i)
	}
	// A shard must have enough work to pay for adding up its gradient.
	o.shards = make([][]float64, min(maxShards, 1+p.Rows.entries()/max(8*o.stride, 1<<15)))
	for s := range o.shards {
		o.shards[s] = make([]float64, o.size())
	}
	switch rows := p.Rows.(type) {
	case Dense:
		o.whitening = o.whiten(rows)
	case Sparse:
		o.scales = o.equalize(rows)
	}
	return o
}

func (o *objective) size() int { return o.outputs * o.stride }

func (o *objective) weight(i int) float64 {
	if o.Weights == nil {
		return 1
	}
	return o.Weights[i]
}

// whiten returns the Cholesky factor of a guess at the Hessian, from a sample of the rows.
// Embeddings have a large mean and a few dominant directions, on which L-BFGS would spend
// thousands of steps; in these coordinates it needs dozens, and the optimum is the same.
func (o *objective) whiten(rows Dense) *blas64.Triangular {
	const curvature = 0.15 // p(1-p) of a typical row
	n := min(len(rows), 6*o.stride)
	sample := mat.NewDense(o.stride, n, nil)
	for j := range n {
		for f, x := range rows[j*len(rows)/n] {
			sample.Set(f, j, float64(x))
		}
		sample.Set(o.stride-1, j, 1)
	}
	var hessian mat.SymDense
	hessian.SymOuterK(curvature*o.totalWeight/float64(n), sample)
	for f := range o.stride - 1 {
		hessian.SetSym(f, f, hessian.At(f, f)+1/o.C)
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(&hessian) {
		return nil
	}
	var upper mat.TriDense
	cholesky.UTo(&upper)
	factor := upper.RawTriangular()
	return &factor
}

// equalize tempers the bias and the few columns that are in most rows, which would set the pace.
func (o *objective) equalize(rows Sparse) []float64 {
	const curvature = 0.05 // less than p(1-p), as the columns overlap
	scales := make([]float64, o.stride)
	for i, row := range rows.Rows {
		for j, column := range row.Columns {
			scales[column] += o.weight(i) * float64(row.Values[j]) * float64(row.Values[j])
		}
	}
	scales[rows.Width] = o.totalWeight
	for f, squares := range scales {
		scales[f] = math.Sqrt(1/o.C + curvature*squares)
	}
	return scales
}

// unwhiten solves with the factor or its transpose, in place, for each output.
func (o *objective) unwhiten(x []float64, transpose blas.Transpose) {
	for part := range slices.Chunk(x, o.stride) {
		if o.scales != nil {
			floats.Div(part, o.scales)
		} else if o.whitening != nil {
			blas64.Trsv(transpose, *o.whitening, blas64.Vector{N: o.stride, Inc: 1, Data: part})
		}
	}
}

func (o *objective) model(x []float64) Model {
	x = slices.Clone(x)
	o.unwhiten(x, blas.NoTrans)
	var m Model
	for part := range slices.Chunk(x, o.stride) {
		m.Weights = append(m.Weights, part[:o.stride-1])
		m.Biases = append(m.Biases, part[o.stride-1])
	}
	return m
}

func (o *objective) value(x []float64) float64 {
	o.evaluate(x)
	return o.loss
}

func (o *objective) gradient(into, x []float64) {
	o.evaluate(x)
	copy(into, o.slope)
}

func (o *objective) evaluate(x []float64) {
	if slices.Equal(x, o.at) {
		return
	}
	o.at = append(o.at[:0], x...)
	m := o.model(x)
	losses := make([]float64, len(o.shards))
	var group errgroup.Group
	group.SetLimit(max(o.Threads, 1))
	for s, slope := range o.shards {
		group.Go(func() error {
			n := len(o.Labels)
			losses[s] = o.sum(m, s*n/len(o.shards), (s+1)*n/len(o.shards), slope)
			return nil
		})
	}
	_ = group.Wait() // none fails

	o.loss, o.slope = floats.Sum(losses), o.shards[0]
	for _, slope := range o.shards[1:] {
		floats.Add(o.slope, slope)
	}
	for k, weights := range m.Weights {
		o.loss += floats.Dot(weights, weights) / (2 * o.C)
		floats.AddScaled(o.slope[k*o.stride:][:len(weights)], 1/o.C, weights)
	}
	o.unwhiten(o.slope, blas.Trans)
}

// sum returns the loss of some rows, and writes its gradient to slope.
func (o *objective) sum(m Model, from, to int, slope []float64) (loss float64) {
	clear(slope)
	logits := make([]float64, len(o.Classes))
	skip := len(o.Classes) - o.outputs // of two classes, the first has a logit of 0
	for i := from; i < to; i++ {
		for k, weights := range m.Weights {
			logits[skip+k] = m.Biases[k] + o.Rows.dot(i, weights)
		}
		total := floats.LogSumExp(logits)
		loss += o.weight(i) * (total - logits[o.Labels[i]])
		for k := range o.outputs {
			residual := math.Exp(logits[skip+k] - total)
			if skip+k == o.Labels[i] {
				residual--
			}
			residual *= o.weight(i)
			part := slope[k*o.stride:][:o.stride]
			o.Rows.addTo(part, residual, i)
			part[o.stride-1] += residual
		}
	}
	return loss
}

// digitsGained reports progress as how far the gradient has fallen towards the goal, on a
// logarithmic scale, where it falls at a steady pace.
func (o *objective) digitsGained(goal float64) (done, total int64, note string) {
	const steps = 100
	if o.slope != nil {
		norm := max(floats.Norm(o.slope, math.Inf(1)), goal)
		if o.first == 0 {
			o.first, o.low = 2*norm, norm
		}
		o.low = min(o.low, norm)
		done = int64(steps * math.Log(o.first/o.low) / math.Log(o.first/goal))
	}
	return done, steps, "fitting the logistic regression"
}
