package encoder

import (
	"context"
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"earlymark/plugins/internal/onnx"
	"earlymark/plugins/internal/safetensors"
)

// Version changes whenever this package's results do. Plugins make it part of their own.
const Version = "1"

// The tokens in a batch: on a CPU, enough to pay for streaming the weights and few enough to stay in
// its cache.
const (
	cpuBatchTokens  = 512
	cudaBatchTokens = 8192
)

// An Encoder turns texts into vectors.
type Encoder struct {
	Config
	session      *onnx.Session
	tables       []safetensors.Tensor
	embedded     *onnx.Value
	starts, ends *onnx.Value
	output       *onnx.Value
	// pooling is nil if the output has a row of logits for each text, not a state for each token.
	pooling              *Pooling
	workers, batchTokens int
}

// Embedder returns an encoder that gives Width numbers for each text.
func (m *Model) Embedder(p Pooling, o Options, threads int) (*Encoder, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	return m.open(o, threads, &p)
}

// Logits returns an encoder that gives, for each text, the logit of each of the model's Labels.
func (m *Model) Logits(o Options, threads int) (*Encoder, error) {
	if len(m.Labels) == 0 {
		return nil, fmt.Errorf("%s holds no sequence classifier; fine-tune it first", m.Dir)
	}
	return m.open(o, threads, nil)
}

func (m *Model) open(o Options, threads int, pooling *Pooling) (*Encoder, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	n, err := newInference(m, o)
	if err != nil {
		return nil, err
	}
	e := &Encoder{
		Config: m.Config, tables: m.tables(), embedded: n.Input(onnx.Float), starts: n.starts, ends: n.ends,
		pooling: pooling, workers: max(threads, 1), batchTokens: cpuBatchTokens,
	}
	if o.Device == "cuda" {
		e.workers, e.batchTokens = 1, cudaBatchTokens
	}
	for i, t := range e.tables {
		e.tables[i].Data = n.read(t.Name)
	}
	if pooling == nil {
		e.output = n.logits(e.embedded, n.starts)
	} else {
		e.output = n.sumOfLast(pooling.Layers, e.embedded)
	}
	if n.err != nil {
		return nil, n.err
	}
	// Each worker takes whole batches, which beats splitting every product between threads.
	e.session, err = onnx.Open(n.Graph, []*onnx.Value{e.output}, onnx.Options{Device: o.Device, Threads: 1, Folder: n.folder})
	return e, err
}

// Close frees the encoder's memory.
func (e *Encoder) Close() error { return e.session.Close() }

// Encode returns a vector for each text, given as token ids with [CLS] and [SEP]. Equal texts are
// computed once, and share their vector.
func (e *Encoder) Encode(ctx context.Context, texts [][]int32) ([][]float32, error) {
	if err := e.check(texts); err != nil {
		return nil, err
	}
	distinct, places := withoutRepeats(texts)
	vectors := make([][]float32, len(distinct))
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(e.workers)
	limit := min(e.batchTokens, countTokens(distinct)/e.workers+1)
	for done := 0; done < len(distinct) && stopped.Err() == nil; {
		batch := leading(distinct[done:], limit)
		into := vectors[done:]
		group.Go(func() error { return e.run(batch, into) })
		done += len(batch)
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	all := make([][]float32, len(texts))
	for i, place := range places {
		all[i] = vectors[place]
	}
	return all, nil
}

// withoutRepeats returns the distinct texts, and the place of each text among them.
func withoutRepeats(texts [][]int32) (distinct [][]int32, places []int) {
	seen := make(map[string]int, len(texts))
	for _, text := range texts {
		key := unsafe.String((*byte)(unsafe.Pointer(&text[0])), 4*len(text))
		place, ok := seen[key]
		if !ok {
			place, seen[key] = len(distinct), len(distinct)
			distinct = append(distinct, text)
		}
		places = append(places, place)
	}
	return distinct, places
}

// leading returns the fewest first texts that reach a number of tokens, or all of them.
func leading(texts [][]int32, tokens int) [][]int32 {
	for i, text := range texts {
		if tokens -= len(text); tokens <= 0 {
			return texts[:i+1]
		}
	}
	return texts
}

// run encodes one batch.
func (e *Encoder) run(texts [][]int32, vectors [][]float32) error {
	rows := bounds(texts)
	tokens := int(rows[len(texts)])
	height, width := tokens, e.Width
	if e.pooling == nil {
		height, width = len(texts), len(e.Labels)
	}
	output := make([]float32, height*width)
	err := e.session.Run(onnx.Binding{
		e.embedded: onnx.Shaped(e.lookUp(texts, e.tables), tokens, e.Width),
		e.starts:   onnx.Shaped(rows[:len(texts)]),
		e.ends:     onnx.Shaped(rows[1:]),
		e.output:   onnx.Shaped(output, height, width),
	})
	if err != nil {
		return err
	}
	for i := range texts {
		if e.pooling == nil {
			vectors[i] = slices.Clip(output[i*width:][:width])
		} else {
			vectors[i] = e.pooling.pool(output[int(rows[i])*width:int(rows[i+1])*width], width)
		}
	}
	return nil
}
