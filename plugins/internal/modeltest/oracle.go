package modeltest

import (
	"embed"
	"encoding/json"
	"math"
	"testing"

	"earlymark/plugins/internal/encoder"
)

//go:embed testdata/*.json
var cases embed.FS

// A Case is what oracle/oracle.py got from PyTorch for one model.
type Case struct {
	Texts              []string
	Tokens             [][]int32
	Embeddings, Logits [][]float32
	// Labels belong to the first texts, which as one batch gave the Gradients and, trained under
	// Settings, the Losses.
	Labels    []int
	Gradients map[string][]float32
	Settings  json.RawMessage
	Losses    []float64
	// Padded has texts that hold the padding token.
	Padded *Case
}

// Oracle returns the case of this name, such as "tiny-bert" or "bert".
func Oracle(t testing.TB, name string) (c Case) {
	t.Helper()
	text, err := cases.ReadFile("testdata/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Batch returns the labelled texts.
func (c Case) Batch() (batch []encoder.Example) {
	for i, label := range c.Labels {
		batch = append(batch, encoder.Example{Tokens: c.Tokens[i], Label: label})
	}
	return batch
}

// Near fails the test unless the numbers agree to within a tolerance, and logs how far they differ.
func Near[T float32 | float64](t testing.TB, what string, got, want []T, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s: %d numbers, want %d", what, len(got), len(want))
	}
	var worst float64
	for i := range want {
		worst = max(worst, math.Abs(float64(got[i]-want[i])))
	}
	t.Logf("%s: largest difference %.2g", what, worst)
	if !(worst <= tolerance) {
		t.Errorf("%s: off by more than %g", what, tolerance)
	}
}

// Must returns a result, and panics if it came with an error.
func Must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
