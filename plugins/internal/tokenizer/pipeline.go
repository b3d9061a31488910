package tokenizer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"earlymark/plugins/internal/modelfile"
)

const unmatched = "which earlymark cannot match; choose a model with the tokenizer of BERT, RoBERTa or XLM-R, or run this one in a Python plugin"

// A pipeline is tokenizer.json.
type pipeline struct {
	Added         []addedEntry `json:"added_tokens"`
	Normalizer    step
	PreTokenizer  step `json:"pre_tokenizer"`
	PostProcessor step `json:"post_processor"`
	Model         struct {
		Type         string
		Vocab        json.RawMessage // its shape depends on Type
		Unknown      string          `json:"unk_token"`
		Prefix       *string         `json:"continuing_subword_prefix"`
		MaxRunes     *int            `json:"max_input_chars_per_word"`
		Merges       []mergeRule
		Suffix       string `json:"end_of_word_suffix"`
		Dropout      float64
		IgnoreMerges bool `json:"ignore_merges"`
		UnknownID    int  `json:"unk_id"`
		ByteFallback bool `json:"byte_fallback"`
	}

	path string
	kind *kind
}

// A step has the settings of all the types that are matched. One that is null has no Type.
type step struct {
	Type                       string
	Normalizers, PreTokenizers []step

	Clean        *bool `json:"clean_text"`
	Lowercase    *bool
	StripAccents *bool  `json:"strip_accents"`
	SplitChinese *bool  `json:"handle_chinese_chars"`
	CharMap      []byte `json:"precompiled_charsmap"`
	Pattern      struct{ Regex string }

	PrefixSpace *bool `json:"add_prefix_space"`
	UseRegex    *bool `json:"use_regex"`
	Replacement string
	Prepend     string `json:"prepend_scheme"`
	Split       *bool

	Single []struct{ SpecialToken struct{ ID string } }
}

// UnmarshalJSON leaves nothing of a default, even for null.
func (s *step) UnmarshalJSON(text []byte) error {
	type fields step
	*s = step{}
	return json.Unmarshal(text, (*fields)(s))
}

func isTrue(setting *bool) bool  { return setting != nil && *setting }
func isFalse(setting *bool) bool { return setting != nil && !*setting }

// steps lists what a step consists of.
func (s step) steps() []step {
	if s.Type == "Sequence" || s.Type == "" {
		return slices.Concat(s.Normalizers, s.PreTokenizers)
	}
	return []step{s}
}

// wraps reports whether a text is put between these tokens.
func (s step) wraps(first, last string) bool {
	var template []string
	for _, piece := range s.Single {
		template = append(template, piece.SpecialToken.ID)
	}
	return s.Type == "BertProcessing" || s.Type == "RobertaProcessing" ||
		s.Type == "TemplateProcessing" && slices.Equal(template, []string{first, "", last})
}

// readPipeline takes what the file leaves out from the kind that the settings name. For a generic
// class it is the file that gives the kind.
func readPipeline(dir string, s settings) (pipeline, error) {
	p := pipeline{
		Normalizer: step{Type: s.kind.normalizer}, PreTokenizer: step{Type: s.kind.preTokenizer}, PostProcessor: step{Type: "BertProcessing"},
		path: filepath.Join(dir, pipelineFile), kind: s.kind,
	}
	if err := modelfile.ReadOptional(p.path, &p); err != nil {
		return p, err
	}
	model := cmp.Or(p.Model.Type, s.kind.model)
	if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.model == model }); s.generic && i >= 0 {
		p.kind = kinds[i]
	}
	if model != p.kind.model {
		return p, fmt.Errorf("%s: the tokenizer is %s, not %s as in %s, %s", p.path, model, p.kind.model, p.kind.name, unmatched)
	}
	return p, nil
}

// A departure says whether a part of a pipeline differs from that of its kind.
type departure struct {
	part    string
	differs bool
}

// refuse objects to other steps even for a class whose own would replace them, since only
// transformers 5 does replace them.
func (p pipeline) refuse(departures ...departure) error {
	for _, d := range departures {
		if d.differs {
			return fmt.Errorf("%s: it has another %s than %s, %s", p.path, d.part, p.kind.name, unmatched)
		}
	}
	return nil
}

// twoReadings is for a setting in which only the pipeline departs from the class's default:
// transformers then goes by the default, but the model may have been trained by the pipeline.
func twoReadings(setting string, own bool) error {
	return fmt.Errorf("%s means %s = %t, but transformers takes %t since %s does not say; set %[2]s there as the model was trained",
		pipelineFile, setting, own, !own, settingsFile)
}
