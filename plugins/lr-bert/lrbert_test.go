package lrbert

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/harness/sdk"
	"earlymark/harness/sdk/sdktest"
	"earlymark/plugins/internal/modeltest"
	"earlymark/plugins/internal/sentence"
)

var colours = []string{"blue", "green", "red"}

// trained has learnt that the colour in a post gives its class.
func trained(t *testing.T, task sdk.Task, options sdk.Options) sdk.Setup {
	t.Helper()
	s := sdk.Setup{Config: sdk.Config{Task: task, Options: options}, Classes: colours, ModelDir: t.TempDir(), CacheDir: t.TempDir(), Threads: 2}
	if task == sdk.Early {
		s.Classes = []string{"0", "1"}
	}
	var subjects []sdk.Subject
	for label := range s.Classes {
		for _, rest := range []string{"", " 1", " 22", "!"} {
			subjects = append(subjects, sdk.Subject{Label: label, Posts: []sdk.Post{{Text: colours[label] + rest}, {Text: colours[label]}}})
		}
	}
	if err := (Plugin{}).Train(t.Context(), sdk.Training{Setup: s, Subjects: subjects, Progress: modeltest.Quiet}); err != nil {
		t.Fatal(err)
	}
	return s
}

// score replays one subject's posts, and returns all the scores.
func score(t *testing.T, s sdk.Setup, texts ...string) (scores []float64) {
	scorer := modeltest.Must(Plugin{}.Load(t.Context(), s))
	for i, text := range texts {
		answer := modeltest.Must(scorer.Score(t.Context(), sdk.Round{Number: i + 1, Posts: []sdk.Post{{Text: text}}}))
		scores = append(scores, answer.Scores...)
	}
	return scores
}

func TestKeepsThePromisesOfAPlugin(t *testing.T) {
	for task, family := range map[sdk.Task]string{sdk.Early: "roberta", sdk.Classify: "distilbert"} {
		options := sdk.Options{"model": modeltest.Tiny(t, family), "concat": "concat2"}
		sdktest.Run(t, Plugin{}, sdk.Config{Task: task, Options: options})
	}
}

func TestLearnsToClassify(t *testing.T) {
	s := trained(t, sdk.Classify, sdk.Options{"model": modeltest.Tiny(t, "bert"), "c": 100})
	modeltest.Near(t, "probabilities", score(t, s, "red", "blue"), []float64{0, 0, 1, 1, 0, 0}, 0.1)
}

// The results store trusts Version, so a change that moves these scores must come with a new one:
// raise it in this package or encoder, and add a row. Never edit a row.
var golden = map[string]map[string][]float64{
	"1.1+onnxruntime.1.26.0": {
		"concat1 fp32": {3.55965, -1.9304, 3.18833},
		"concat2 fp32": {3.79276, -2.33341, 3.35638},
		"none fp32":    {3.086, -4.36432, 1.945},
		"none int8":    {3.0832, -4.40661, 1.88471},
	},
	"2.1+onnxruntime.1.26.0": {
		"concat1 fp32": {3.55965, -1.9304, 3.18833},
		"concat2 fp32": {3.79276, -2.33341, 3.35638},
		"none fp32":    {3.086, -4.36432, 1.945},
		"none int8":    {3.0832, -4.40661, 1.88471},
	},
}

var probes = []string{"Green, 42!", "#blue 😀", strings.Repeat("green ", 200)}

func TestScoresChangeOnlyWithTheVersion(t *testing.T) {
	for _, c := range []struct {
		concat, precision string
		tolerance         float64
	}{{"none", "fp32", 1e-3}, {"concat1", "fp32", 1e-3}, {"concat2", "fp32", 1e-3}, {"none", "int8", 0.05}} {
		s := trained(t, sdk.Early, sdk.Options{"model": modeltest.Tiny(t, "bert"), "concat": c.concat, "n": 2, "precision": c.precision, "preprocess": true})
		version, name, got := modeltest.Must(Plugin{}.Describe(s.Config)).Version, c.concat+" "+c.precision, score(t, s, probes...)
		t.Logf("%s, %q: %.5f,", version, name, got)
		modeltest.Near(t, name, got, golden[version][name], c.tolerance)
	}
}

