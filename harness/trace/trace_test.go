package trace

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var sampleSteps = []Step{
	{Round: 1, Subjects: []int{0, 1}, Scores: []float64{0.1, -2}, Alerts: []int{1}},
	{Round: 2, Subjects: []int{0}, Scores: []float64{1e-300}},
	{Round: 7, Subjects: []int{1}, Scores: []float64{3}, Alerts: []int{2}},
}

func sample() *Trace {
	return &Trace{Rounds: 7, Finished: true, Subjects: []History{
		{Scores: []float64{0.1, 1e-300}}, {Scores: []float64{-2, 3}, At: []int{1, 7}, Alert: 1}, {Alert: 7},
	}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCommittedSampleOpens(t *testing.T) {
	if diff := cmp.Diff(sample(), must(Read("testdata/v1.trace")), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestCommittedSampleWithAHorizonOpens(t *testing.T) {
	want := sample()
	want.Horizon = Horizon{Posts: 2, Checkpoints: []int{7}}
	if diff := cmp.Diff(want, must(Read("testdata/v2.trace")), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestWriteGivesTheCommittedBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t")
	if err := Write(path, sample()); err != nil {
		t.Fatal(err)
	}
	if !cmp.Equal(must(os.ReadFile(path)), must(os.ReadFile("testdata/v1.trace"))) {
		t.Error("the format has changed; give it a new version")
	}
}

func TestJournalResumesFromAnyCut(t *testing.T) {
	whole := must(os.ReadFile("testdata/v1.trace"))
	path := filepath.Join(t.TempDir(), "t")
	for cut := len(encodeHeader(sample())); cut <= len(whole); cut += 3 {
		if err := os.WriteFile(path, whole[:cut], 0o666); err != nil {
			t.Fatal(err)
		}
		j := must(OpenJournal(path, 3, nil))
		for _, step := range sampleSteps {
			if step.Round > j.Trace.Rounds {
				must(0, j.Append(step))
			}
		}
		must(0, j.Finish())
		must(0, j.Close())
		if !cmp.Equal(must(os.ReadFile(path)), whole) {
			t.Fatalf("cut at %d: the resumed file differs from the unbroken one", cut)
		}
	}
}

func TestDamageNeverPassesAsFinished(t *testing.T) {
	whole := must(os.ReadFile("testdata/v1.trace"))
	for i := range whole {
		damaged := append([]byte(nil), whole...)
		damaged[i] ^= 0x10
		if got, _, err := decode(damaged); err == nil && got.Finished {
			t.Errorf("a flipped bit in byte %d went unnoticed", i)
		}
	}
	if _, _, err := decode([]byte("earlymark trace 3\n")); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a later version gave %v", err)
	}
}

func TestEndedSubjectsKeepTheirLastScore(t *testing.T) {
	got := sample().ScoresAfter(6)
	if got[0] != 1e-300 || got[1] != -2 || got[2] == got[2] {
		t.Errorf("scores after round 6 = %v", got)
	}
	if got := sample().ScoresAfter(8); got != nil {
		t.Errorf("a checkpoint beyond the last round gave %v", got)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/v1.trace")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, size, err := decode(data); err == nil && size > len(data) {
			t.Errorf("read %d of %d bytes", size, len(data))
		}
	})
}

func TestAnyScoresReadBackAsTheyWereAdded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		classes, subjects := []string{"a", "b", "c", "d"}[:random.IntN(5)], 1+random.IntN(4)
		made, latest := New(subjects, classes), make([][]float64, subjects)
		var steps []Step
		var after [][][]float64
		for round := range 1 + random.IntN(8) {
			step := Step{Round: round + 1}
			for subject := range subjects {
				if round > 0 && random.IntN(4) == 0 {
					continue
				}
				latest[subject] = make([]float64, made.Width())
				for k := range latest[subject] {
					latest[subject][k] = random.Float64()
				}
				step.Subjects, step.Scores = append(step.Subjects, subject), append(step.Scores, latest[subject]...)
			}
			made.Add(step)
			steps, after = append(steps, step), append(after, slices.Clone(latest))
		}
		read, _, err := decode(made.Encode())
		if err != nil {
			t.Fatal(err)
		}
		said := slices.DeleteFunc(steps, func(s Step) bool { return s.Subjects == nil && s.Round < made.Rounds })
		if diff := cmp.Diff(said, read.Steps()); diff != "" {
			t.Fatalf("%d classes: %s", len(classes), diff)
		}
		for subject, last := range latest {
			for i := range after {
				if got := read.After(subject, i+1); !slices.Equal(got, after[i][subject]) {
					t.Fatalf("after round %d: got %v, want %v", i+1, got, after[i][subject])
				}
			}
			if class := read.Predictions()[subject]; last[class] != slices.Max(last) {
				t.Fatalf("class %d of %v", class, last)
			}
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	big := New(1400, nil)
	for i := range big.Subjects {
		big.Subjects[i].Scores = make([]float64, 1+i)
	}
	big.Rounds = 1400
	for b.Loop() {
		big.Encode()
	}
}
