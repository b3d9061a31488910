package modeltest

import (
	"encoding/json"
	"os"
	"testing"
)

// A Workload is what bench/models/compare.py gives both to PyTorch and to the Go benchmarks.
type Workload struct {
	Model     string
	Threads   int
	Precision string
	// Batch is the number of texts in a training step.
	Batch  int
	Tokens [][]int32
}

// ReadWorkload reads the file that EARLYMARK_WORKLOAD names, and skips the benchmark without one.
func ReadWorkload(b *testing.B) (w Workload) {
	path := os.Getenv("EARLYMARK_WORKLOAD")
	if path == "" {
		b.Skip("run it through bench/models/compare.py")
	}
	if err := json.Unmarshal(Must(os.ReadFile(path)), &w); err != nil {
		b.Fatal(err)
	}
	return w
}
