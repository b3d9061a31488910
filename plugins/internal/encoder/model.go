// Package encoder runs and differentiates BERT and its kin, straight from a Hugging Face folder.
//
// The network is described once, in network.go, for both uses. Texts are packed, never padded: the
// dense layers see the real tokens of many texts as one matrix. In inference a text's result is the
// same to the last bit whatever its batch and however many threads there are, so that a resumed or
// sharded replay equals a whole one.
package encoder

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"earlymark/plugins/internal/safetensors"
)

// The files of a model folder, besides the tokenizer's.
const (
	ConfigFile  = "config.json"
	WeightsFile = "model.safetensors"
	// IndexFile stands in for WeightsFile where the weights are in several shards.
	IndexFile = WeightsFile + ".index.json"
)

// A Model is a folder whose weights fit its configuration. Its Labels are empty unless it holds a
// sequence classifier.
type Model struct {
	Config
	Dir  string
	file *safetensors.File
}

// ReadModel checks a model folder. It reads no weights yet.
func ReadModel(dir string) (*Model, error) {
	config, err := ReadConfig(dir)
	if err != nil {
		return nil, err
	}
	file, err := openWeights(dir)
	if err != nil {
		return nil, err
	}
	file.Entries = config.family.modernNames(file.Entries)
	m := &Model{config, dir, file}

	m.Labels = nil
	if last := file.Entries[config.family.last+".weight"]; len(last.Shape) == 2 && m.has(config.family.pooler+".weight") {
		for i := range last.Shape[0] {
			m.Labels = append(m.Labels, unnamedLabel(i))
		}
		copy(m.Labels, config.Labels)
	}
	for _, p := range m.Parameters() {
		if !m.has(p.Name) {
			return nil, fmt.Errorf("%s: no tensor %s; are it and %s from the same model?", file.Path, p.Name, ConfigFile)
		}
		if shape := file.Entries[p.Name].Shape; !slices.Equal(shape, p.Shape) {
			return nil, fmt.Errorf("%s: %s has shape %v, but %s asks for %v; are they from the same model?", file.Path, p.Name, shape, ConfigFile, p.Shape)
		}
	}
	return m, nil
}

// Sharded reports whether a folder's weights are those of its IndexFile. As in transformers, a
// WeightsFile wins.
func Sharded(dir string) bool {
	_, whole := os.Stat(filepath.Join(dir, WeightsFile))
	_, index := os.Stat(filepath.Join(dir, IndexFile))
	return whole != nil && index == nil
}

func openWeights(dir string) (*safetensors.File, error) {
	if Sharded(dir) {
		return safetensors.OpenIndex(filepath.Join(dir, IndexFile))
	}
	return safetensors.Open(filepath.Join(dir, WeightsFile))
}

// modernNames renames the tensors of old checkpoints, and of those saved without a head.
func (f *family) modernNames(entries map[string]safetensors.Entry) map[string]safetensors.Entry {
	old := strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	prefix := f.prefix
	if _, ok := entries[f.table("word")]; ok {
		prefix = ""
	}
	renamed := make(map[string]safetensors.Entry, len(entries))
	for name, e := range entries {
		renamed[prefix+old.Replace(name)] = e
	}
	return renamed
}

func (m *Model) has(name string) bool {
	_, ok := m.file.Entries[name]
	return ok
}

func (m *Model) read(name string) ([]float32, error) {
	data := make([]float32, safetensors.Size(m.file.Entries[name].Shape))
	return data, m.file.Read(name, data)
}

// Weights are all the parameters of a classifier, in memory and in the order of [Config.Parameters].
type Weights struct {
	Config
	Tensors []safetensors.Tensor
	source  string
}

// Classifier loads the model as the start of a classifier with these outputs. The layers that it
// lacks are drawn at random, as is its last one unless keepLast is set.
func (m *Model) Classifier(labels []string, keepLast bool, random *rand.Rand) (*Weights, error) {
	w := &Weights{Config: m.Config, source: m.Dir}
	w.Labels = labels
	w.Tensors = w.Zeros()
	for _, t := range w.Tensors {
		switch {
		case m.has(t.Name) && (keepLast || !strings.HasPrefix(t.Name, m.family.last+".")):
			if err := m.file.Read(t.Name, t.Data); err != nil {
				return nil, err
			}
		case len(t.Shape) == 2:
			for i := range t.Data {
				t.Data[i] = float32(random.NormFloat64() * m.InitialDeviation)
			}
		}
	}
	return w, nil
}

// Zeros returns [Config.Parameters] with room for their data.
func (c Config) Zeros() []safetensors.Tensor {
	tensors := c.Parameters()
	for i, t := range tensors {
		tensors[i].Data = make([]float32, safetensors.Size(t.Shape))
	}
	return tensors
}

// Save writes the weights and their config.json as transformers saves a sequence classifier.
func (w *Weights) Save(dir string) error {
	text, err := os.ReadFile(filepath.Join(w.source, ConfigFile))
	if err != nil {
		return err
	}
	var config map[string]any
	if err := json.Unmarshal(text, &config); err != nil {
		return err
	}
	for _, stale := range []string{"_name_or_path", "_num_labels", "num_labels", "finetuning_task", "torch_dtype"} {
		delete(config, stale)
	}
	names, numbers := map[int]string{}, map[string]int{}
	for i, label := range w.Labels {
		names[i], numbers[label] = label, i
	}
	config["id2label"], config["label2id"] = names, numbers
	config["architectures"] = []string{w.family.class}
	config["problem_type"], config["dtype"] = "single_label_classification", "float32"
	if text, err = json.MarshalIndent(config, "", "  "); err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(dir, ConfigFile), append(text, '\n'), 0o644, renameio.WithTempDir(dir)); err != nil {
		return err
	}
	return safetensors.Write(filepath.Join(dir, WeightsFile), w.Tensors, map[string]string{"format": "pt"})
}
