package finetune

import "math"

// factors are the constants of one AdamW step. kernel_amd64.s depends on their order.
type factors struct {
	clip         float32 // scales the gradient
	keep1, take1 float32 // β₁ and 1-β₁
	keep2, take2 float32 // β₂ and 1-β₂
	unbias       float32 // 1/√(1-β₂ᵗ)
	epsilon      float32
	rate         float32 // the learning rate over 1-β₁ᵗ
	shrink       float32 // 1 - learning rate × weight decay
	// Moments smaller than tiny become zero. Those of a rare word would otherwise decay into
	// denormal numbers, which are a hundred times slower, and stay there.
	tiny float32
}

// lanes is how many floats the vector kernels take at once.
const lanes = 8

// updatePlain applies AdamW to weights w with gradients g and moments m and v. The conversions
// forbid fused multiply-adds, so that every machine rounds as the vector kernel does.
func updatePlain(w, g, m, v []float32, f *factors) {
	for i := range w {
		gradient := g[i] * f.clip
		first := float32(m[i]*f.keep1) + float32(gradient*f.take1)
		second := float32(v[i]*f.keep2) + float32(float32(gradient*gradient)*f.take2)
		if max(first, -first) < f.tiny {
			first = 0
		}
		if second < f.tiny {
			second = 0
		}
		m[i], v[i] = first, second
		spread := float32(float32(math.Sqrt(float64(second)))*f.unbias) + f.epsilon
		w[i] = float32(w[i]*f.shrink) - float32(first/spread*f.rate)
	}
}

// squaresPlain adds the square of each x[i] to sums[i%lanes].
func squaresPlain(x []float32, sums *[lanes]float32) {
	for i, value := range x {
		sums[i%lanes] += float32(value * value)
	}
}

func update(w, g, m, v []float32, f *factors) {
	done := updateVectors(w, g, m, v, f)
	updatePlain(w[done:], g[done:], m[done:], v[done:], f)
}

func sumOfSquares(x []float32) (sum float64) {
	var sums [lanes]float32
	squaresPlain(x[squareVectors(x, &sums):], &sums)
	for _, part := range sums {
		sum += float64(part)
	}
	return sum
}
