package tokenizer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordRunes is the length beyond which a word is unknown without being looked at.
const maxWordRunes = 100

// wordPiece is BERT's scheme.
type wordPiece struct {
	vocabulary
	tails   map[string]int32 // the pieces that go on with a word, less "##"
	unknown int32

	lower, stripAccents, splitChinese bool
}

func loadWordPiece(dir string, s settings, p pipeline) (scheme, vocabulary, error) {
	m, w := p.Model, &wordPiece{tails: map[string]int32{}}
	err := p.refuse(
		departure{"normalizer", p.Normalizer.Type != "BertNormalizer" || isFalse(p.Normalizer.Clean)},
		departure{"pre_tokenizer", p.PreTokenizer.Type != "BertPreTokenizer"},
		departure{"unk_token", m.Unknown != "" && m.Unknown != s.name("unk_token")},
		departure{"continuing_subword_prefix", m.Prefix != nil && *m.Prefix != "##"},
		departure{"max_input_chars_per_word", m.MaxRunes != nil && *m.MaxRunes != maxWordRunes},
	)
	if err != nil {
		return nil, vocabulary{}, err
	}
	if m.Vocab == nil {
		w.vocabulary, err = readWordList(dir)
	} else {
		w.vocabulary, err = parseVocabulary(p.path, m.Vocab)
	}
	if err != nil {
		return nil, vocabulary{}, err
	}
	if err := w.setNormalizer(s, p.Normalizer); err != nil {
		return nil, vocabulary{}, fmt.Errorf("%s: %w", dir, err)
	}
	for id, piece := range w.pieces {
		if tail, ok := strings.CutPrefix(piece, "##"); ok {
			w.tails[tail] = int32(id)
		}
	}
	var known bool
	if w.unknown, known = w.ids[s.name("unk_token")]; !known {
		return nil, vocabulary{}, fmt.Errorf("%s: %w", dir, noToken(s.name("unk_token")))
	}
	return w, w.vocabulary, nil
}

func readWordList(dir string) (vocabulary, error) {
	text, err := os.ReadFile(filepath.Join(dir, wordListFile))
	var pieces []string
	for line := range strings.Lines(string(text)) {
		pieces = append(pieces, strings.TrimRight(line, "\r\n"))
	}
	return newVocabulary(pieces), lacking(dir, wordListFile, err)
}

func (w *wordPiece) setNormalizer(s settings, own step) error {
	lower, splitChinese := !isFalse(own.Lowercase), !isFalse(own.SplitChinese)
	if s.generic {
		w.lower, w.stripAccents, w.splitChinese = lower, *cmp.Or(own.StripAccents, &lower), splitChinese
		return nil
	}
	w.lower, w.stripAccents, w.splitChinese = s.Lowercase, *cmp.Or(s.StripAccents, &s.Lowercase), s.SplitChinese
	for _, setting := range []struct {
		name       string
		taken, own bool
	}{
		{"do_lower_case", w.lower, lower},
		{"strip_accents", w.stripAccents, *cmp.Or(own.StripAccents, &w.lower)},
		{"tokenize_chinese_chars", w.splitChinese, splitChinese},
	} {
		if setting.taken != setting.own && s.given[setting.name] == nil {
			return twoReadings(setting.name, setting.own)
		}
	}
	return nil
}

func (w *wordPiece) Words() []string { return w.pieces }

// normalize leaves the plain space as the only white space.
func (w *wordPiece) normalize(text string) string {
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
		case w.splitChinese && unicode.Is(chinese, r):
			clean.WriteString(" " + string(r) + " ")
			ascii = false
		default:
			clean.WriteRune(r)
			ascii = false
		}
	}
	text = clean.String()
	if w.stripAccents && !ascii {
		text = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Mn, r) {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if w.lower {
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

// appendText splits at spaces, and makes a word of each punctuation mark.
func (w *wordPiece) appendText(ids []int32, text string) []int32 {
	start := 0
	for i, r := range text {
		if r != ' ' && !isPunctuation(r) {
			continue
		}
		ids = w.appendPieces(ids, text[start:i])
		start = i + utf8.RuneLen(r)
		if r != ' ' {
			ids = w.appendPieces(ids, text[i:start])
		}
	}
	return w.appendPieces(ids, text[start:])
}

// isPunctuation counts ASCII symbols such as $ and ^ too.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// appendPieces takes the longest piece each time. A word with any part unknown is one [UNK].
func (w *wordPiece) appendPieces(ids []int32, word string) []int32 {
	if len(word) > maxWordRunes && utf8.RuneCountInString(word) > maxWordRunes {
		return append(ids, w.unknown)
	}
	before := len(ids)
	for pieces := w.ids; word != ""; pieces = w.tails {
		end := min(len(word), w.longest)
		for ; end > 0; end-- {
			if id, ok := pieces[word[:end]]; ok {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return append(ids[:before], w.unknown)
		}
		word = word[end:]
	}
	return ids
}
