package classifier_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/sdk"
	"earlymark/plugins/bert"
	"earlymark/plugins/distilbert"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/modeltest"
)

type plugin interface {
	sdk.Plugin
	sdk.Preparer
	sdk.Trainer
}

var (
	plugins = map[string]plugin{"bert": bert.Plugin, "distilbert": distilbert.Plugin}
	binary  = []string{"0", "1"}
	colours = []string{"blue", "green", "red"}
)

func setup(t *testing.T, task sdk.Task, classes []string, options sdk.Options) sdk.Setup {
	return sdk.Setup{Config: sdk.Config{Task: task, Options: options}, Seed: 1, Classes: classes, ModelDir: t.TempDir(), Threads: 2}
}

func posts(texts ...string) (list []sdk.Post) {
	for i, text := range texts {
		list = append(list, sdk.Post{Subject: i, Text: text})
	}
	return list
}

// train teaches that the colour in a post gives its class.
func train(t *testing.T, p plugin, s sdk.Setup) {
	t.Helper()
	var subjects []sdk.Subject
	for label := range s.Classes {
		for _, rest := range []string{"", " 1", " 22", "!"} {
			subjects = append(subjects, sdk.Subject{Label: label, Posts: posts(colours[label] + rest)})
		}
	}
	if err := p.Train(t.Context(), sdk.Training{Setup: s, Subjects: subjects, Progress: modeltest.Quiet}); err != nil {
		t.Fatal(err)
	}
}

// score plays rounds, and returns the scores of the last.
func score(t *testing.T, p plugin, s sdk.Setup, rounds ...sdk.Round) (scores []float64) {
	scorer := modeltest.Must(p.Load(t.Context(), s))
	for _, round := range rounds {
		scores = modeltest.Must(scorer.Score(t.Context(), round)).Scores
	}
	return scores
}

func round(texts ...string) sdk.Round { return sdk.Round{Number: 1, Posts: posts(texts...)} }

func TestBothPluginsLearnBothTasks(t *testing.T) {
	for family, p := range plugins {
		t.Run(family, func(t *testing.T) {
			options := sdk.Options{"model": modeltest.Tiny(t, family), "epochs": 60, "learning_rate": 1e-2, "dropout": false}
			s := setup(t, sdk.Classify, colours, options)
			train(t, p, s)
			modeltest.Near(t, "classify", score(t, p, s, round("red", "blue")), []float64{0, 0, 1, 1, 0, 0}, 0.2)
			s = setup(t, sdk.Early, binary, options)
			train(t, p, s)
			modeltest.Near(t, "early", score(t, p, s, round("green", "blue")), []float64{1, 0}, 0.2)
		})
	}
}

// The results store trusts Version, so a change that moves these scores must come with a new one:
// raise it in this package, encoder or finetune, and add a row. Never edit a row.
func TestScoresChangeOnlyWithTheVersion(t *testing.T) {
	golden := map[string]map[string][]float64{
		"1.1.1+onnxruntime.1.26.0": {
			"bert fp32":       {0.4966514, 0.4941795},
			"bert int8":       {0.4966272, 0.4941715},
			"distilbert fp32": {0.4969854, 0.4969631},
			"distilbert int8": {0.4969886, 0.4969588},
		},
	}
	for family, p := range plugins {
		for precision, tolerance := range map[string]float64{"fp32": 1e-5, "int8": 3e-4} {
			s := setup(t, sdk.Early, binary, sdk.Options{
				"model": modeltest.Tiny(t, family), "learning_rate": 5e-3, "batch": 3, "weight_decay": 0.1,
				"precision": precision, "preprocess": true, "concat": "concat1",
			})
			train(t, p, s)
			got := score(t, p, s, round("Green, 42!", ""), round("#red 😀", strings.Repeat("blue ", 200)))
			version := modeltest.Must(p.Describe(s.Config)).Version
			t.Logf("%s, %s %s: %.7f", version, family, precision, got)
			modeltest.Near(t, family+" "+precision, got, golden[version][family+" "+precision], tolerance)
		}
	}
}

