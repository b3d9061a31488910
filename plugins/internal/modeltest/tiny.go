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
var Families = []string{"bert", "distilbert", "roberta"}

var tinyConfigs = map[string]map[string]any{
	"bert":       {"hidden_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 24},
	"roberta":    {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 24, "max_position_embeddings": 514, "type_vocab_size": 1},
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
	names := map[int]string{}
	for i, label := range labels {
		names[i] = label
	}
	settings := map[string]any{"model_type": family, "vocab_size": tinyVocabulary, "id2label": names}
	maps.Copy(settings, tinyConfigs[family])
	text, err := json.Marshal(settings)
	check(err)

	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, encoder.ConfigFile), text, 0o644))
	for name, text := range tinyTokenizer(family) {
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	config, err := encoder.ReadConfig(dir)
	check(err)
	tensors := config.Zeros()
	for _, tensor := range tensors {
		Fill(tensor)
	}
	check(safetensors.Write(filepath.Join(dir, encoder.WeightsFile), tensors, map[string]string{"format": "pt"}))
	return dir
}

const tinyVocabulary = 80

// tinyTokenizer returns the contents of its files.
func tinyTokenizer(family string) map[string]string {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	if family == "roberta" {
		ids, merges := map[string]int{"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "<mask>": 4, ".": 5, "!": 6, "Ġ": 7}, ""
		for i, letter := range strings.Split(letters, "") {
			ids[letter], ids["Ġ"+letter], merges = 8+2*i, 9+2*i, merges+"Ġ "+letter+"\n"
		}
		return map[string]string{"vocab.json": string(Must(json.Marshal(ids))), "merges.txt": merges}
	}
	list := "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n.\n,\n!\n"
	for letter := range strings.SplitSeq(letters, "") {
		list += letter + "\n##" + letter + "\n"
	}
	return map[string]string{"vocab.txt": list, "tokenizer_config.json": `{"do_lower_case": true}`}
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
