// Package wordpiece turns text into the token ids that Hugging Face's BERT tokenizer gives.
//
// A pretrained model only knows the ids it was trained on, so nearly the same is not good enough:
// the package follows the reference in its quirks too, such as reading "[MASK]" in a post as the
// special token.
package wordpiece

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordRunes is the length beyond which a word is unknown without being looked at.
const maxWordRunes = 100

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// CLS, SEP, PAD and UNK are the ids of the special tokens.
	CLS, SEP, PAD, UNK int32

	vocabulary    []string
	starts, tails map[string]int32 // pieces that begin a word, and those that go on with one, less "##"
	longest       int              // bytes in the longest piece

	// Added tokens are found whole, in the text as written or in its normalized form.
	verbatim, normalized []addedToken

	lower, stripAccents, splitChinese bool
}

type addedToken struct {
	text string
	id   int32
}

// Vocabulary lists the tokens by id. The caller must not change it.
func (t *Tokenizer) Vocabulary() []string { return t.vocabulary }

// Encode returns the ids of a text, without [CLS] and [SEP]. The ids of two texts joined by a
// space are those of the first followed by those of the second.
func (t *Tokenizer) Encode(text string) []int32 {
	ids := make([]int32, 0, len(text)/4+1)
	return appendAround(ids, text, t.verbatim, func(ids []int32, text string) []int32 {
		return appendAround(ids, t.normalize(text), t.normalized, t.appendWords)
	})
}

// Wrap returns a model's input: [CLS], as many of ids as leave at most limit tokens, and [SEP].
func (t *Tokenizer) Wrap(ids []int32, limit int) []int32 {
	ids = ids[:min(len(ids), max(limit-2, 0))]
	input := make([]int32, 0, len(ids)+2)
	return append(append(append(input, t.CLS), ids...), t.SEP)
}

// appendAround appends the added tokens in text, leftmost and longest first, and has plain
// append what lies between them.
func appendAround(ids []int32, text string, added []addedToken, plain func([]int32, string) []int32) []int32 {
	start := 0
	for i := 0; i < len(text) && len(added) > 0; i++ {
		for _, token := range added {
			if text[i] == token.text[0] && strings.HasPrefix(text[i:], token.text) {
				ids = append(plain(ids, text[start:i]), token.id)
				start = i + len(token.text)
				i = start - 1
				break
			}
		}
	}
	return plain(ids, text[start:])
}

// normalize leaves the plain space as the only white space.
func (t *Tokenizer) normalize(text string) string {
	var clean strings.Builder
	clean.Grow(len(text))
	ascii := true
	for _, r := range text {
		switch {
		case ' ' <= r && r <= '~':
			clean.WriteByte(byte(r))
		case r == '\t' || r == '\n' || r == '\r':
			clean.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		case unicode.IsSpace(r):
			clean.WriteByte(' ')
		case t.splitChinese && unicode.Is(chinese, r):
			clean.WriteString(" " + string(r) + " ")
			ascii = false
		default:
			clean.WriteRune(r)
			ascii = false
		}
	}
	text = clean.String()
	if t.stripAccents && !ascii {
		text = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Mn, r) {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if t.lower {
		// İ is the one letter whose lower case is two code points.
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
	}
	return text
}

// chinese is the reference's table, which begins the fifth extension at 2B920 rather than 2B820.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

// appendWords splits at spaces, and makes a word of each punctuation mark.
func (t *Tokenizer) appendWords(ids []int32, text string) []int32 {
	start := 0
	for i, r := range text {
		if r != ' ' && !isPunctuation(r) {
			continue
		}
		ids = t.appendPieces(ids, text[start:i])
		start = i + utf8.RuneLen(r)
		if r != ' ' {
			ids = t.appendPieces(ids, text[i:start])
		}
	}
	return t.appendPieces(ids, text[start:])
}

// isPunctuation counts ASCII symbols such as $ and ^ too.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// appendPieces takes the longest piece each time. A word with any part unknown is one [UNK].
func (t *Tokenizer) appendPieces(ids []int32, word string) []int32 {
	if len(word) > maxWordRunes && utf8.RuneCountInString(word) > maxWordRunes {
		return append(ids, t.UNK)
	}
	before := len(ids)
	for pieces := t.starts; word != ""; pieces = t.tails {
		end := min(len(word), t.longest)
		for ; end > 0; end-- {
			if id, ok := pieces[word[:end]]; ok {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return append(ids[:before], t.UNK)
		}
		word = word[end:]
	}
	return ids
}