func TestCatchUpRoundsFeedTheHistory(t *testing.T) {
	s := setup(t, sdk.Early, binary, sdk.Options{"model": modeltest.Tiny(t, "bert", "a", "b"), "epochs": 0, "concat": "concat2"})
	missed := round("red")
	missed.CatchUp = true
	modeltest.Near(t, "scores", score(t, bert.Plugin, s, missed, round("blue")), score(t, bert.Plugin, s, round("blue red")), 0)
}

func TestOutputsAreMatchedToClassesByName(t *testing.T) {
	p, post := bert.Plugin, round("some text")
	ready := func(labels ...string) sdk.Options {
		return sdk.Options{"model": modeltest.Tiny(t, "bert", labels...), "epochs": 0}
	}
	want := score(t, p, setup(t, sdk.Classify, colours, ready(colours...)), post)
	slices.Reverse(want)
	reversed := ready("RED", "Green", "blue")
	modeltest.Near(t, "own names", score(t, p, setup(t, sdk.Classify, colours, reversed), post), want, 0)

	unnamed := ready("LABEL_0", "LABEL_1", "LABEL_2")
	if _, err := p.Load(t.Context(), setup(t, sdk.Classify, colours, unnamed)); err == nil || !strings.Contains(err.Error(), `set the option "labels"`) {
		t.Errorf("unnamed outputs: got %v", err)
	}
	unnamed["labels"] = []string{"red", "green", "blue"}
	modeltest.Near(t, "given names", score(t, p, setup(t, sdk.Classify, colours, unnamed), post), want, 0)

	// Training goes on from the same last layer, and learns the right class for each of its outputs.
	unnamed["epochs"], unnamed["learning_rate"] = 1, 1e-9
	s := setup(t, sdk.Classify, colours, unnamed)
	train(t, p, s)
	modeltest.Near(t, "barely trained", score(t, p, s, post), want, 1e-5)
	unnamed["epochs"], unnamed["learning_rate"], unnamed["dropout"] = 40, 1e-2, false
	train(t, p, s)
	modeltest.Near(t, "trained", score(t, p, s, round("blue")), []float64{1, 0, 0}, 0.2)
}

func TestFineTunedFolderReadsInputsAsInItsTraining(t *testing.T) {
	p, post := bert.Plugin, round("red 12345 green blue red green blue")
	s := setup(t, sdk.Early, binary, sdk.Options{
		"model": modeltest.Tiny(t, "bert"), "epochs": 2, "keep_epochs": true, "learning_rate": 1e-2,
		"max_tokens": 7, "concat": "concat1", "n": 2, "preprocess": []string{"digits"},
	})
	train(t, p, s)
	sample := string(modeltest.Must(os.ReadFile("testdata/inputs.json")))
	for _, dir := range []string{"", "epoch-1"} {
		if got := string(modeltest.Must(os.ReadFile(filepath.Join(s.ModelDir, dir, "inputs.json")))); strings.Replace(got, `"prefix":"",`, "", 1) != sample {
			t.Errorf("%q has the inputs %s", dir, got)
		}
	}
	if err := os.WriteFile(filepath.Join(s.ModelDir, "inputs.json"), []byte(sample), 0o644); err != nil { // from before "prefix"
		t.Fatal(err)
	}
	ready := func(options sdk.Options) float64 {
		options["epochs"] = 0
		return score(t, p, setup(t, sdk.Early, binary, options), post)[0]
	}
	want := score(t, p, s, post)[0]
	modeltest.Near(t, "as a model", []float64{ready(sdk.Options{"model": s.ModelDir})}, []float64{want}, 1e-15)
	if ready(sdk.Options{"model": s.ModelDir, "preprocess": false}) == want {
		t.Error("the run's own option did not count")
	}
}

