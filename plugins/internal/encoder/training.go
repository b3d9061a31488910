package encoder

import (
	"math"

	"earlymark/plugins/internal/onnx"
)

// training is the mode in which weights and dropout masks are inputs, so that Go owns all state
// and a checkpoint can hold it.
type training struct {
	network
	variables map[string]*onnx.Value
	// The inputs that describe a [grid].
	slots, flatShape, headShape, bias *onnx.Value
	masks                             []mask
}

// A mask is the input that one place of dropout multiplies by.
type mask struct {
	input *onnx.Value
	rate  float64
	over  axis
}

func newTraining(c Config) *training {
	g := onnx.NewGraph()
	n := &training{
		variables: map[string]*onnx.Value{},
		slots:     g.Input(onnx.Int64), flatShape: g.Input(onnx.Int64), headShape: g.Input(onnx.Int64), bias: g.Input(onnx.Float),
	}
	n.network = network{g, c, n}
	return n
}

func (n *training) weight(name string) *onnx.Value {
	n.variables[name] = n.Variable()
	return n.variables[name]
}

func (n *training) dense(x *onnx.Value, name string) *onnx.Value { return n.linear(x, name) }

// attend lays the tokens out in a [grid], since no gradient flows through a loop.
func (n *training) attend(query, key, value *onnx.Value) *onnx.Value {
	byHead := func(x *onnx.Value) *onnx.Value {
		return n.SwapMiddle(n.Reshape(n.Scatter(x, n.slots, n.flatShape), n.headShape))
	}
	scores := n.Dots(byHead(query), byHead(key), float32(1/math.Sqrt(float64(n.Width/n.Heads))))
	shares := n.dropout(n.Softmax(n.Add(scores, n.bias)), n.Dropout.Attention, overGrid)
	return n.Gather(n.Reshape(n.SwapMiddle(n.MatMul(shares, byHead(value))), n.flatShape), n.slots)
}

func (n *training) dropout(x *onnx.Value, rate float64, over axis) *onnx.Value {
	if rate == 0 {
		return x
	}
	m := mask{n.Input(onnx.Float), rate, over}
	n.masks = append(n.masks, m)
	return n.Scale(x, m.input)
}
