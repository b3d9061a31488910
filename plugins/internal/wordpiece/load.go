package wordpiece

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// FileNames are the files of a model folder that Load reads. It needs tokenizer.json or vocab.txt.
var FileNames = []string{"tokenizer_config.json", "tokenizer.json", "vocab.txt"}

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

type addedEntry struct {
	ID         int32
	Content    string
	Normalized bool
}

// tokenizerFile is tokenizer.json.
type tokenizerFile struct {
	Added      []addedEntry `json:"added_tokens"`
	Normalizer struct {
		Lowercase    bool
		StripAccents *bool `json:"strip_accents"`
		SplitChinese bool  `json:"handle_chinese_chars"`
	}
	Model struct {
		Type  string
		Vocab json.RawMessage // its shape depends on Type
	}
}

// configFile is tokenizer_config.json, which overrides tokenizer.json.
type configFile struct {
	Lowercase    bool                 `json:"do_lower_case"`
	StripAccents *bool                `json:"strip_accents"` // nil follows Lowercase
	SplitChinese bool                 `json:"tokenize_chinese_chars"`
	Added        map[int32]addedEntry `json:"added_tokens_decoder"`
}

// Load reads the tokenizer of a Hugging Face model folder.
func Load(dir string) (*Tokenizer, error) {
	var file tokenizerFile
	file.Normalizer.Lowercase, file.Normalizer.SplitChinese = true, true
	if err := readOptional(filepath.Join(dir, "tokenizer.json"), &file); err != nil {
		return nil, err
	}
	config := configFile{
		Lowercase:    file.Normalizer.Lowercase,
		StripAccents: file.Normalizer.StripAccents,
		SplitChinese: file.Normalizer.SplitChinese,
	}
	if err := readOptional(filepath.Join(dir, "tokenizer_config.json"), &config); err != nil {
		return nil, err
	}
	vocabulary, err := readVocabulary(dir, file)
	if err != nil {
		return nil, err
	}

	t := &Tokenizer{
		vocabulary:   vocabulary,
		starts:       make(map[string]int32, len(vocabulary)),
		tails:        map[string]int32{},
		lower:        config.Lowercase,
		stripAccents: *cmp.Or(config.StripAccents, &config.Lowercase),
		splitChinese: config.SplitChinese,
	}
	for id, token := range vocabulary {
		t.longest = max(t.longest, len(token))
		t.starts[token] = int32(id)
		if tail, ok := strings.CutPrefix(token, "##"); ok {
			t.tails[tail] = int32(id)
		}
	}
	for _, special := range []struct {
		name string
		id   *int32
	}{{"[CLS]", &t.CLS}, {"[SEP]", &t.SEP}, {"[PAD]", &t.PAD}, {"[UNK]", &t.UNK}, {"[MASK]", nil}} {
		id, ok := t.starts[special.name]
		if ok {
			t.add(addedEntry{ID: id, Content: special.name})
		}
		if special.id == nil {
			continue
		}
		if !ok {
			return nil, fmt.Errorf("%s: the vocabulary has no %s; choose a BERT or DistilBERT model", dir, special.name)
		}
		*special.id = id
	}
	for _, entry := range file.Added {
		t.add(entry)
	}
	for id, entry := range config.Added {
		entry.ID = id
		t.add(entry)
	}
	return t, nil
}

// add keeps each list of added tokens longest first.
func (t *Tokenizer) add(entry addedEntry) {
	list, token := &t.verbatim, addedToken{entry.Content, entry.ID}
	if entry.Normalized {
		list, token.text = &t.normalized, t.normalize(token.text)
	}
	at, found := slices.BinarySearchFunc(*list, token, func(a, b addedToken) int {
		return cmp.Or(len(b.text)-len(a.text), strings.Compare(a.text, b.text))
	})
	if !found && token.text != "" {
		*list = slices.Insert(*list, at, token)
	}
}

func readVocabulary(dir string, file tokenizerFile) ([]string, error) {
	if file.Model.Vocab == nil {
		text, err := os.ReadFile(filepath.Join(dir, "vocab.txt"))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: no tokenizer.json or vocab.txt; save the tokenizer beside the model", dir)
		}
		var vocabulary []string
		for line := range strings.Lines(string(text)) {
			vocabulary = append(vocabulary, strings.TrimRight(line, "\r\n"))
		}
		return vocabulary, err
	}
	path := filepath.Join(dir, "tokenizer.json")
	if kind := cmp.Or(file.Model.Type, "WordPiece"); kind != "WordPiece" {
		return nil, fmt.Errorf("%s: the tokenizer is %s, not WordPiece; choose a BERT or DistilBERT model", path, kind)
	}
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
