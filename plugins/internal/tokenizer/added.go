package tokenizer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"earlymark/plugins/internal/modelfile"
)

// An addedEntry is a token that is found whole.
type addedEntry struct {
	ID             int32
	Content        string
	Normalized     bool
	SingleWord     bool `json:"single_word"`
	LStrip, RStrip bool
}

// UnmarshalJSON takes a bare string too.
func (e *addedEntry) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &e.Content)
	}
	type fields addedEntry
	return json.Unmarshal(text, (*fields)(e))
}

func lists(entries []addedEntry, content string) bool {
	return slices.ContainsFunc(entries, func(e addedEntry) bool { return e.Content == content })
}

// readAdded returns the added tokens by id. A list in the settings replaces the other files'.
func readAdded(dir string, s settings, p pipeline) (map[int32]addedEntry, error) {
	if s.Added != nil && !s.generic {
		for _, entry := range p.Added {
			if s.Added[entry.ID].Content != entry.Content {
				return nil, fmt.Errorf("%s: %s adds the token %q, but added_tokens_decoder in %s does not; save the tokenizer again",
					dir, pipelineFile, entry.Content, settingsFile)
			}
		}
		return s.Added, nil
	}
	var older map[string]int32
	if s.Added == nil {
		if err := modelfile.ReadOptional(filepath.Join(dir, addedFile), &older); err != nil {
			return nil, err
		}
	}
	added, special := map[int32]addedEntry{}, slices.AppendSeq(s.knownSpecial, maps.Values(s.named))
	for content, id := range older {
		added[id] = addedEntry{Content: content, Normalized: !lists(special, content)}
	}
	for _, entry := range p.Added {
		added[entry.ID] = entry
	}
	maps.Copy(added, s.Added)
	return added, nil
}

// addAll adds the listed tokens, and then the special ones that are not among them.
func (t *Tokenizer) addAll(v vocabulary, added map[int32]addedEntry, s settings) error {
	var entries []addedEntry
	ids, next := map[string]int32{}, int32(len(v.pieces))
	for _, listed := range slices.Sorted(maps.Keys(added)) {
		// transformers ignores the listed id, and numbers new tokens on from the vocabulary.
		entry := added[listed]
		id, known := v.ids[entry.Content]
		if !known {
			id, next = next, next+1
		}
		if id != listed {
			return fmt.Errorf("the token %q is listed with the id %d, but transformers gives it %d; save the tokenizer again", entry.Content, listed, id)
		}
		ids[entry.Content], entries = id, append(entries, entry)
	}
	find := func(content string) (int32, bool) {
		if id, ok := ids[content]; ok {
			return id, true
		}
		id, ok := v.ids[content]
		return id, ok
	}
	for _, role := range []struct {
		name string
		id   *int32
	}{{"cls_token", &t.first}, {"sep_token", &t.last}} {
		var ok bool
		if *role.id, ok = find(s.name(role.name)); !ok {
			return noToken(s.name(role.name))
		}
	}
	special := slices.AppendSeq(s.extra, maps.Values(s.named))
	for role, content := range s.kind.special {
		if _, ok := find(content); ok && !s.generic && s.named[role].Content == "" {
			special = append(special, addedEntry{Content: content})
		}
	}
	for _, entry := range special {
		if _, listed := ids[entry.Content]; !listed {
			entries = append(entries, entry)
		}
	}
	for _, entry := range entries {
		id, ok := find(entry.Content)
		switch {
		case !ok:
			return fmt.Errorf("the special token %q has no id; load the tokenizer in transformers and save it again", entry.Content)
		case entry.SingleWord:
			return fmt.Errorf("the token %q is single_word, %s", entry.Content, unmatched)
		}
		t.add(entry, id)
	}
	return nil
}

// add keeps each list of added tokens longest first.
func (t *Tokenizer) add(entry addedEntry, id int32) {
	list, token := &t.verbatim, addedToken{entry.Content, id, entry.LStrip, entry.RStrip}
	if entry.Normalized {
		list, token.text = &t.normalized, t.normalize(token.text)
	}
	words := strings.Split(token.text, " ")
	if !token.stripsRight {
		words = words[:len(words)-1]
	}
	t.binding = append(t.binding, slices.DeleteFunc(words, func(word string) bool { return word == "" })...)
	at, found := slices.BinarySearchFunc(*list, token, func(a, b addedToken) int {
		return cmp.Or(len(b.text)-len(a.text), strings.Compare(a.text, b.text))
	})
	if !found && token.text != "" {
		*list = slices.Insert(*list, at, token)
	}
}
