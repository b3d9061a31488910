package wordpiece

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
)

const notBERT = "which earlymark cannot match; choose a model with BERT's own tokenizer, or run this one in a Python plugin"

// A pipeline is tokenizer.json. What it leaves out is BERT's; a step that it sets to null is nil.
type pipeline struct {
	Added         []addedEntry `json:"added_tokens"`
	Normalizer    *normalizer
	PreTokenizer  *struct{ Type string } `json:"pre_tokenizer"`
	PostProcessor *postProcessor         `json:"post_processor"`
	Model         struct {
		Type     string
		Vocab    json.RawMessage // its shape depends on Type
		Unknown  string          `json:"unk_token"`
		Prefix   string          `json:"continuing_subword_prefix"`
		MaxRunes int             `json:"max_input_chars_per_word"`
	}
}

type normalizer struct {
	Type         string
	Clean        bool `json:"clean_text"`
	Lowercase    bool
	StripAccents *bool `json:"strip_accents"`
	SplitChinese bool  `json:"handle_chinese_chars"`
}

type postProcessor struct {
	Type   string
	Single []struct{ SpecialToken struct{ ID string } }
}

// wraps reports whether a text is put between these tokens.
func (p *postProcessor) wraps(first, last string) bool {
	var template []string
	for _, piece := range p.Single {
		template = append(template, piece.SpecialToken.ID)
	}
	return p.Type == "BertProcessing" || p.Type == "TemplateProcessing" && slices.Equal(template, []string{first, "", last})
}

// readPipeline refuses steps other than BERT's even for a class whose own steps would replace them,
// since only transformers 5 does replace them.
func readPipeline(dir string, s settings) (pipeline, error) {
	p := pipeline{
		Normalizer:    &normalizer{Type: "BertNormalizer", Clean: true, Lowercase: true, SplitChinese: true},
		PreTokenizer:  &struct{ Type string }{"BertPreTokenizer"},
		PostProcessor: &postProcessor{Type: "BertProcessing"},
	}
	p.Model.Unknown, p.Model.Prefix, p.Model.MaxRunes = s.name("unk_token"), "##", maxWordRunes
	path := filepath.Join(dir, pipelineFile)
	if err := readOptional(path, &p); err != nil {
		return p, err
	}
	var other string
	switch kind := cmp.Or(p.Model.Type, "WordPiece"); {
	case kind != "WordPiece":
		return p, fmt.Errorf("%s: the tokenizer is %s, not WordPiece; choose a BERT or DistilBERT model", path, kind)
	case p.Normalizer == nil || p.Normalizer.Type != "BertNormalizer" || !p.Normalizer.Clean:
		other = "normalizer"
	case p.PreTokenizer == nil || p.PreTokenizer.Type != "BertPreTokenizer":
		other = "pre_tokenizer"
	case p.PostProcessor == nil || !p.PostProcessor.wraps(s.name("cls_token"), s.name("sep_token")):
		other = "post_processor"
	case p.Model.Unknown != s.name("unk_token"):
		other = "unk_token"
	case p.Model.Prefix != "##":
		other = "continuing_subword_prefix"
	case p.Model.MaxRunes != maxWordRunes:
		other = "max_input_chars_per_word"
	default:
		return p, nil
	}
	return p, fmt.Errorf("%s: it has another %s than BERT, %s", path, other, notBERT)
}
