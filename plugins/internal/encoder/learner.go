package encoder

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earlymark/plugins/internal/onnx"
	"earlymark/plugins/internal/safetensors"
)

// passTokens is about how many tokens go through the network at once in training. A larger batch
// takes several passes, which bounds the memory for activations.
const passTokens = 1024

// columnsPerThread limits the threads of a training, to 8 for a base model. With a narrower share of
// a product the runtime adds in another order, and the model would depend on the number of cores.
const columnsPerThread = 96

// An Example is a text, as token ids with [CLS] and [SEP], and the index of its label.
type Example struct {
	Tokens []int32
	Label  int
}

// A Learner computes the gradient of a classifier's cross-entropy. It reads the weights in place,
// so it sees every update to them.
type Learner struct {
	// Gradients holds the result of the last batch, in the order of the weights.
	Gradients []safetensors.Tensor

	weights *Weights
	graph   *training
	session *onnx.Session
	// The inputs and outputs besides those of graph. outputs follows the order of the weights after
	// the tables, and ends with the gradient of embedded and the logits.
	embedded, firstRows, targets, share *onnx.Value
	outputs                             []*onnx.Value

	tables int                  // how many of the weights are embedding tables
	last   [][]int32            // the texts of the last batch, whose rows in the tables' gradients are set
	spare  []safetensors.Tensor // receives the gradients of the passes after the first
	noise  []float32            // the dropout masks of a pass
}

// Learner returns a learner of these weights, with the dropout that their Config now has.
func (w *Weights) Learner(device string, threads int) (*Learner, error) {
	n := newTraining(w.Config)
	l := &Learner{
		Gradients: w.Zeros(), weights: w, graph: n, tables: len(w.tables()),
		embedded: n.Variable(), firstRows: n.Input(onnx.Int64), targets: n.Input(onnx.Float), share: n.Input(onnx.Float),
	}
	logits := n.logits(l.embedded, l.firstRows)
	slope := n.Op("Mul", n.Op("Sub", n.Op("Softmax", logits), l.targets), l.share)
	var variables []*onnx.Value
	for _, t := range w.Tensors[l.tables:] {
		variables = append(variables, n.variables[t.Name])
	}
	l.outputs = append(n.Gradients(logits, slope, append(variables, l.embedded)), logits)

	threads = min(threads, w.Width/columnsPerThread)
	var err error
	l.session, err = onnx.Open(n.Graph, l.outputs, onnx.Options{Device: device, Threads: threads})
	return l, err
}

// Close frees the learner's memory.
func (l *Learner) Close() error { return l.session.Close() }

// Learn sets Gradients to those of the mean loss over a batch, and returns that loss. Dropout draws
// from random.
func (l *Learner) Learn(batch []Example, random rand.Source) (float64, error) {
	batch = slices.Clone(batch)
	slices.SortStableFunc(batch, func(a, b Example) int { return cmp.Compare(len(b.Tokens), len(a.Tokens)) })
	texts := make([][]int32, len(batch))
	for i, example := range batch {
		texts[i] = example.Tokens
	}
	if err := l.weights.check(texts); err != nil {
		return 0, err
	}
	l.weights.eachRow(l.last, make([]float32, countTokens(l.last)*l.weights.Width), l.Gradients, func(_, row []float32) { clear(row) })
	l.last = texts

	tokens := countTokens(texts)
	limit := tokens/((tokens+passTokens-1)/passTokens) + 1 // passes of equal size
	var total float64
	for done := 0; done < len(batch); {
		into := l.Gradients
		if done > 0 {
			if l.spare == nil {
				l.spare = l.weights.Zeros()
			}
			into = l.spare
		}
		part := leading(texts[done:], limit)
		loss, err := l.pass(part, batch[done:], 1/float32(len(batch)), into, random)
		if err != nil {
			return 0, err
		}
		for i := l.tables; done > 0 && i < len(into); i++ {
			add(l.Gradients[i].Data, into[i].Data)
		}
		total += loss
		done += len(part)
	}
	return total / float64(len(batch)), nil
}

