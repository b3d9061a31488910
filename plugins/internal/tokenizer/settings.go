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

// settings are tokenizer_config.json.
type settings struct {
	Class        string               `json:"tokenizer_class"`
	Lowercase    bool                 `json:"do_lower_case"`
	StripAccents *bool                `json:"strip_accents"` // nil follows Lowercase
	SplitChinese bool                 `json:"tokenize_chinese_chars"`
	SplitSpecial bool                 `json:"split_special_tokens"`
	PrefixSpace  *bool                `json:"add_prefix_space"`
	Added        map[int32]addedEntry `json:"added_tokens_decoder"`

	// given has every key of the file.
	given map[string]json.RawMessage
	kind  *kind
	// generic is set for a class that runs tokenizer.json as it is, and has no defaults.
	generic bool
	// named are the special tokens by role, as "cls_token"; extra ones have none.
	named map[string]addedEntry
	extra []addedEntry
	// knownSpecial are the special tokens that transformers knows of when it reads added_tokens.json.
	knownSpecial []addedEntry
}

func readSettings(dir string) (settings, error) {
	s, path := settings{Lowercase: true, SplitChinese: true, named: map[string]addedEntry{}}, filepath.Join(dir, settingsFile)
	var model struct {
		Class  string `json:"tokenizer_class"`
		Family string `json:"model_type"`
	}
	if err := cmp.Or(modelfile.ReadOptional(path, &s), modelfile.ReadOptional(path, &s.given), modelfile.ReadOptional(filepath.Join(dir, "config.json"), &model)); err != nil {
		return s, err
	}
	class := cmp.Or(s.Class, model.Class)
	short := strings.TrimSuffix(strings.TrimSuffix(class, "Fast"), "Tokenizer")
	s.generic = short == "PreTrained" || short == "TokenizersBackend"
	found := slices.IndexFunc(kinds, func(k *kind) bool {
		return slices.Contains(k.classes, short) || (class == "" || s.generic) && slices.Contains(k.families, model.Family)
	})
	if found < 0 && class != "" && !s.generic {
		return s, fmt.Errorf("%s: the tokenizer_class is %q, %s", dir, class, unmatched)
	}
	s.kind = kinds[max(found, 0)]
	if s.SplitSpecial {
		return s, fmt.Errorf("%s: it sets split_special_tokens, %s", path, unmatched)
	}
	if err := s.readSpecial(path, s.given); err != nil {
		return s, err
	}
	s.knownSpecial = slices.Clone(s.extra)
	if s.Added != nil {
		return s, nil
	}
	var older map[string]json.RawMessage
	path = filepath.Join(dir, specialFile)
	if err := modelfile.ReadOptional(path, &older); err != nil {
		return s, err
	}
	err := s.readSpecial(path, older)
	return s, err
}

// readSpecial takes the special tokens among the keys of a file.
func (s *settings) readSpecial(path string, keys map[string]json.RawMessage) error {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		var list []addedEntry
		var byRole map[string]addedEntry
		var one addedEntry
		switch value := keys[key]; {
		case key != "additional_special_tokens" && key != "extra_special_tokens":
			// Flags such as add_bos_token have names of the same form.
			if strings.HasSuffix(key, "_token") && json.Unmarshal(value, &one) == nil && one.Content != "" {
				s.named[key] = one
			}
		case json.Unmarshal(value, &list) == nil:
			s.extra = append(s.extra, list...)
		case json.Unmarshal(value, &byRole) == nil:
			maps.Copy(s.named, byRole)
		default:
			return fmt.Errorf("%s: %s is not a list of tokens; save the tokenizer again", path, key)
		}
	}
	return nil
}

// name is the token that has a role.
func (s settings) name(role string) string {
	return cmp.Or(s.named[role].Content, s.kind.special[role])
}
