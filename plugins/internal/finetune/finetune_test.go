package finetune

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/modeltest"
	"earlymark/plugins/internal/safetensors"
)

var newSample = flag.Bool("update", false, "rewrite the sample checkpoint")

// tinyJob trains for 3 epochs of 4 steps, the last of them short. Some words come up late.
func tinyJob(t *testing.T) Job {
	return Job{
		Settings: Settings{Epochs: 3, Batch: 3, LearningRate: 1e-2, Warmup: 0.1, Dropout: true},
		Base:     modeltest.Must(encoder.ReadModel(modeltest.Tiny(t, "distilbert"))),
		Labels:   []string{"no", "yes"}, Examples: 10,
		Example: func(i int) encoder.Example {
			return encoder.Example{Tokens: slices.Concat([]int32{2}, slices.Repeat([]int32{int32(8 + i)}, 1+i), []int32{3}), Label: i % 2}
		},
		Seed: 1, Device: "cpu", Threads: 1, Dir: t.TempDir(), Progress: modeltest.Quiet,
	}
}

// trained runs a job to its end, and returns the weights file.
func trained(t *testing.T, j Job) []byte {
	t.Helper()
	if err := j.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return modeltest.Must(os.ReadFile(filepath.Join(j.Dir, encoder.WeightsFile)))
}

// interrupt runs a job until it has done a step.
func interrupt(t *testing.T, j Job, step int64) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	j.Progress = func(done, _ int64, _ string) {
		if done == step {
			cancel()
		}
	}
	if err := j.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
}

func TestTheSeedAloneDecidesTheModel(t *testing.T) {
	want := trained(t, tinyJob(t))
	j := tinyJob(t)
	forward := j.Example
	j.Threads, j.Example = 3, func(i int) encoder.Example { return forward(j.Examples - 1 - i) }
	if !bytes.Equal(trained(t, j), want) {
		t.Error("more threads and another order of the examples gave another model")
	}
	j.Seed = 2
	if bytes.Equal(trained(t, j), want) {
		t.Error("another seed gave the same model")
	}
}

// Only matrices of a real size are split between threads.
func TestRealGradientsIgnoreThreads(t *testing.T) {
	base := modeltest.Must(encoder.ReadModel(modeltest.Real(t, modeltest.DistilBERT)))
	base.Layers = 2
	weights := modeltest.Must(base.Classifier([]string{"0", "1"}, false, rand.New(rand.NewPCG(1, 1))))
	c := modeltest.Oracle(t, "distilbert")
	batches := [][]encoder.Example{c.Batch()[:1], c.Batch(), append(c.Batch(), slices.Repeat([]encoder.Example{{Tokens: c.Tokens[4]}}, 6)...)}
	digests := func(threads int) (list []uint64) {
		learner := modeltest.Must(weights.Learner("cpu", threads))
		defer learner.Close()
		for _, batch := range batches {
			modeltest.Must(learner.Learn(batch, rand.NewPCG(1, 1)))
			for _, g := range learner.Gradients {
				list = append(list, digest(g.Data))
			}
		}
		return list
	}
	want := digests(1)
	for _, threads := range []int{2, 3, 7, 64} {
		if got := digests(threads); !slices.Equal(got, want) {
			t.Errorf("%d threads give other gradients than one", threads)
		}
	}
}

func TestResumedEqualsUnbroken(t *testing.T) {
	want := trained(t, tinyJob(t))
	j := tinyJob(t)
	for _, step := range []int64{1, 4, 6} { // early, between epochs, within one
		interrupt(t, j, step)
	}
	var notes []string
	j.Progress = func(done, total int64, note string) { notes = append(notes, fmt.Sprint(done, "/", total, " ", note)) }
	if !bytes.Equal(trained(t, j), want) {
		t.Error("the resumed training gave another model")
	}
	if len(notes) != 6 || !strings.HasPrefix(notes[0], "7/12 epoch 2 of 3, loss 0.") {
		t.Errorf("progress after resuming: %q", notes)
	}
	if _, err := os.Stat(filepath.Join(j.Dir, checkpointFile)); err == nil {
		t.Error("the checkpoint outlived the training")
	}
}

func TestSampleCheckpointResumes(t *testing.T) {
	j, sample := tinyJob(t), filepath.Join("testdata", checkpointFile)
	if *newSample {
		maker := j
		maker.Dir = "testdata"
		interrupt(t, maker, 11)
	}
	if err := os.WriteFile(filepath.Join(j.Dir, checkpointFile), modeltest.Must(os.ReadFile(sample)), 0o644); err != nil {
		t.Fatal(err)
	}
	var steps []int64
	j.Progress = func(done, _ int64, _ string) { steps = append(steps, done) }
	trained(t, j)
	if !slices.Equal(steps, []int64{12}) {
		t.Errorf("did steps %v, want only the last", steps)
	}
}

func TestForeignCheckpointIsRefused(t *testing.T) {
	j := tinyJob(t)
	interrupt(t, j, 2)
	j.Examples--
	if err := j.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "delete it") {
		t.Errorf("got %v", err)
	}
}

func TestEarlierEpochsAreKept(t *testing.T) {
	j := tinyJob(t)
	j.KeepEpochs = true
	trained(t, j)
	folders := modeltest.Must(filepath.Glob(filepath.Join(j.Dir, "epoch-*")))
	if len(folders) != 2 {
		t.Fatalf("got %q, want two epochs", folders)
	}
	for _, dir := range folders {
		if labels := modeltest.Must(encoder.ReadModel(dir)).Labels; !slices.Equal(labels, j.Labels) {
			t.Errorf("%s has labels %q", dir, labels)
		}
	}
}

func TestDivergenceSavesNoModel(t *testing.T) {
	j := tinyJob(t)
	j.LearningRate = 1e30
	if err := j.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "learning_rate") {
		t.Errorf("got %v", err)
	}
	if _, err := safetensors.Open(filepath.Join(j.Dir, encoder.WeightsFile)); err == nil {
		t.Error("a model was saved")
	}
}