// pass runs texts forward and backward, and returns the sum of their losses. It adds the gradients
// of the tables to l.Gradients, and writes the others to into.
func (l *Learner) pass(texts [][]int32, examples []Example, share float32, into []safetensors.Tensor, random rand.Source) (float64, error) {
	w, n := l.weights, l.graph
	g, tokens, classes := newGrid(texts), countTokens(texts), len(w.Labels)
	targets, logits := make([]float32, len(texts)*classes), make([]float32, len(texts)*classes)
	for i := range texts {
		targets[i*classes+examples[i].Label] = 1
	}
	slopes := make([]float32, tokens*w.Width)
	last := len(l.outputs) - 1
	b := onnx.Binding{
		l.embedded:        onnx.Shaped(w.lookUp(texts, w.Tensors), tokens, w.Width),
		l.firstRows:       onnx.Shaped(bounds(texts)[:len(texts)]),
		l.targets:         onnx.Shaped(targets, len(texts), classes),
		l.share:           onnx.Shaped([]float32{share}),
		n.slots:           onnx.Shaped(g.slots),
		n.flatShape:       onnx.Shaped([]int64{int64(g.rows * g.length), int64(w.Width)}),
		n.headShape:       onnx.Shaped([]int64{int64(g.rows), int64(g.length), int64(w.Heads), -1}),
		n.bias:            onnx.Shaped(g.bias, g.rows, 1, g.length, g.length),
		l.outputs[last-1]: onnx.Shaped(slopes, tokens, w.Width),
		l.outputs[last]:   onnx.Shaped(logits, len(texts), classes),
	}
	for i, t := range w.Tensors[l.tables:] {
		b[n.variables[t.Name]] = onnx.Shaped(t.Data, t.Shape...)
		b[l.outputs[i]] = onnx.Shaped(into[l.tables+i].Data, t.Shape...)
	}
	l.drawMasks(b, random, map[axis][]int{
		overTokens: {tokens, w.Width},
		overTexts:  {len(texts), w.Width},
		overGrid:   {g.rows, w.Heads, g.length, g.length},
	})
	if err := l.session.Run(b); err != nil {
		return 0, err
	}
	w.eachRow(texts, slopes, l.Gradients, func(token, row []float32) { add(row, token) })

	var loss float64
	for i := range texts {
		loss -= LogSoftmax(logits[i*classes:][:classes])[examples[i].Label]
	}
	return loss, nil
}

// drawMasks binds a new mask to each place of dropout.
func (l *Learner) drawMasks(b onnx.Binding, random rand.Source, shapes map[axis][]int) {
	const draws = 4 // of 16 bits each, from one random number
	size := func(m mask) int { return (safetensors.Size(shapes[m.over]) + draws - 1) / draws * draws }
	total := 0
	for _, m := range l.graph.masks {
		total += size(m)
	}
	l.noise = slices.Grow(l.noise[:0], total)
	free := l.noise[:total]
	for _, m := range l.graph.masks {
		values := free[:size(m)]
		free = free[len(values):]
		cut, kept := int32(math.Round(m.rate*(1<<16))), math.Float32bits(float32(1/(1-m.rate)))
		// draw avoids a branch, which would be mispredicted at every drop.
		draw := func(bits uint64) float32 { return math.Float32frombits(kept &^ uint32((int32(uint16(bits))-cut)>>31)) }
		for rest := values; len(rest) >= draws; rest = rest[draws:] {
			bits := random.Uint64()
			rest[0], rest[1], rest[2], rest[3] = draw(bits), draw(bits>>16), draw(bits>>32), draw(bits>>48)
		}
		b[m.input] = onnx.Shaped(values, shapes[m.over]...)
	}
}

// LogSoftmax turns logits into the logarithms of probabilities.
func LogSoftmax(logits []float32) []float64 {
	logs := make([]float64, len(logits))
	for i, x := range logits {
		logs[i] = float64(x)
	}
	floats.AddConst(-floats.LogSumExp(logs), logs)
	return logs
}