// testdata holds the first model of the test above.
func TestReadsTheCommittedModelOnItsOwnEncoderOnly(t *testing.T) {
	options := sdk.Options{"model": modeltest.Tiny(t, "bert"), "preprocess": true}
	s := sdk.Setup{Config: sdk.Config{Task: sdk.Early, Options: options}, Classes: []string{"0", "1"}, ModelDir: "testdata", ScratchDir: t.TempDir()}
	modeltest.Near(t, "scores", score(t, s, probes...), golden["1.1+onnxruntime.1.26.0"]["none fp32"], 1e-3)

	options["model"] = modeltest.Tiny(t, "distilbert")
	if _, err := (Plugin{}).Load(t.Context(), s); err == nil || !strings.Contains(err.Error(), "name that encoder") {
		t.Errorf("on another encoder: %v", err)
	}
}

func TestCachedTextsNeedNoEncoder(t *testing.T) {
	s := trained(t, sdk.Early, sdk.Options{"model": modeltest.Tiny(t, "bert")})
	want := score(t, s, "a new text")
	for _, path := range modeltest.Must(filepath.Glob(filepath.Join(s.CacheDir, "*", "*"))) {
		if strings.Contains(string(modeltest.Must(os.ReadFile(path))), "green") {
			t.Errorf("%s holds text", path)
		}
	}
	modeltest.Near(t, "from the cache", score(t, s, "A new  text"), want, 0)

	for precision, cached := range map[string]bool{"fp32": true, "int8": false} {
		s.Options["precision"] = precision
		e := modeltest.Must(modeltest.Must(decode(s.Config)).openEmbedder(s, sentence.Plain))
		inputs := e.inputs.Next([]sdk.Post{{Text: "green 22"}, {Subject: 1, Text: "a new text"}})
		modeltest.Must(e.cache.Vectors(t.Context(), len(inputs), func(i int) []int32 { return inputs[i] }, nil))
		if started := e.running != nil; started == cached || e.close() != nil {
			t.Errorf("%s: the encoder started: %v", precision, started)
		}
	}
}

func TestEmbeddingsAreThoseOfTransformers(t *testing.T) {
	modeltest.Real(t, modeltest.BERT)
	oracle := modeltest.Oracle(t, "bert")
	e := modeltest.Must(modeltest.Must(decode(sdk.Config{})).openEmbedder(sdk.Setup{CacheDir: t.TempDir(), Threads: 2}, sentence.Plain))
	defer e.close()
	input := e.inputs.Next([]sdk.Post{{Text: oracle.Texts[0]}})[0]
	vectors := modeltest.Must(e.cache.Vectors(t.Context(), 1, func(int) []int32 { return input }, nil))
	modeltest.Near(t, "embedding", vectors[0], oracle.Embeddings[0], 1e-4)
}

func TestDescribesThePaperBeforeTheDownload(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	d := modeltest.Must(Plugin{}.Describe(sdk.Config{Task: sdk.Early}))
	if points := len(d.Grid["min"]) * len(d.Grid["max"]) * len(d.Grid["c"]); points != 1500 || d.Options.(options).C != 1 {
		t.Errorf("%d grid points and the options %+v", points, d.Options)
	}
	for name, value := range map[string]any{"c": -1, "concat": "all", "n": 0, "precision": "fp16", "device": "gpu", "max_tokens": 1, "pooling": "mean"} {
		if _, err := (Plugin{}).Describe(sdk.Config{Options: sdk.Options{name: value}}); err == nil || !strings.Contains(err.Error(), name+`"`) {
			t.Errorf("%s = %v: got %v", name, value, err)
		}
	}
}
