package logreg

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func sparse(d Dense) Sparse {
	s := Sparse{Width: d.width(), Rows: make([]SparseRow, len(d))}
	for i, row := range d {
		for column, x := range row {
			if r := &s.Rows[i]; x != 0 {
				r.Columns, r.Values = append(r.Columns, int32(column)), append(r.Values, x)
			}
		}
	}
	return s
}

func fit(t testing.TB, p Problem) Model {
	t.Helper()
	m, err := p.Fit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAgreesWithScikitLearn(t *testing.T) {
	var cases []struct {
		C                      float64
		Rows                   Dense
		Labels                 []int
		Weights, Probabilities []float64
		Model                  Model
	}
	text, err := os.ReadFile("testdata/oracle.json")
	if err := errors.Join(err, json.Unmarshal(text, &cases)); err != nil || len(cases) == 0 {
		t.Fatal(err)
	}
	near := cmpopts.EquateApprox(0, 2e-4)
	for i, c := range cases {
		for _, rows := range []Rows{c.Rows, sparse(c.Rows)} {
			m := fit(t, Problem{Rows: rows, Labels: c.Labels, Classes: make([]string, len(c.Probabilities)), Weights: c.Weights, C: c.C})
			if diff := cmp.Diff(c.Model, m, near) + cmp.Diff(c.Probabilities, Scores(len(c.Probabilities), m.Logits(rows, 0)), near); diff != "" {
				t.Errorf("case %d, %T:\n%s", i, rows, diff)
			}
		}
	}
}

// generate imitates embeddings: a large mean, a few dominant directions, and a weak signal.
func generate(n, width int) Problem {
	random := rand.New(rand.NewPCG(1, 2))
	rows, labels := make(Dense, n), make([]int, n)
	for i := range rows {
		rows[i], labels[i] = make([]float32, width), min(random.IntN(8)/7, 1)
		common := [4]float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), 0.1 * float64(labels[i])}
		for f := range rows[i] {
			rows[i][f] = float32(float64(f%5) + 2*common[f%4] + random.NormFloat64()/float64(1+f%7))
		}
	}
	return Problem{Rows: rows, Labels: labels, Classes: []string{"0", "1"}, C: 1}
}

func TestThreadsChangeNothing(t *testing.T) {
	p := generate(6000, 20)
	one := fit(t, p)
	p.Threads = 5
	if diff := cmp.Diff(one, fit(t, p)); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	p := generate(50, 3)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Fit(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	clear(p.Labels)
	if _, err := p.Fit(t.Context()); err == nil || !strings.Contains(err.Error(), `no training post has the label "1"`) {
		t.Errorf("one label: %v", err)
	}
}

// BenchmarkMillion is the size of lr-bert on the eRisk training set.
func BenchmarkMillion(b *testing.B) {
	p := generate(1_000_000, 768)
	p.Threads = runtime.GOMAXPROCS(0)
	for b.Loop() {
		fit(b, p)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e9, "peak-GB")
}
