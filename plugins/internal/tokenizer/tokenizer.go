// Package tokenizer turns text into the token ids that Hugging Face's tokenizers give: BERT's
// WordPiece, RoBERTa's byte-level BPE and XLM-R's Unigram.
//
// A pretrained model only knows the ids it was trained on, so nearly the same is not good enough:
// the package follows the reference in its quirks too, such as reading "[MASK]" in a post as the
// special token.
package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	scheme
	// first and last enclose every input.
	first, last int32
	// Added tokens are found whole, in the text as written or in its normalized form.
	verbatim, normalized []addedToken
	// binding are the words after which an added token takes in a space.
	binding []string
}

// A scheme is one way to cut the text between added tokens into pieces.
type scheme interface {
	normalize(text string) string
	// appendText appends the ids of a normalized text.
	appendText(ids []int32, text string) []int32
	// Words lists the pieces that begin a word, the more frequent first. The caller must not change it.
	Words() []string
}

type addedToken struct {
	text string
	id   int32
	// These say that the token swallows the white space on that side.
	stripsLeft, stripsRight bool
}

// Encode returns the ids of a text, without the tokens that enclose an input.
func (t *Tokenizer) Encode(text string) []int32 {
	ids := make([]int32, 0, len(text)/4+1)
	return appendAround(ids, text, t.verbatim, func(ids []int32, text string) []int32 {
		return appendAround(ids, t.normalize(text), t.normalized, t.appendText)
	})
}

// EndsWord reports whether no token reaches from this text into a space after it. The ids of a
// longer text are then those of this one, followed by those of the space and the rest.
func (t *Tokenizer) EndsWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	word := text[strings.LastIndexByte(text, ' ')+1:]
	return text != "" && !unicode.IsSpace(last) && !slices.ContainsFunc(t.binding, func(end string) bool {
		return strings.HasSuffix(word, end) || strings.HasSuffix(strings.TrimSpace(t.normalize(word)), end)
	})
}

// Wrap returns a model's input: [CLS] or <s>, as many of ids as leave at most limit tokens, and
// [SEP] or </s>.
func (t *Tokenizer) Wrap(ids []int32, limit int) []int32 {
	ids = ids[:min(len(ids), max(limit-2, 0))]
	input := make([]int32, 0, len(ids)+2)
	return append(append(append(input, t.first), ids...), t.last)
}

// appendAround appends the added tokens in text, leftmost and longest first, and has plain
// append what lies between them.
func appendAround(ids []int32, text string, added []addedToken, plain func([]int32, string) []int32) []int32 {
	start := 0
	for i := 0; i < len(text) && len(added) > 0; i++ {
		for _, token := range added {
			if text[i] == token.text[0] && strings.HasPrefix(text[i:], token.text) {
				before := text[start:i]
				if token.stripsLeft {
					before = strings.TrimRightFunc(before, unicode.IsSpace)
				}
				ids = append(plain(ids, before), token.id)
				start = i + len(token.text)
				if token.stripsRight {
					start = len(text) - len(strings.TrimLeftFunc(text[start:], unicode.IsSpace))
				}
				i = start - 1
				break
			}
		}
	}
	return plain(ids, text[start:])
}

// A vocabulary holds the pieces of a scheme.
type vocabulary struct {
	pieces  []string // by id
	ids     map[string]int32
	longest int // bytes in the longest piece
}

func newVocabulary(pieces []string) vocabulary {
	v := vocabulary{pieces: pieces, ids: make(map[string]int32, len(pieces))}
	for id, piece := range pieces {
		v.ids[piece], v.longest = int32(id), max(v.longest, len(piece))
	}
	return v
}

// marked lists the pieces that start with a mark, without it.
func (v vocabulary) marked(mark string) (words []string) {
	for _, piece := range v.pieces {
		if word, ok := strings.CutPrefix(piece, mark); ok {
			words = append(words, word)
		}
	}
	return words
}
