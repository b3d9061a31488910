package modeltest

import (
	"encoding/json"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/safetensors"
)

// Families are the kinds of model that Tiny makes.
var Families = []string{"bert", "distilbert"}

var tinyConfigs = map[string]map[string]any{
	"bert":       {"hidden_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 24},
	"distilbert": {"dim": 16, "n_layers": 2, "n_heads": 2, "hidden_dim": 24},
}

// Tiny writes a model of a family, 16 wide and with made-up weights, and returns its folder. With
// labels it is a classifier. Its vocabulary spells words letter by letter. It makes sure of the runtime.
func Tiny(t testing.TB, family string, labels ...string) string {
	t.Helper()
	Runtime(t)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	vocabulary := []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", ",", "!"}
	for _, letter := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		vocabulary = append(vocabulary, string(letter), "##"+string(letter))
	}
	names := map[int]string{}
	for i, label := range labels {
		names[i] = label
	}
	settings := map[string]any{"model_type": family, "vocab_size": len(vocabulary), "id2label": names}
	maps.Copy(settings, tinyConfigs[family])
	text, err := json.Marshal(settings)
	check(err)

	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, encoder.ConfigFile), text, 0o644))
	check(os.WriteFile(filepath.Join(dir, "vocab.txt"), []byte(strings.Join(vocabulary, "\n")+"\n"), 0o644))
	check(os.WriteFile(filepath.Join(dir, "tokenizer_config.json"), []byte(`{"do_lower_case": true}`), 0o644))
	config, err := encoder.ReadConfig(dir)
	check(err)
	tensors := config.Zeros()
	for _, tensor := range tensors {
		Fill(tensor)
	}
	check(safetensors.Write(filepath.Join(dir, encoder.WeightsFile), tensors, map[string]string{"format": "pt"}))
	return dir
}

// Fill makes up weights from a tensor's name: within 1/4 of zero, or of one for the gain of a norm.
// oracle/tiny.py makes the same.
func Fill(tensor safetensors.Tensor) {
	state := crc32.ChecksumIEEE([]byte(tensor.Name))
	for i := range tensor.Data {
		state = state*1664525 + 1013904223
		tensor.Data[i] = float32(state>>16)/(1<<17) - 0.25
		if strings.HasSuffix(strings.ToLower(tensor.Name), "norm.weight") {
			tensor.Data[i]++
		}
	}
}
