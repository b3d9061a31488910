package tokenizer

import (
	"container/heap"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bpe is the byte-level byte-pair encoding of GPT-2 and RoBERTa.
type bpe struct {
	vocabulary
	bytes       [256]int32 // the id of each byte, or -1
	merges      map[[2]int32]merge
	prefixSpace bool
}

// A merge makes one piece of two. The lowest rank goes first.
type merge struct{ rank, id int32 }

// A mergeRule is saved as "a b" or as ["a", "b"].
type mergeRule [2]string

func parseRule(line string) mergeRule {
	left, right, _ := strings.Cut(line, " ")
	return mergeRule{left, right}
}

func (r *mergeRule) UnmarshalJSON(text []byte) error {
	if text[0] != '"' {
		return json.Unmarshal(text, (*[2]string)(r))
	}
	var line string
	err := json.Unmarshal(text, &line)
	*r = parseRule(line)
	return err
}

func loadBPE(dir string, s settings, p pipeline) (scheme, vocabulary, error) {
	m, split := p.Model, p.PreTokenizer
	if err := p.refuse(
		departure{"normalizer", p.Normalizer.Type != ""},
		departure{"pre_tokenizer", split.Type != "ByteLevel" || isFalse(split.UseRegex)},
		departure{"model", m.Unknown != "" || m.Prefix != nil && *m.Prefix != "" || m.Suffix != "" || m.Dropout != 0 || m.IgnoreMerges},
	); err != nil {
		return nil, vocabulary{}, err
	}
	b := &bpe{prefixSpace: isTrue(s.PrefixSpace), merges: map[[2]int32]merge{}}
	if s.generic {
		b.prefixSpace = isTrue(split.PrefixSpace)
	} else if s.PrefixSpace == nil && isTrue(split.PrefixSpace) {
		return nil, vocabulary{}, fmt.Errorf("%s: %w", dir, twoReadings("add_prefix_space", true))
	}
	var err error
	path, rules := p.path, m.Merges
	if m.Vocab == nil {
		path = filepath.Join(dir, piecesFile)
		if m.Vocab, rules, err = readOlderBPE(dir); err != nil {
			return nil, vocabulary{}, err
		}
	}
	if b.vocabulary, err = parseVocabulary(path, m.Vocab); err != nil {
		return nil, vocabulary{}, err
	}
	for rank, rule := range rules {
		left, right, id := b.find(rule[0]), b.find(rule[1]), b.find(rule[0]+rule[1])
		if min(left, right, id) < 0 {
			return nil, vocabulary{}, fmt.Errorf("%s: merge %d is of pieces that the vocabulary lacks; save the tokenizer again", path, rank+1)
		}
		b.merges[[2]int32{left, right}] = merge{int32(rank), id}
	}
	// The vocabulary writes the bytes that do not print as the characters from U+0100 on.
	spare := rune(0x100)
	for i := range b.bytes {
		r := rune(i)
		if r == ' ' || !unicode.IsPrint(r) {
			r, spare = spare, spare+1
		}
		b.bytes[i] = b.find(string(r))
	}
	return b, b.vocabulary, nil
}

func readOlderBPE(dir string) (pieces []byte, rules []mergeRule, err error) {
	if pieces, err = os.ReadFile(filepath.Join(dir, piecesFile)); err != nil {
		return nil, nil, lacking(dir, piecesFile, err)
	}
	text, err := os.ReadFile(filepath.Join(dir, mergesFile))
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#version") {
			rules = append(rules, parseRule(strings.TrimRight(line, "\r\n")))
		}
	}
	return pieces, rules, lacking(dir, mergesFile, err)
}

func (b *bpe) find(piece string) int32 {
	if id, ok := b.ids[piece]; ok {
		return id
	}
	return -1
}

func (b *bpe) Words() []string { return b.marked("Ġ") }

func (*bpe) normalize(text string) string { return text }

func (b *bpe) appendText(ids []int32, text string) []int32 {
	if b.prefixSpace && text != "" && text[0] != ' ' {
		text = " " + text
	}
	var w word
	for text != "" {
		end := wordEnd(text)
		ids, text = b.appendPieces(ids, text[:end], &w), text[end:]
	}
	return ids
}

// wordEnd matches GPT-2's pattern, whose look-ahead Go's regexp lacks:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func wordEnd(text string) int {
	for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if strings.HasPrefix(text, ending) {
			return len(ending)
		}
	}
	body := strings.TrimPrefix(text, " ")
	first, _ := utf8.DecodeRuneInString(body)
	class := classOf(first)
	end := len(text) - len(strings.TrimLeftFunc(body, func(r rune) bool { return classOf(r) == class }))
	if _, last := utf8.DecodeLastRuneInString(text[:end]); class == ' ' && end < len(text) && end > last {
		return end - last
	}
	return end
}

// classOf returns one character to stand for all of a class.
func classOf(r rune) rune {
	switch {
	case unicode.IsLetter(r):
		return 'a'
	case unicode.IsNumber(r):
		return '0'
	case unicode.IsSpace(r):
		return ' '
	}
	return '!'
}

// appendPieces starts from a word's bytes, and makes the merge of the lowest rank while there is one.
func (b *bpe) appendPieces(ids []int32, text string, w *word) []int32 {
	w.pieces = w.pieces[:0]
	for i := range len(text) {
		if id := b.bytes[text[i]]; id >= 0 {
			w.pieces = append(w.pieces, link{id, len(w.pieces) - 1, len(w.pieces) + 1})
		}
	}
	mergeAt := func(at int) (merge, bool) {
		if at < 0 || w.pieces[at].next == len(w.pieces) {
			return merge{}, false
		}
		m, ok := b.merges[[2]int32{w.pieces[at].id, w.pieces[w.pieces[at].next].id}]
		return m, ok
	}
	offer := func(at int) {
		if m, ok := mergeAt(at); ok {
			heap.Push(&w.offers, candidate{m, at})
		}
	}
	for at := range w.pieces {
		offer(at)
	}
	for len(w.offers) > 0 {
		c := heap.Pop(&w.offers).(candidate)
		if m, ok := mergeAt(c.at); !ok || m != c.merge { // one of its pieces has been merged since
			continue
		}
		left := &w.pieces[c.at]
		right := &w.pieces[left.next]
		left.id, left.next, right.id = c.id, right.next, -1
		if left.next < len(w.pieces) {
			w.pieces[left.next].previous = c.at
		}
		offer(left.previous)
		offer(c.at)
	}
	for at := 0; at < len(w.pieces); at = w.pieces[at].next {
		ids = append(ids, w.pieces[at].id)
	}
	return ids
}

// A word is room for merging. With a list and a heap, even a post that is one word takes n log n.
type word struct {
	pieces []link
	offers candidates
}

type link struct {
	id             int32
	previous, next int
}

type candidate struct {
	merge
	at int
}

// candidates are a heap by rank, and then from the left.
type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c *candidates) Push(x any)   { *c = append(*c, x.(candidate)) }

func (c candidates) Less(i, j int) bool {
	return c[i].rank < c[j].rank || c[i].rank == c[j].rank && c[i].at < c[j].at
}

func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
