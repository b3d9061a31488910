package encoder_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/modeltest"
	"earlymark/plugins/internal/safetensors"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestUnsupportedModelsAreRefused(t *testing.T) {
	dir := modeltest.Tiny(t, "bert")
	path := filepath.Join(dir, encoder.ConfigFile)
	config := strings.TrimSuffix(string(modeltest.Must(os.ReadFile(path))), "}")
	for setting, want := range map[string]string{
		`"model_type": "mpnet"`:                     `config.json: model_type "mpnet" is not supported`,
		`"hidden_act": "relu"`:                      `activation "relu"`,
		`"position_embedding_type": "relative_key"`: `"relative_key" is not supported`,
		`"is_decoder": true`:                        "a decoder",
		`"num_attention_heads": 0`:                  "sizes must be positive",
		`"num_hidden_layers": 5`:                    "no tensor bert.encoder.layer.4.",
		`"intermediate_size": 32`:                   "has shape [24 16], but config.json asks for [32 16]",
	} {
		if err := os.WriteFile(path, []byte(config+","+setting+"}"), 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := encoder.ReadModel(dir)
		wantError(t, err, want)
	}
}

func TestOldNamesBehindALink(t *testing.T) {
	dir, want := modeltest.Tiny(t, "bert"), modeltest.Oracle(t, "tiny-bert")
	tensors := read(dir).Zeros()
	old := strings.NewReplacer("bert.", "", "Norm.weight", "Norm.gamma", "Norm.bias", "Norm.beta")
	for i, tensor := range tensors {
		modeltest.Fill(tensor)
		tensors[i].Name = old.Replace(tensor.Name)
	}
	link, blob := filepath.Join(dir, encoder.WeightsFile), filepath.Join(t.TempDir(), "blob")
	if err := errors.Join(safetensors.Write(blob, tensors, nil), os.Remove(link), os.Symlink(blob, link)); err != nil {
		t.Fatal(err)
	}
	near(t, "embeddings", encode(t, lastFour(read(dir)), fp32, want.Tokens), want.Embeddings, 1e-5)
}

func TestShardsBehindLinks(t *testing.T) {
	dir, want := modeltest.Tiny(t, "bert"), modeltest.Oracle(t, "tiny-bert")
	shards, index := map[string][]safetensors.Tensor{}, map[string]string{}
	for i, tensor := range read(dir).Zeros() {
		modeltest.Fill(tensor)
		name := fmt.Sprintf("model-%05d-of-00003.safetensors", 1+i%3)
		shards[name], index[tensor.Name] = append(shards[name], tensor), name
	}
	err := errors.Join(os.Remove(filepath.Join(dir, encoder.WeightsFile)),
		os.WriteFile(filepath.Join(dir, encoder.IndexFile), modeltest.Must(json.Marshal(map[string]any{"weight_map": index})), 0o644))
	for name, tensors := range shards {
		blob := filepath.Join(t.TempDir(), "blob")
		err = errors.Join(err, safetensors.Write(blob, tensors, nil), os.Symlink(blob, filepath.Join(dir, name)))
	}
	if err != nil {
		t.Fatal(err)
	}
	near(t, "embeddings", encode(t, lastFour(read(dir)), fp32, want.Tokens), want.Embeddings, 1e-5)
}

func TestEncodeEdges(t *testing.T) {
	model := read(modeltest.Tiny(t, "distilbert"))
	_, err := model.Logits(fp32, 1)
	wantError(t, err, "holds no sequence classifier")

	e := modeltest.Must(model.Embedder(encoder.LastFour, fp32, 0))
	defer e.Close()
	if got := modeltest.Must(e.Encode(t.Context(), nil)); len(got) != 0 {
		t.Errorf("no texts gave %v", got)
	}
	_, err = e.Encode(t.Context(), [][]int32{make([]int32, 513)})
	wantError(t, err, "513 tokens")
	_, err = e.Encode(t.Context(), [][]int32{{2, 80, 3}})
	wantError(t, err, "more than the model's 80 words")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = e.Encode(ctx, [][]int32{{2, 3}})
	wantError(t, err, "canceled")
}

// The test process has loaded the build for CPUs, which lacks the CUDA provider on any machine.
func TestMissingCUDAIsExplained(t *testing.T) {
	model := read(modeltest.Tiny(t, "distilbert"))
	encode(t, lastFour(model), fp32, nil)
	_, err := model.Embedder(encoder.LastFour, encoder.Options{Precision: "fp32", Device: "cuda"}, 1)
	wantError(t, err, `device "cuda" is not available`)
	wantError(t, err, "cuRAND 10, cuFFT 11")
}
