package embedcache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

const recordSize = 16 + 2*4 + 4

func input(i int) []int32 { return []int32{101, int32(i), 102} }

// run asks a newly opened cache for n inputs, twice over, and returns how many it encoded. The
// encoder fails rather than pass its budget.
func run(t *testing.T, dir, identity string, n, budget int) (encoded int, err error) {
	t.Helper()
	c, err := Open(dir, identity, 2, func(_ context.Context, inputs [][]int32) (vectors [][]float32, err error) {
		if encoded+len(inputs) > budget {
			return nil, errors.New("interrupted")
		}
		encoded += len(inputs)
		for _, tokens := range inputs {
			vectors = append(vectors, []float32{float32(tokens[1]), -0.5})
		}
		time.Sleep(20 * time.Millisecond) // so that concurrent processes overlap
		return vectors, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	vectors, err := c.Vectors(t.Context(), 2*n, func(i int) []int32 { return input(i % n) }, nil)
	for i, vector := range vectors {
		if !slices.Equal(vector, []float32{float32(i % n), -0.5}) {
			t.Fatalf("input %d has the vector %v", i, vector)
		}
	}
	return encoded, err
}

func wantEncoded(t *testing.T, dir, identity string, n, want int) {
	t.Helper()
	if got, err := run(t, dir, identity, n, n); got != want || err != nil {
		t.Errorf("%d of %d inputs were encoded, want %d: %v", got, n, want, err)
	}
}

func vectorFile(t *testing.T, dir string) (string, []byte) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "embeddings", "*.vectors"))
	text, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	return paths[0], text
}

func TestOnceForEachTextAndModel(t *testing.T) {
	dir := t.TempDir()
	wantEncoded(t, dir, "a", 10, 10)
	wantEncoded(t, dir, "a", 15, 5)
	wantEncoded(t, dir, "b", 15, 15)
}

func TestInterruptionKeepsWhatItHas(t *testing.T) {
	dir := t.TempDir()
	kept, err := run(t, dir, "a", 2000, 1500)
	if kept == 0 || err == nil {
		t.Fatalf("%d encoded: %v", kept, err)
	}
	wantEncoded(t, dir, "a", 2000, 2000-kept)
}

func TestDamageCostsOnlyItsRecords(t *testing.T) {
	dir := t.TempDir()
	wantEncoded(t, dir, "a", 10, 10)
	path, text := vectorFile(t, dir)
	text[recordSize+17] ^= 1
	if err := os.WriteFile(path, text[:len(text)-5], 0o600); err != nil {
		t.Fatal(err)
	}
	wantEncoded(t, dir, "a", 10, 2)
	wantEncoded(t, dir, "a", 10, 0)
}

func TestProcessesShareTheWork(t *testing.T) {
	const variable, n = "EMBEDCACHE_TEST_DIR", 8000
	if dir := os.Getenv(variable); dir != "" {
		if _, err := run(t, dir, "a", n, n); err != nil {
			t.Fatal(err)
		}
		return
	}
	dir := t.TempDir()
	failures := make(chan error)
	for range 3 {
		go func() {
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), variable+"="+dir)
			output, err := child.CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w: %s", err, output)
			}
			failures <- err
		}()
	}
	if err := errors.Join(<-failures, <-failures, <-failures); err != nil {
		t.Fatal(err)
	}
	if _, text := vectorFile(t, dir); len(text) != n*recordSize {
		t.Errorf("%d records for %d inputs", len(text)/recordSize, n)
	}
}

func TestVectorsStayOffTheHeap(t *testing.T) {
	const n, width = segmentRecords + 100, 128
	c, err := Open(t.TempDir(), "a", width, func(_ context.Context, inputs [][]int32) (vectors [][]float32, err error) {
		for _, tokens := range inputs {
			vectors = append(vectors, slices.Repeat([]float32{float32(tokens[1])}, width))
		}
		return vectors, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	for _, state := range []string{"new", "cached"} {
		vectors, err := c.Vectors(t.Context(), n, input, nil)
		if err != nil {
			t.Fatal(err)
		}
		var memory runtime.MemStats
		runtime.GC()
		if runtime.ReadMemStats(&memory); memory.HeapAlloc > n*width*4/2 {
			t.Errorf("%s vectors of %d bytes leave %d on the heap", state, n*width*4, memory.HeapAlloc)
		}
		for i, vector := range vectors {
			if len(vector) != width || vector[0] != float32(i) || vector[width-1] != float32(i) {
				t.Fatalf("%s input %d has the vector %v", state, i, vector)
			}
		}
	}
}

func TestReadsTheCommittedSample(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	wantEncoded(t, dir, "sample", 3, 0)
}
