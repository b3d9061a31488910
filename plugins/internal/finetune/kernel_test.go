package finetune

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func digest(numbers []float32) (sum uint64) {
	for _, x := range numbers {
		sum = sum*1099511628211 + uint64(math.Float32bits(x))
	}
	return sum
}

func TestVectorKernelsEqualPlainOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	f := factors{0.7, beta1, 1 - beta1, beta2, 1 - beta2, 3, epsilon, 1e-3, 0.999, 1e-30}
	for _, n := range []int{0, 1, 7, 8, 9, 64, 1003} {
		var fast, plain [4][]float32
		for i := range fast {
			for range n {
				x := float32(random.NormFloat64() * math.Pow(10, -40*random.Float64()))
				if i == 3 {
					x = max(x, -x) // a second moment
				}
				fast[i] = append(fast[i], x)
			}
			plain[i] = slices.Clone(fast[i])
		}
		update(fast[0], fast[1], fast[2], fast[3], &f)
		updatePlain(plain[0], plain[1], plain[2], plain[3], &f)
		for i := range fast {
			if digest(fast[i]) != digest(plain[i]) {
				t.Errorf("%d numbers: array %d differs", n, i)
			}
		}
		var sums [lanes]float32
		squaresPlain(plain[1], &sums)
		var want float64
		for _, sum := range sums {
			want += float64(sum)
		}
		if got := sumOfSquares(fast[1]); got != want {
			t.Errorf("%d numbers: squares add up to %g, want %g", n, got, want)
		}
	}
}
