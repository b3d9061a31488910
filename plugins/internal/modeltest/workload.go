package modeltest

import (
	"encoding/json"
	"os"
	"syscall"
	"testing"
	"time"
)

// A Workload is what bench/models/compare.py gives both to the peers and to the Go benchmarks.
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

// Time runs a benchmark's work once, and prints for compare.py what it took and what it gave.
func Time(b *testing.B, work func() any) {
	wall, cpu := time.Now(), cpuTime()
	output := work()
	report := map[string]any{"wall": time.Since(wall).Seconds(), "cpu": (cpuTime() - cpu).Seconds(), "output": output}
	if err := json.NewEncoder(os.Stdout).Encode(report); err != nil {
		b.Fatal(err)
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
