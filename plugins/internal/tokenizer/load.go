package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	addedFile    = "added_tokens.json"
	specialFile  = "special_tokens_map.json"
	settingsFile = "tokenizer_config.json"
	pipelineFile = "tokenizer.json"
	// Where there is no pipelineFile, BERT has a word list, and RoBERTa has pieces and merges.
	wordListFile = "vocab.txt"
	piecesFile   = "vocab.json"
	mergesFile   = "merges.txt"
)

// FileNames are the files of a model folder that make its tokenizer.
var FileNames = []string{addedFile, specialFile, settingsFile, pipelineFile, wordListFile, piecesFile, mergesFile}

// Vocabularies names the files that [HasVocabulary] looks for.
const Vocabularies = "tokenizer.json, vocab.txt, or vocab.json with merges.txt"

// HasVocabulary reports whether dir holds the files that no tokenizer can do without.
func HasVocabulary(dir string) bool {
	paths := Files(dir)
	has := func(name string) bool { return slices.Contains(paths, filepath.Join(dir, name)) }
	return has(pipelineFile) || has(wordListFile) || has(piecesFile) && has(mergesFile)
}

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
	s.kind = p.kind
	scheme, vocabulary, err := p.kind.load(dir, s, p)
	if err := cmp.Or(err, p.refuse(departure{"post_processor", !p.PostProcessor.wraps(s.name("cls_token"), s.name("sep_token"))})); err != nil {
		return nil, err
	}
	added, err := readAdded(dir, s, p)
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{scheme: scheme}
	if err := t.addAll(vocabulary, added, s); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return t, nil
}

// parseVocabulary reads an object that gives each piece its id.
func parseVocabulary(path string, text []byte) (vocabulary, error) {
	var ids map[string]uint32
	if err := json.Unmarshal(text, &ids); err != nil {
		return vocabulary{}, fmt.Errorf("%s: %w", path, err)
	}
	pieces := make([]string, len(ids))
	for piece, id := range ids {
		if int(id) >= len(ids) {
			return vocabulary{}, fmt.Errorf("%s: the vocabulary has %d tokens but an id of %d; save the tokenizer again", path, len(ids), id)
		}
		pieces[id] = piece
	}
	return newVocabulary(pieces), nil
}

// lacking explains the absence of a file that stands in for the pipeline.
func lacking(dir, name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no %s or %s; save the tokenizer beside the model", dir, pipelineFile, name)
	}
	return err
}

func noToken(content string) error {
	return fmt.Errorf("the vocabulary has no %s; are the tokenizer's files all from one model?", content)
}
