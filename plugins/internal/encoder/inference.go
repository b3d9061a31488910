package encoder

import (
	"cmp"
	"path/filepath"
	"strings"

	"earlymark/plugins/internal/onnx"
)

// inference is the mode with fixed weights and no dropout.
type inference struct {
	network
	model *Model
	// folder holds the weights, and files gives the real place in it of each of their files. The
	// runtime refuses a link that leaves its folder, and the hub cache is made of those.
	folder string
	files  map[string]string
	// starts and ends are the rows at which each text starts and ends.
	starts, ends *onnx.Value
	// quantized is nil in full precision.
	quantized map[*onnx.Value]quantizedRows
	// err is the first failure to read a weight.
	err error
}

func newInference(m *Model, o Options) (*inference, error) {
	g := onnx.NewGraph()
	n := &inference{model: m, starts: g.Input(onnx.Int64), ends: g.Input(onnx.Int64)}
	n.network = network{g, m.Config, n}
	if o.Precision == "int8" {
		n.quantized = map[*onnx.Value]quantizedRows{}
	}
	return n, n.locateWeights()
}

func (n *inference) locateWeights() error {
	n.files = map[string]string{}
	for _, e := range n.model.file.Entries {
		n.files[e.Path] = ""
	}
	for path := range n.files {
		target, err := filepath.Abs(path)
		if err == nil {
			target, err = filepath.EvalSymlinks(target)
		}
		if err != nil {
			return err
		}
		n.files[path], n.folder = target, cmp.Or(n.folder, filepath.Dir(target))
		for n.folder != "/" && !strings.HasPrefix(target, n.folder+"/") {
			n.folder = filepath.Dir(n.folder)
		}
	}
	for path, target := range n.files {
		n.files[path] = strings.TrimPrefix(target[len(n.folder):], "/")
	}
	return nil
}

func (n *inference) read(name string) []float32 {
	data, err := n.model.read(name)
	n.err = cmp.Or(n.err, err)
	return data
}

func (n *inference) weight(name string) *onnx.Value {
	e := n.model.file.Entries[name]
	if e.Type != "F32" {
		return n.Floats(n.read(name), e.Shape...)
	}
	return n.External(e.Shape, n.files[e.Path], e.Span[0], e.Span[1]-e.Span[0])
}

func (n *inference) dense(x *onnx.Value, name string) *onnx.Value {
	if n.quantized != nil {
		return n.denseInt8(x, name)
	}
	return n.linear(x, name)
}

// attend takes one text at a time, so that no other text can change even its rounding.
func (n *inference) attend(query, key, value *onnx.Value) *onnx.Value {
	count := n.Op("Size", n.starts)
	return n.ConcatEach(count, 0, func(g *onnx.Graph, i *onnx.Value) *onnx.Value {
		axis := g.Ints(0)
		index := g.Op("Unsqueeze", i, axis)
		start, end := g.Op("Gather", n.starts, index), g.Op("Gather", n.ends, index)
		text := func(x *onnx.Value) *onnx.Value { return g.Op("Unsqueeze", g.Op("Slice", x, start, end, axis), axis) }
		context := g.Op("com.microsoft.MultiHeadAttention", text(query), text(key), text(value), onnx.Attr("num_heads", n.Heads))
		return g.Op("Squeeze", context, axis)
	})
}

func (*inference) dropout(x *onnx.Value, _ float64, _ axis) *onnx.Value { return x }
