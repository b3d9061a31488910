package onnx

import (
	"math"
	"sync"
)

// The methods in this file are the differentiable operators, each with its gradients beside it.

// Add is a + b. An operand that varies must have the shape of the result.
func (g *Graph) Add(a, b *Value) *Value {
	same := func(dy *Value) *Value { return dy }
	return g.derive(g.derive(g.Op("Add", a, b), a, same), b, same)
}

// Scale multiplies x, element by element, with a factor that does not vary.
func (g *Graph) Scale(x, factor *Value) *Value {
	return g.derive(g.mul(x, factor), x, func(dy *Value) *Value { return g.mul(dy, factor) })
}

// Linear is x·wᵀ + bias for a matrix x, with w laid out as in PyTorch.
func (g *Graph) Linear(x, w, bias *Value) *Value {
	y := g.Op("Gemm", x, w, bias, Attr("transB", 1))
	g.derive(y, x, func(dy *Value) *Value { return g.Op("Gemm", dy, w) })
	// Gemm's own transA would transpose dy again for each panel of x.
	g.derive(y, w, func(dy *Value) *Value { return g.Op("Gemm", g.Op("Transpose", dy), x) })
	return g.derive(y, bias, g.sumRows)
}

// MatMul is a·b over the last two axes of tensors whose other axes are equal.
func (g *Graph) MatMul(a, b *Value) *Value {
	y := g.product(a, 0, b, 0, 1)
	g.derive(y, a, func(dy *Value) *Value { return g.product(dy, 0, b, 1, 1) })
	return g.derive(y, b, func(dy *Value) *Value { return g.product(a, 1, dy, 0, 1) })
}

// Dots is scale·a·bᵀ, over the same axes as [Graph.MatMul].
func (g *Graph) Dots(a, b *Value, scale float32) *Value {
	y := g.product(a, 0, b, 1, scale)
	g.derive(y, a, func(dy *Value) *Value { return g.product(dy, 0, b, 0, scale) })
	return g.derive(y, b, func(dy *Value) *Value { return g.product(dy, 1, a, 0, scale) })
}

// LayerNorm standardises each row of a matrix, then applies gain and bias.
func (g *Graph) LayerNorm(x, gain, bias *Value, epsilon float32) *Value {
	out := g.node("LayerNormalization", 3, x, gain, bias, Attr("epsilon", epsilon))
	y, mean, inverseDeviation := out[0], out[1], out[2]
	standard := sync.OnceValue(func() *Value { return g.mul(g.Op("Sub", x, mean), inverseDeviation) })
	rowMean := func(v *Value) *Value { return g.Op("ReduceMean", v, Attr("axes", []int{1})) }
	g.derive(y, x, func(dy *Value) *Value {
		d := g.mul(dy, gain)
		along := g.mul(standard(), rowMean(g.mul(d, standard())))
		return g.mul(g.Op("Sub", g.Op("Sub", d, rowMean(d)), along), inverseDeviation)
	})
	g.derive(y, gain, func(dy *Value) *Value { return g.sumRows(g.mul(dy, standard())) })
	return g.derive(y, bias, g.sumRows)
}

// Softmax normalises along the last axis.
func (g *Graph) Softmax(x *Value) *Value {
	y := g.Op("Softmax", x)
	return g.derive(y, x, func(dy *Value) *Value {
		return g.mul(y, g.Op("Sub", dy, g.Op("ReduceSum", g.mul(dy, y), g.Ints(-1))))
	})
}

// Gelu is x·Φ(x), with the exact normal distribution.
func (g *Graph) Gelu(x *Value) *Value {
	return g.derive(g.Op("com.microsoft.Gelu", x), x, func(dy *Value) *Value {
		erf := g.Op("Erf", g.mul(x, g.Scalar(1/math.Sqrt2)))
		cdf := g.Op("HardSigmoid", erf, Attr[float32]("alpha", 0.5), Attr[float32]("beta", 0.5)) // (1+erf)/2 in one pass
		bell := g.Op("Exp", g.mul(g.mul(x, x), g.Scalar(-0.5)))
		return g.mul(dy, g.Op("Add", cdf, g.mul(g.mul(x, bell), g.Scalar(1/(math.Sqrt2*math.SqrtPi)))))
	})
}

// Relu is max(x, 0).
func (g *Graph) Relu(x *Value) *Value {
	y := g.Op("Relu", x)
	return g.derive(y, x, func(dy *Value) *Value { return g.mul(dy, g.Op("Sign", y)) })
}

// Tanh is the hyperbolic tangent.
func (g *Graph) Tanh(x *Value) *Value {
	y := g.Op("Tanh", x)
	return g.derive(y, x, func(dy *Value) *Value { return g.mul(dy, g.Op("Sub", g.Scalar(1), g.mul(y, y))) })
}

// Reshape gives x another shape, in which one size may be -1.
func (g *Graph) Reshape(x, shape *Value) *Value {
	return g.derive(g.Op("Reshape", x, shape), x, func(dy *Value) *Value { return g.Op("Reshape", dy, g.Op("Shape", x)) })
}

// SwapMiddle exchanges the two middle axes of four.
func (g *Graph) SwapMiddle(x *Value) *Value {
	swap := func(v *Value) *Value { return g.Op("Transpose", v, Attr("perm", []int{0, 2, 1, 3})) }
	return g.derive(swap(x), x, swap)
}

// Gather picks rows of a matrix. No row may be picked twice: the runtime's scatter-and-add, which
// the gradient would then need, races when threaded.
func (g *Graph) Gather(x, rows *Value) *Value {
	return g.derive(g.Op("Gather", x, rows), x, func(dy *Value) *Value { return g.scatter(dy, rows, g.Op("Shape", x)) })
}

// Scatter puts the rows of x at distinct rows of a zero matrix of the given shape.
func (g *Graph) Scatter(x, rows, shape *Value) *Value {
	return g.derive(g.scatter(x, rows, shape), x, func(dy *Value) *Value { return g.Op("Gather", dy, rows) })
}

func (g *Graph) scatter(x, rows, shape *Value) *Value {
	return g.Op("ScatterND", g.Op("ConstantOfShape", shape), g.Op("Unsqueeze", rows, g.Ints(1)), x)
}

func (g *Graph) mul(a, b *Value) *Value { return g.Op("Mul", a, b) }

func (g *Graph) sumRows(x *Value) *Value {
	return g.Op("ReduceSum", x, g.Ints(0), Attr("keepdims", 0))
}

func (g *Graph) product(a *Value, transposeA int, b *Value, transposeB int, scale float32) *Value {
	return g.Op("com.microsoft.FusedMatMul", a, b, Attr("transA", transposeA), Attr("transB", transposeB), Attr("alpha", scale))
}