func TestTrainedFolderNeedsNoBaseModel(t *testing.T) {
	p := bert.Plugin
	s := setup(t, sdk.Early, binary, sdk.Options{"model": modeltest.Tiny(t, "bert")})
	train(t, p, s)
	want := score(t, p, s, round("red"))
	s.Trained, s.Options["model"] = true, filepath.Join(t.TempDir(), "gone")
	d := modeltest.Must(p.Describe(s.Config))
	if err := p.Prepare(t.Context(), s.Config, modeltest.Quiet); err != nil || len(d.Files) > 0 {
		t.Errorf("got %v and the files %q", err, d.Files)
	}
	modeltest.Near(t, "scores", score(t, p, s, round("red")), want, 0)
}

// The harness refuses an option that the description leaves out, and stored manifests hold this one.
func TestAnEmptyEnsembleIsKnownOnlyWhereGiven(t *testing.T) {
	for _, options := range []sdk.Options{{}, {"ensemble": []any{}}} {
		d := modeltest.Must(bert.Plugin.Describe(sdk.Config{Task: sdk.Early, Options: options, Trained: true}))
		if text := string(modeltest.Must(json.Marshal(d.Options))); strings.Contains(text, `"ensemble":[]`) != (len(options) > 0) {
			t.Errorf("given %v, it has the options %s", options, text)
		}
	}
}

func TestClassifierFineTunedElsewhere(t *testing.T) {
	modeltest.Real(t, modeltest.Sentiment)
	c := modeltest.Oracle(t, "sentiment")
	var positive, negative []float64
	for _, logits := range c.Logits {
		logs := encoder.LogSoftmax(logits)
		negative, positive = append(negative, math.Exp(logs[0])), append(positive, math.Exp(logs[1]))
	}
	s := setup(t, sdk.Early, binary, sdk.Options{"model": modeltest.Sentiment, "epochs": 0})
	if d := modeltest.Must(distilbert.Plugin.Describe(s.Config)); d.Trains || len(d.Files) < 3 {
		t.Errorf("Trains is %v and Files are %q", d.Trains, d.Files)
	}
	modeltest.Near(t, "second output", score(t, distilbert.Plugin, s, round(c.Texts...)), positive, 1e-5)
	s.Options["labels"] = []string{"1", "0"}
	modeltest.Near(t, "first output", score(t, distilbert.Plugin, s, round(c.Texts...)), negative, 1e-5)
}

func TestDefaultsAreThePapers(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir()) // Describe must work before the download
	for family, wants := range map[string][]string{
		"bert":       {`"max_tokens":40`, `"epochs":3,"batch":8,"learning_rate":0.00002`},
		"distilbert": {`"max_tokens":512`, `"epochs":3,"batch":16,"learning_rate":0.00005,"warmup":0,`},
	} {
		d := modeltest.Must(plugins[family].Describe(sdk.Config{Task: sdk.Early}))
		options := string(modeltest.Must(json.Marshal(d.Options)))
		for _, want := range wants {
			if !strings.Contains(options, want) {
				t.Errorf("%s: %s lacks %s", family, options, want)
			}
		}
		if points := len(d.Grid["min"]) * len(d.Grid["max"]) * len(d.Grid["c"]); points != 17*11*15 || !d.Trains {
			t.Errorf("%s: %d grid points, Trains is %v", family, points, d.Trains)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	model := modeltest.Tiny(t, "bert")
	for _, c := range []struct {
		name  string
		value any
	}{
		{"epochs", -1}, {"epochs", 0}, {"epochs", 1.5}, {"batch", 0}, {"learning_rate", 0}, {"learning_rate", 2e5}, {"warmup", 500}, {"weight_decay", -1},
		{"max_tokens", 2}, {"precision", "fp16"}, {"device", "gpu"}, {"concat", "all"}, {"labels", binary}, {"dropout", 0.1},
		{"ensemble", []string{model}},
	} {
		_, err := bert.Plugin.Describe(sdk.Config{Task: sdk.Early, Options: sdk.Options{"model": model, c.name: c.value}})
		if err == nil || !strings.Contains(err.Error(), c.name+`"`) {
			t.Errorf("%s = %v: got %v", c.name, c.value, err)
		}
	}
}
