package lrbert

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/modeltest"
)

// A sentenceCase is what modeltest/oracle/sentence.py got from sentence-transformers.
type sentenceCase struct {
	Files      map[string]json.RawMessage
	Texts      []string
	Embeddings []float32
}

func sentenceCases(t *testing.T) (cases []sentenceCase) {
	if err := json.Unmarshal(modeltest.Must(os.ReadFile("testdata/sentence.json")), &cases); err != nil {
		t.Fatal(err)
	}
	return cases
}

// folder writes the tiny model with a case's files, some of them changed.
func (c sentenceCase) folder(t *testing.T, changes map[string]string) string {
	dir, files := modeltest.Tiny(t, "bert"), maps.Clone(c.Files)
	for name, text := range changes {
		files[name] = []byte(text)
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func embed(t *testing.T, options sdk.Options, texts []string) []float32 {
	o := modeltest.Must(decode(sdk.Config{Options: options}))
	e := modeltest.Must(o.openEmbedder(sdk.Setup{CacheDir: t.TempDir()}, modeltest.Must(o.recipe())))
	defer e.close()
	input := func(i int) []int32 { return e.inputs.Next([]sdk.Post{{Text: texts[i]}})[0] }
	return slices.Concat(modeltest.Must(e.cache.Vectors(t.Context(), len(texts), input, nil))...)
}

func TestEmbeddingsAreThoseOfSentenceTransformers(t *testing.T) {
	cases := sentenceCases(t)
	for i, c := range cases {
		modeltest.Near(t, fmt.Sprint("case ", i), embed(t, sdk.Options{"model": c.folder(t, nil)}, c.Texts), c.Embeddings, 1e-5)
	}
	older := cases[1].folder(t, map[string]string{
		"sentence_bert_config.json": `{"max_seq_length": 12}`, "tokenizer_config.json": `{"model_max_length": 1e30}`,
		"1_Pooling/config.json": `{"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true}`,
	})
	modeltest.Near(t, "older files", embed(t, sdk.Options{"model": older}, cases[1].Texts), cases[1].Embeddings, 1e-5)
	unprompted := cases[2].folder(t, map[string]string{"config_sentence_transformers.json": "{}"})
	modeltest.Near(t, "prefix", embed(t, sdk.Options{"model": unprompted, "prefix": "query. "}, cases[2].Texts), cases[2].Embeddings, 1e-5)
}

func TestStoredModelsKeepTheirRecipe(t *testing.T) {
	dir, plain := sentenceCases(t)[1].folder(t, nil), modeltest.Tiny(t, "bert")
	s := sdk.Setup{Config: sdk.Config{Task: sdk.Early}, Classes: []string{"0", "1"}, ModelDir: "testdata", CacheDir: t.TempDir()}
	s.Options = sdk.Options{"model": dir, "preprocess": true}
	lastFour := golden["1.1+onnxruntime.1.26.0"]["none fp32"]
	modeltest.Near(t, "format 1", score(t, s, probes...), lastFour, 1e-3)

	own := trained(t, sdk.Early, s.Options)
	s.ModelDir, s.Options = "testdata/format2", sdk.Options{"model": plain, "preprocess": true}
	modeltest.Near(t, "format 2", score(t, s, probes...), score(t, own, probes...), 1e-3)

	asked := trained(t, sdk.Early, sdk.Options{"model": dir, "preprocess": true, "pooling": "last4"})
	modeltest.Near(t, "last4", score(t, asked, probes...), lastFour, 1e-3)

	files := modeltest.Must(Plugin{}.Describe(own.Config)).Files
	for _, name := range []string{"modules.json", "1_Pooling/config.json", "sentence_bert_config.json", "config_sentence_transformers.json"} {
		if !slices.Contains(files, filepath.Join(dir, name)) {
			t.Errorf("%s is not among the files %q", name, files)
		}
	}
}

func TestOtherRecipesAreRefused(t *testing.T) {
	for want, changes := range map[string]map[string]string{
		"Pooling, Dense":  {"modules.json": `[{"type": "a.Transformer"}, {"type": "a.Pooling"}, {"type": "a.Dense"}]`},
		"below it":        {"modules.json": `[{"type": "a.Transformer"}, {"type": "a.Pooling", "path": "../other"}]`},
		`"cls and max"`:   {"1_Pooling/config.json": `{"pooling_mode": ["cls", "max"]}`},
		`"lasttoken"`:     {"1_Pooling/config.json": `{"pooling_mode_lasttoken": true}`},
		"leaves a prefix": {"1_Pooling/config.json": `{"include_prompt": false}`},
	} {
		config := sdk.Config{Options: sdk.Options{"model": sentenceCases(t)[2].folder(t, changes)}}
		err := Plugin{}.Train(t.Context(), sdk.Training{Setup: sdk.Setup{Config: config}})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `pooling = "last4"`) {
			t.Errorf("got %v, want %q and the remedy", err, want)
		}
	}
}
