package wordpiece

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	addedFile      = "added_tokens.json"
	specialFile    = "special_tokens_map.json"
	settingsFile   = "tokenizer_config.json"
	pipelineFile   = "tokenizer.json"
	vocabularyFile = "vocab.txt"
)

// FileNames are the files of a model folder that make its tokenizer. Load needs one of the last two.
var FileNames = []string{addedFile, specialFile, settingsFile, pipelineFile, vocabularyFile}

// Files returns the paths of the tokenizer files that dir holds.
func Files(dir string) []string {
	var paths []string
	for _, name := range FileNames {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// Load reads the tokenizer of a Hugging Face model folder as AutoTokenizer of transformers 5 does,
// or refuses it.
func Load(dir string) (*Tokenizer, error) {
	s, err := readSettings(dir)
	if err != nil {
		return nil, err
	}
	p, err := readPipeline(dir, s)
	if err != nil {
		return nil, err
	}
	vocabulary, err := readVocabulary(dir, p)
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{vocabulary: vocabulary, starts: make(map[string]int32, len(vocabulary)), tails: map[string]int32{}}
	if err := t.setNormalizer(s, p); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	for id, token := range vocabulary {
		t.longest = max(t.longest, len(token))
		t.starts[token] = int32(id)
		if tail, ok := strings.CutPrefix(token, "##"); ok {
			t.tails[tail] = int32(id)
		}
	}
	added, err := readAdded(dir, s, p)
	if err != nil {
		return nil, err
	}
	if err := t.addAll(added, s); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return t, nil
}

// setNormalizer refuses where only the pipeline departs from BERT's defaults: transformers then goes
// by the defaults, but the model may have been trained by the pipeline.
func (t *Tokenizer) setNormalizer(s settings, p pipeline) error {
	own := *p.Normalizer
	if s.generic {
		t.lower, t.stripAccents, t.splitChinese = own.Lowercase, *cmp.Or(own.StripAccents, &own.Lowercase), own.SplitChinese
		return nil
	}
	t.lower, t.stripAccents, t.splitChinese = s.Lowercase, *cmp.Or(s.StripAccents, &s.Lowercase), s.SplitChinese
	for _, setting := range []struct {
		name       string
		taken, own bool
	}{
		{"do_lower_case", t.lower, own.Lowercase},
		{"strip_accents", t.stripAccents, *cmp.Or(own.StripAccents, &t.lower)},
		{"tokenize_chinese_chars", t.splitChinese, own.SplitChinese},
	} {
		if setting.taken != setting.own && s.given[setting.name] == nil {
			return fmt.Errorf("%s means %s = %t, but transformers takes %t since %s does not say; set %[2]s there as the model was trained",
				pipelineFile, setting.name, setting.own, setting.taken, settingsFile)
		}
	}
	return nil
}

func readVocabulary(dir string, file pipeline) ([]string, error) {
	if file.Model.Vocab == nil {
		text, err := os.ReadFile(filepath.Join(dir, vocabularyFile))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: no tokenizer.json or vocab.txt; save the tokenizer beside the model", dir)
		}
		var vocabulary []string
		for line := range strings.Lines(string(text)) {
			vocabulary = append(vocabulary, strings.TrimRight(line, "\r\n"))
		}
		return vocabulary, err
	}
	path := filepath.Join(dir, pipelineFile)
	var ids map[string]uint32
	if err := json.Unmarshal(file.Model.Vocab, &ids); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	vocabulary := make([]string, len(ids))
	for token, id := range ids {
		if int(id) >= len(ids) {
			return nil, fmt.Errorf("%s: the vocabulary has %d tokens but an id of %d; save the tokenizer again", path, len(ids), id)
		}
		vocabulary[id] = token
	}
	return vocabulary, nil
}

// readOptional leaves into as it is when there is no such file.
func readOptional(path string, into any) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
