//go:build !amd64

package finetune

func updateVectors(_, _, _, _ []float32, _ *factors) int { return 0 }

func squareVectors([]float32, *[lanes]float32) int { return 0 }
