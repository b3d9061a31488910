package tokenizer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// wordMark begins each word.
	wordMark = "▁"
	// unknownPenalty is how far an unknown character scores below the rarest piece.
	unknownPenalty = 10
	// unknownID is that of the unknown piece, which XLMRobertaTokenizer takes for granted.
	unknownID = 3
)

// unigram is SentencePiece's unigram model, as XLM-R uses it.
type unigram struct {
	vocabulary
	charMap
	scores       []float64 // the log probability of each piece
	unknownScore float64
}

func loadUnigram(dir string, s settings, p pipeline) (scheme, vocabulary, error) {
	if p.Model.Vocab == nil {
		return nil, vocabulary{}, fmt.Errorf("%s: no %s; load the tokenizer in transformers and save it there", dir, pipelineFile)
	}
	normalizers, splits := p.Normalizer.steps(), p.PreTokenizer.steps()
	if !s.generic {
		// Files from transformers 4 tidy spaces in steps of their own, where the class splits at them.
		normalizers = slices.DeleteFunc(normalizers, func(n step) bool { return n.Type == "Strip" || n.Pattern.Regex == " {2,}" })
		if len(splits) == 1 {
			splits = []step{{Type: "WhitespaceSplit"}, splits[0]}
		}
	}
	if err := p.refuse(
		departure{"normalizer", len(normalizers) > 1 || len(normalizers) == 1 && normalizers[0].Type != "Precompiled"},
		departure{"pre_tokenizer", len(splits) != 2 || splits[0].Type != "WhitespaceSplit" || !splits[1].marksWords()},
		departure{"add_prefix_space", !s.generic && isFalse(s.PrefixSpace)},
		departure{"model", p.Model.ByteFallback || p.Model.UnknownID != unknownID},
	); err != nil {
		return nil, vocabulary{}, err
	}
	var entries [][2]any
	if err := json.Unmarshal(p.Model.Vocab, &entries); err != nil {
		return nil, vocabulary{}, fmt.Errorf("%s: %w", p.path, err)
	}
	u := &unigram{scores: make([]float64, len(entries))}
	pieces, sound := make([]string, len(entries)), len(entries) > unknownID
	for id, entry := range entries {
		piece, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		pieces[id], u.scores[id], sound = piece, score, sound && isText && isNumber
	}
	if sound && len(normalizers) == 1 {
		u.charMap, sound = parseCharMap(normalizers[0].CharMap)
	}
	if !sound {
		return nil, vocabulary{}, fmt.Errorf("%s: its vocabulary or its normalizer is damaged; save the tokenizer again", p.path)
	}
	u.vocabulary, u.unknownScore = newVocabulary(pieces), slices.Min(u.scores)-unknownPenalty
	return u, u.vocabulary, nil
}

func (s step) marksWords() bool {
	return s.Type == "Metaspace" && s.Replacement == wordMark && !isFalse(s.PrefixSpace) && !isFalse(s.Split) &&
		(s.Prepend == "" || s.Prepend == "always")
}

func (u *unigram) Words() []string { return u.marked(wordMark) }

// appendText starts a word after white space, and at each mark that the text itself holds.
func (u *unigram) appendText(ids []int32, text string) []int32 {
	for field := range strings.FieldsSeq(text) {
		for word := range strings.SplitSeq(strings.TrimPrefix(field, wordMark), wordMark) {
			ids = u.appendPieces(ids, wordMark+word)
		}
	}
	return ids
}

// appendPieces takes the likeliest way to cut a word. Unknown characters in a row are one token.
func (u *unigram) appendPieces(ids []int32, word string) []int32 {
	// best[end] is the last piece on the best way to word[:end]; of equals, the longest.
	type way struct {
		score  float64
		length int
		id     int32
	}
	best := make([]way, len(word)+1)
	offer := func(start, length int, id int32, score float64) {
		if to := &best[start+length]; to.length == 0 || best[start].score+score > to.score {
			*to = way{best[start].score + score, length, id}
		}
	}
	for start := range word {
		_, first := utf8.DecodeRuneInString(word[start:])
		for end := start + first; end <= min(len(word), start+max(u.longest, first)); {
			if id, ok := u.ids[word[start:end]]; ok {
				offer(start, end-start, id, u.scores[id])
			} else if end == start+first {
				offer(start, first, unknownID, u.unknownScore)
			}
			_, next := utf8.DecodeRuneInString(word[end:])
			end += max(next, 1)
		}
	}
	before := len(ids)
	for end := len(word); end > 0; end -= best[end].length {
		if id := best[end].id; id != unknownID || len(ids) == before || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}
