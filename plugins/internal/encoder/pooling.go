package encoder

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
)

// A Pooling makes one vector of the states of a text's tokens.
type Pooling struct {
	// Layers is how many of the last layers are added up.
	Layers int `json:"layers"`
	// Mode has the names of sentence-transformers.
	Mode string `json:"mode"`
	// Normalize gives the vector a length of 1.
	Normalize bool `json:"normalize"`
}

// LastFour is the mean over the tokens of the sum of the last four layers.
var LastFour = Pooling{Layers: 4, Mode: "mean"}

// String tells poolings apart. Caches of embeddings are named after it.
func (p Pooling) String() string {
	if p == LastFour {
		return "last four layers"
	}
	return fmt.Sprintf("%s of %d layers, normalized %t", p.Mode, p.Layers, p.Normalize)
}

var poolingModes = []string{"mean", "cls", "max", "mean_sqrt_len_tokens"}

// Check refuses a pooling that is not on offer.
func (p Pooling) Check() error {
	if p.Layers < 1 || !slices.Contains(poolingModes, p.Mode) {
		return fmt.Errorf("the pooling %q is not one of %q", p.Mode, poolingModes)
	}
	return nil
}

// pool takes a matrix with a row for each token.
func (p Pooling) pool(matrix []float32, width int) []float32 {
	vector, tokens := slices.Clone(matrix[:width]), len(matrix)/width
	for row := range slices.Chunk(matrix[width:], width) {
		switch p.Mode {
		case "mean", "mean_sqrt_len_tokens":
			add(vector, row)
		case "max":
			for i, x := range row {
				vector[i] = max(vector[i], x)
			}
		}
	}
	divisor := float32(1)
	switch {
	case p.Normalize:
		divisor = max(gonum.Implementation{}.Snrm2(width, vector, 1), 1e-12)
	case p.Mode == "mean":
		divisor = float32(tokens)
	case p.Mode == "mean_sqrt_len_tokens":
		divisor = float32(math.Sqrt(float64(tokens)))
	}
	for i := range vector {
		vector[i] /= divisor
	}
	return vector
}
