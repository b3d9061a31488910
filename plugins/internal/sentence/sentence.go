// Package sentence reads how a sentence-transformers folder makes its embeddings.
//
// Such a model was trained for one pooling, so any other wastes what it learnt. A folder that asks
// for a step which earlymark lacks is refused rather than read in part.
package sentence

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/modelfile"
)

const (
	modulesFile = "modules.json"
	inputFile   = "sentence_bert_config.json"
	promptsFile = "config_sentence_transformers.json"
)

// A Recipe is the way from a text to its embedding.
type Recipe struct {
	encoder.Pooling
	// MaxTokens, unless 0, cuts longer inputs.
	MaxTokens int `json:"max_tokens,omitempty"`
	// Prefix is the default prompt, and SkipsPrefix says that the pooling must leave any prompt out.
	Prefix      string `json:"prefix,omitempty"`
	SkipsPrefix bool   `json:"skips_prefix,omitempty"`
	Lowercase   bool   `json:"lowercase,omitempty"`
}

// Plain is the recipe for a model that has none of its own.
var Plain = Recipe{Pooling: encoder.LastFour}

type module struct{ Path, Type string }

func (m module) class() string { return m.Type[strings.LastIndexByte(m.Type, '.')+1:] }

func (m module) config() string { return path.Join(m.Path, "config.json") }

// FileNames lists the files, besides the model's and the tokenizer's, that [Read] looks for in dir.
// The first of them names the others.
func FileNames(dir string) []string {
	if modules, _ := readModules(dir); len(modules) > 0 {
		return []string{modulesFile, inputFile, promptsFile, modules[1].config()}
	}
	return []string{modulesFile}
}

// readModules returns none for a folder that is not of sentence-transformers.
func readModules(dir string) (modules []module, err error) {
	if err := modelfile.ReadOptional(filepath.Join(dir, modulesFile), &modules); err != nil || modules == nil {
		return nil, err
	}
	var classes []string
	for _, m := range modules {
		classes = append(classes, m.class())
	}
	switch steps := strings.Join(classes, ", "); {
	case strings.TrimSuffix(steps, ", Normalize") != "Transformer, Pooling":
		return nil, fmt.Errorf("%s: its steps are %s, but only Transformer, Pooling and Normalize are read", filepath.Join(dir, modulesFile), steps)
	case path.Clean(modules[0].Path) != "." || !filepath.IsLocal(modules[1].Path):
		return nil, fmt.Errorf("%s: the Transformer must be in this folder, and the Pooling below it", filepath.Join(dir, modulesFile))
	}
	return modules, nil
}

// Read returns a folder's own recipe, or else [Plain].
func Read(dir string) (Recipe, error) {
	modules, err := readModules(dir)
	if modules == nil {
		return Plain, err
	}
	// Older folders give the limit here, and newer ones in the tokenizer's settings.
	var input struct {
		Limit     int  `json:"max_seq_length"`
		Lowercase bool `json:"do_lower_case"`
	}
	var tokenizer struct {
		Limit float64 `json:"model_max_length"` // 1e30 stands for none
	}
	var prompts struct {
		Prompts map[string]string
		Default string `json:"default_prompt_name"`
	}
	r := Recipe{Pooling: encoder.Pooling{Layers: 1, Normalize: len(modules) == 3}}
	err = cmp.Or(modelfile.ReadOptional(filepath.Join(dir, inputFile), &input), modelfile.ReadOptional(filepath.Join(dir, "tokenizer_config.json"), &tokenizer),
		modelfile.ReadOptional(filepath.Join(dir, promptsFile), &prompts), r.readPooling(filepath.Join(dir, modules[1].config())))
	r.MaxTokens = cmp.Or(input.Limit, int(min(tokenizer.Limit, 1<<20)))
	r.Prefix, r.Lowercase = prompts.Prompts[prompts.Default], input.Lowercase
	return r, err
}

// olderModes are the flags that came before "pooling_mode".
var olderModes = map[string]string{
	"pooling_mode_cls_token": "cls", "pooling_mode_max_tokens": "max", "pooling_mode_mean_tokens": "mean",
	"pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
	"pooling_mode_weightedmean_tokens":  "weightedmean", "pooling_mode_lasttoken": "lasttoken",
}

func (r *Recipe) readPooling(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var config map[string]any
	if err := json.Unmarshal(text, &config); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var modes []string
	for flag, mode := range olderModes {
		if config[flag] == true {
			modes = append(modes, mode)
		}
	}
	if mode := config["pooling_mode"]; mode != nil { // a name or a list of names
		modes = strings.Fields(strings.Trim(fmt.Sprint(mode), "[]"))
	}
	slices.Sort(modes)
	r.Mode, r.SkipsPrefix = cmp.Or(strings.Join(modes, " and "), "mean"), config["include_prompt"] == false
	if err := r.Check(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
