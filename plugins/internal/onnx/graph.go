// Package onnx builds, differentiates and runs ONNX graphs.
//
// A network is Go code that calls a [Graph]'s methods, so users need no export step, and the same
// code yields the backward pass: stock ONNX Runtime has no gradient operators, but each gradient
// is a few ordinary ones. The handful of protobuf messages involved are written directly.
package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Type is the element type of a tensor, numbered as in onnx.proto.
type Type int

// The element types in use.
const (
	Float Type = 1
	Uint8 Type = 2
	Int8  Type = 3
	Int64 Type = 7
	Bool  Type = 9
)

// A Value is a tensor in a graph.
type Value struct {
	name string
	// varies says that the value depends on a [Graph.Variable], so gradients flow through it.
	varies bool
}

// A Graph is a computation under construction. Make one with [NewGraph].
type Graph struct {
	body   message // the fields of a GraphProto so far
	names  *int    // shared with subgraphs, which see the names of this one
	inputs []*Value
	tape   []step
}

// NewGraph returns an empty graph.
func NewGraph() *Graph { return &Graph{names: new(int)} }

func (g *Graph) value() *Value {
	*g.names++
	return &Value{name: "v" + strconv.Itoa(*g.names)}
}

// Input declares a tensor of any shape that each run supplies.
func (g *Graph) Input(t Type) *Value { return g.input(tensorType(t, nil)) }

// Variable declares a float input that [Graph.Gradients] can differentiate by.
func (g *Graph) Variable() *Value {
	v := g.Input(Float)
	v.varies = true
	return v
}

func (g *Graph) input(typ message) *Value {
	v := g.value()
	g.inputs = append(g.inputs, v)
	g.body = g.body.bytes(11, valueInfo(v, typ))
	return v
}

// Constant embeds a tensor, given as little-endian bytes.
func (g *Graph) Constant(t Type, shape []int, data []byte) *Value {
	return g.initializer(t, shape, message{}.bytes(9, data))
}

// External refers to a float tensor inside a file of [Options.Folder], which spares a copy of it.
func (g *Graph) External(shape []int, file string, offset, length int64) *Value {
	entry := func(key, value string) message { return message{}.text(1, key).text(2, value) }
	return g.initializer(Float, shape, message{}.
		bytes(13, entry("location", file)).
		bytes(13, entry("offset", strconv.FormatInt(offset, 10))).
		bytes(13, entry("length", strconv.FormatInt(length, 10))).
		number(14, 1))
}

func (g *Graph) initializer(t Type, shape []int, tensor message) *Value {
	v := g.value()
	for _, size := range shape {
		tensor = tensor.number(1, size)
	}
	g.body = g.body.bytes(5, tensor.number(2, int(t)).text(8, v.name))
	return v
}

// Floats is a constant tensor of floats.
func (g *Graph) Floats(xs []float32, shape ...int) *Value {
	return g.Constant(Float, shape, littleEndian(xs))
}

// Scalar is a constant float.
func (g *Graph) Scalar(x float32) *Value { return g.Floats([]float32{x}) }

// Ints is a constant list of integers, such as a shape or axes.
func (g *Graph) Ints(xs ...int64) *Value { return g.Constant(Int64, []int{len(xs)}, littleEndian(xs)) }

func littleEndian(numbers any) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, numbers)
	if err != nil {
		panic(err)
	}
	return data
}

// An Argument of an operator is a [*Value] or an [Attribute].
type Argument interface{ addTo(node message) message }

func (v *Value) addTo(node message) message { return node.text(1, v.name) }

// An Attribute is a fixed setting of an operator.
type Attribute message

func (a Attribute) addTo(node message) message { return node.bytes(5, a) }

// Attr names an integer, a float or a list of integers.
func Attr[T int | float32 | []int](name string, value T) Attribute {
	m := message{}.text(1, name)
	switch value := any(value).(type) {
	case float32:
		m = protowire.AppendFixed32(protowire.AppendTag(m, 2, protowire.Fixed32Type), math.Float32bits(value))
		m = m.number(20, 1)
	case int:
		m = m.number(3, value).number(20, 2)
	case []int:
		for _, x := range value {
			m = m.number(8, x)
		}
		m = m.number(20, 7)
	}
	return Attribute(m)
}

const contribDomain = "com.microsoft"

// Op applies any operator of opset 17, or one of the runtime's own such as "com.microsoft.Gelu".
// No gradient flows through it.
func (g *Graph) Op(operator string, args ...Argument) *Value { return g.node(operator, 1, args...)[0] }

func (g *Graph) node(operator string, outputs int, args ...Argument) []*Value {
	var node message
	if name, ok := strings.CutPrefix(operator, contribDomain+"."); ok {
		node, operator = node.text(7, contribDomain), name
	}
	for _, arg := range args {
		node = arg.addTo(node)
	}
	values := make([]*Value, outputs)
	for i := range values {
		values[i] = g.value()
		node = node.text(2, values[i].name)
	}
	g.body = g.body.bytes(1, node.text(3, fmt.Sprint(operator, "_", values[0].name)).text(4, operator))
	return values
}

// ConcatEach evaluates piece for i from 0 to count-1, and joins the float results along an axis.
// The piece is built in a subgraph, which may use the values of g. No gradient flows through it.
func (g *Graph) ConcatEach(count *Value, axis int, piece func(sub *Graph, i *Value) *Value) *Value {
	scalar := func(t Type) message { return tensorType(t, message{}.bytes(2, nil)) }
	sequence := message{}.bytes(4, message{}.bytes(1, tensorType(Float, nil)))

	sub := &Graph{names: g.names}
	i, proceed, pieces := sub.input(scalar(Int64)), sub.input(scalar(Bool)), sub.input(sequence)
	proceed, pieces = sub.Op("Identity", proceed), sub.Op("SequenceInsert", pieces, piece(sub, i))
	body := sub.body.text(2, "each").bytes(12, valueInfo(proceed, scalar(Bool))).bytes(12, valueInfo(pieces, sequence))

	all := g.Op("Loop", count, g.Constant(Bool, nil, []byte{1}), g.Op("SequenceEmpty"),
		Attribute(message{}.text(1, "body").bytes(6, body).number(20, 5)))
	return g.Op("ConcatFromSequence", all, Attr("axis", axis))
}

// model is the ModelProto of a graph with these float outputs.
func (g *Graph) model(outputs []*Value) []byte {
	graph := g.body.text(2, "earlymark")
	for _, v := range outputs {
		graph = graph.bytes(12, valueInfo(v, tensorType(Float, nil)))
	}
	return message{}.number(1, 8).
		bytes(8, message{}.number(2, 17)).
		bytes(8, message{}.text(1, contribDomain).number(2, 1)).
		bytes(7, graph)
}

func valueInfo(v *Value, typ message) message { return message{}.text(1, v.name).bytes(2, typ) }

func tensorType(t Type, shape message) message { return message{}.bytes(1, shape.number(1, int(t))) }
