package encoder

import (
	"math"

	"earlymark/plugins/internal/onnx"
)

const (
	// weightLevels keeps weights to 7 bits: without VNNI, x86 adds pairs of products in 16 bits, which
	// 8-bit weights would saturate.
	weightLevels = 63
	inputLevels  = 127
	inputZero    = 128
)

// quantizedRows is a matrix as bytes, with a scale for each row. One scale for the whole matrix would
// be faster, and would make a text's result depend on the other texts in its batch.
type quantizedRows struct{ bytes, scales *onnx.Value }

func (n *inference) denseInt8(x *onnx.Value, name string) *onnx.Value {
	zero := n.Constant(onnx.Uint8, nil, []byte{inputZero})
	rows, ok := n.quantized[x]
	if !ok {
		// Each operator is a pass over x, and of these three only the last writes anything of its size.
		across := onnx.Attr("axes", []int{1})
		peaks := n.Op("Max", n.Op("ReduceMax", x, across), n.Op("Neg", n.Op("ReduceMin", x, across)))
		rows.scales = n.Op("Max", n.Op("Div", peaks, n.Scalar(inputLevels)), n.Scalar(1e-30))
		list := n.Op("Reshape", rows.scales, n.Ints(-1))
		rows.bytes = n.Op("QuantizeLinear", x, list, n.Op("Expand", zero, n.Op("Shape", list)), onnx.Attr("axis", 0))
		n.quantized[x] = rows
	}
	shape := n.model.file.Entries[name+".weight"].Shape
	outputs, inputs := shape[0], shape[1]
	weights, scales := quantizeWeights(n.read(name+".weight"), outputs, inputs)
	y := n.Op("com.microsoft.MatMulIntegerToFloat", rows.bytes, n.Constant(onnx.Int8, []int{inputs, outputs}, weights),
		n.Scalar(1), n.Floats(scales, outputs), zero)
	return n.Op("Add", n.Op("Mul", y, rows.scales), n.weight(name+".bias"))
}

// quantizeWeights returns the transpose of w as signed bytes, and a scale for each output.
func quantizeWeights(w []float32, outputs, inputs int) (transposed []byte, scales []float32) {
	transposed, scales = make([]byte, len(w)), make([]float32, outputs)
	for out := range outputs {
		row := w[out*inputs:][:inputs]
		peak := float32(1e-30)
		for _, x := range row {
			peak = max(peak, x, -x)
		}
		scales[out] = peak / weightLevels
		for in, x := range row {
			transposed[in*outputs+out] = byte(int8(math.RoundToEven(float64(x / scales[out]))))
		}
	}
	return transposed, scales
}
