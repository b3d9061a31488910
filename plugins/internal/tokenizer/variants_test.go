package tokenizer_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"earlymark/plugins/internal/modeltest"
	"earlymark/plugins/internal/tokenizer"
)

// A variant changes the files of the first one. testdata/variants.py wrote its ids.
type variant struct {
	Name, Text, Refused string
	Files               any
	IDs                 []int32 `json:"v5"`
}

func merged(base, change any) any {
	old, _ := base.(map[string]any)
	changes, _ := change.(map[string]any)
	if old == nil || changes == nil {
		return change
	}
	all := maps.Clone(old)
	for key, value := range changes {
		all[key] = merged(old[key], value)
	}
	return all
}

func TestVariantsMatchTransformersOrAreRefused(t *testing.T) {
	for _, name := range []string{"variants", "variants-bpe", "variants-unigram"} {
		t.Run(name, func(t *testing.T) { checkVariants(t, readAll[variant](t, "testdata/"+name+".jsonl")) })
	}
}

func checkVariants(t *testing.T, variants []variant) {
	for _, v := range variants {
		files := map[string]string{}
		for name, content := range merged(variants[0].Files, v.Files).(map[string]any) {
			if text, ok := content.(string); ok {
				files[name] = text
			} else if content != nil {
				files[name] = string(modeltest.Must(json.Marshal(content)))
			}
		}
		tokenizer, err := load(t, files)
		if err != nil || v.Refused != "" {
			if err == nil || v.Refused == "" || !strings.Contains(err.Error(), v.Refused) {
				t.Errorf("%s: got the error %v, want %q", v.Name, err, v.Refused)
			}
		} else if got := tokenizer.Wrap(tokenizer.Encode(variants[0].Text), 512); !slices.Equal(got, v.IDs) {
			t.Errorf("%s: got %v, want %v", v.Name, got, v.IDs)
		} else {
			checkCuts(t, tokenizer, variants[0].Text)
		}
	}
}

// checkCuts holds EndsWord to its promise at every space of a text.
func checkCuts(t *testing.T, tokenizer *tokenizer.Tokenizer, text string) {
	t.Helper()
	for i, r := range text {
		if r == ' ' && tokenizer.EndsWord(text[:i]) &&
			!slices.Equal(tokenizer.Encode(text), append(tokenizer.Encode(text[:i]), tokenizer.Encode(text[i:])...)) {
			t.Errorf("%+q changes when cut after %+q", text, text[:i])
		}
	}
}
