package tokenizer_test

import (
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earlymark/plugins/internal/modeltest"
	"earlymark/plugins/internal/tokenizer"
)

// An oracle is what testdata/oracle.py wrote: the part of the vocabulary that the cases use, and a
// digest of the ids of all real texts.
type oracle struct {
	Pieces map[int]string
	Real   string
}

type testCase struct {
	Text string
	IDs  []int32
}

func readAll[T any](t testing.TB, path string) (values []T) {
	t.Helper()
	for line := range strings.Lines(string(modeltest.Must(os.ReadFile(path)))) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func load(t *testing.T, files map[string]string) (*tokenizer.Tokenizer, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return tokenizer.Load(dir)
}

func checkCases(t *testing.T, tokenizer *tokenizer.Tokenizer, cases []testCase) {
	t.Helper()
	for i, c := range cases {
		if got := tokenizer.Encode(c.Text); !slices.Equal(got, c.IDs) {
			t.Errorf("%+q gives %v, want %v", c.Text, got, c.IDs)
		}
		next := cases[(i+1)%len(cases)]
		if !slices.Equal(tokenizer.Encode(c.Text+" "+next.Text), slices.Concat(c.IDs, next.IDs)) {
			t.Errorf("%+q and %+q change when joined", c.Text, next.Text)
		}
	}
}

func TestAwkwardTexts(t *testing.T) {
	for _, kind := range []string{"uncased", "cased"} {
		vocabulary := make([]string, 31000)
		for id, piece := range readAll[oracle](t, "testdata/"+kind+".json")[0].Pieces {
			vocabulary[id] = piece
		}
		tokenizer := modeltest.Must(load(t, map[string]string{
			"vocab.txt":             strings.Join(vocabulary, "\r\n"),
			"tokenizer_config.json": fmt.Sprintf(`{"do_lower_case": %t}`, kind == "uncased"),
		}))
		checkCases(t, tokenizer, readAll[testCase](t, "testdata/"+kind+".jsonl"))
	}
}

func realTexts(t testing.TB) (texts []string) {
	data := os.Getenv("EARLYMARK_DATA")
	if data == "" {
		t.Skip("EARLYMARK_DATA is not set")
	}
	for _, path := range modeltest.Must(filepath.Glob(filepath.Join(data, "*", "*.jsonl"))) {
		for _, post := range readAll[testCase](t, path) {
			texts = append(texts, post.Text)
		}
	}
	for _, path := range modeltest.Must(filepath.Glob(filepath.Join(data, "trac1", "*.csv"))) {
		text := string(modeltest.Must(os.ReadFile(path)))
		for _, row := range modeltest.Must(csv.NewReader(strings.NewReader(text)).ReadAll()) {
			texts = append(texts, row[1])
		}
	}
	return texts
}

func TestRealVocabularies(t *testing.T) {
	for _, kind := range []string{"uncased", "cased"} {
		t.Run(kind, func(t *testing.T) {
			texts := realTexts(t)
			tokenizer := modeltest.Must(tokenizer.Load(modeltest.Tokenizer(t, "google-bert/bert-base-"+kind)))
			checkCases(t, tokenizer, readAll[testCase](t, "testdata/"+kind+".jsonl"))
			digest := sha256.New()
			for _, text := range texts {
				fmt.Fprintln(digest, tokenizer.Encode(text))
			}
			got := fmt.Sprintf("%d texts, SHA-256 %x", len(texts), digest.Sum(nil))
			if want := readAll[oracle](t, "testdata/"+kind+".json")[0].Real; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestRealBPEAndUnigram(t *testing.T) {
	for _, name := range []string{"roberta", "xlm-roberta", "multilingual"} {
		t.Run(name, func(t *testing.T) {
			tokenizer := modeltest.Must(tokenizer.Load(modeltest.Tokenizer(t, modeltest.Names[name])))
			for _, c := range readAll[testCase](t, "testdata/"+name+".jsonl") {
				if got := tokenizer.Encode(c.Text); !slices.Equal(got, c.IDs) {
					t.Errorf("%+q gives %v, want %v", c.Text, got, c.IDs)
				}
				checkCuts(t, tokenizer, c.Text)
			}
			if words := tokenizer.Words(); !slices.Contains(words[:20], "in") {
				t.Errorf("the first words are %q", words[:20])
			}
			if ids := tokenizer.Encode(strings.Repeat("ha", 50_000)); len(ids) < 5000 {
				t.Errorf("a very long word has only %d pieces", len(ids))
			}
		})
	}
}

func TestTokenizerFileWithAddedTokens(t *testing.T) {
	tokenizer := modeltest.Must(load(t, map[string]string{"tokenizer.json": `{
		"added_tokens": [{"id": 7, "content": "A-B", "normalized": true}, {"id": 8, "content": "<X>"}],
		"model": {"type": "WordPiece", "vocab": {"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "a": 4, "##b": 5, "-": 6}}}`}))
	ids := tokenizer.Encode("Ab a-b<X>x a-a\xff")
	if want := []int32{4, 5, 7, 8, 1, 4, 6, 4}; !slices.Equal(ids, want) {
		t.Errorf("got %v, want %v", ids, want)
	}
	if got, want := tokenizer.Wrap(ids, 4), []int32{2, 4, 5, 3}; !slices.Equal(got, want) {
		t.Errorf("wrapped: got %v, want %v", got, want)
	}
}

func TestRefusals(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"no tokenizer.json or vocab.txt": {},
		"has no [UNK]":                   {"vocab.txt": "[CLS]\n"},
		"has no [CLS]":                   {"vocab.txt": "[UNK]\n"},
		"Unigram, not WordPiece":         {"tokenizer.json": `{"model": {"type": "Unigram", "vocab": [["a", 0]]}}`},
		"an id of 9":                     {"tokenizer.json": `{"model": {"vocab": {"a": 9}}}`},
		"tokenizer_config.json: ":        {"tokenizer_config.json": "{"},
	} {
		if _, err := load(t, files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	texts := realTexts(b)
	tokenizer := modeltest.Must(tokenizer.Load(modeltest.Real(b, modeltest.BERT)))
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	for b.Loop() {
		for _, text := range texts {
			tokenizer.Encode(text)
		}
	}
}
