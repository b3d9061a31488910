package finetune

import "golang.org/x/sys/cpu"

// updateVectors does what updatePlain does for a leading part of the slices, and returns its length.
func updateVectors(w, g, m, v []float32, f *factors) int {
	n := vectorPart(len(w))
	if n > 0 {
		updateAVX(&w[0], &g[:n][0], &m[:n][0], &v[:n][0], n, f)
	}
	return n
}

// squareVectors does what squaresPlain does for a leading part of x, and returns its length.
func squareVectors(x []float32, sums *[lanes]float32) int {
	n := vectorPart(len(x))
	if n > 0 {
		squaresAVX(&x[0], n, sums)
	}
	return n
}

func vectorPart(n int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return n - n%lanes
}

//go:noescape
func updateAVX(w, grad, m, v *float32, n int, f *factors)

//go:noescape
func squaresAVX(x *float32, n int, sums *[lanes]float32)
