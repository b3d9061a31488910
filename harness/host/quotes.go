package host

import (
	"iter"
	"strings"
)

// quoteWords is how many words in a row make a quotation. Fewer would also hit the words of an
// ordinary error message.
const quoteWords = 4

// withoutQuotes puts "[post]" where text shares quoteWords words in a row with a post, or holds the
// whole of a shorter one. Letter case, punctuation and escaped line breaks make no difference. It
// guards against a careless print, not against a plugin that disguises what it prints.
func withoutQuotes(text string, posts [][]string) string {
	if text == "" || len(posts) == 0 {
		return text
	}
	// The text is short and the posts are many, so the text gets the index.
	var index phraseSet
	for phrase := range phrases(text) {
		index.add(phrase.hash)
	}
	quoted := map[uint64]bool{}
	for _, batch := range posts {
		for _, post := range batch {
			var recent window
			for word := range words(post) {
				if recent.push(word); recent.count >= quoteWords && index.holds(recent.hash(quoteWords)) {
					quoted[recent.hash(quoteWords)] = true
				}
			}
			if recent.count < quoteWords && index.holds(recent.hash(recent.count)) {
				quoted[recent.hash(recent.count)] = true
			}
		}
	}
	var cuts []span
	for phrase := range phrases(text) {
		if !quoted[phrase.hash] {
			continue
		}
		for len(cuts) > 0 && cuts[len(cuts)-1].end >= phrase.start {
			phrase.start = min(phrase.start, cuts[len(cuts)-1].start)
			cuts = cuts[:len(cuts)-1]
		}
		cuts = append(cuts, phrase)
	}
	var clean strings.Builder
	done := 0
	for _, cut := range cuts {
		clean.WriteString(text[done:cut.start] + "[post]")
		done = cut.end
	}
	return clean.String() + text[done:]
}

// A span is a word or a run of words in a text.
type span struct {
	start, end int
	hash       uint64
}

// phrases yields every run of up to quoteWords words, in the order of their ends. A single word
// counts only between quotation marks or on a line of its own.
func phrases(text string) iter.Seq[span] {
	const marks = "\"'`\n"
	return func(yield func(span) bool) {
		var recent window
		for word := range words(text) {
			recent.push(word)
			after := strings.TrimLeft(text[word.end:], ".!?")
			alone := (word.start == 0 || strings.IndexByte(marks, text[word.start-1]) >= 0) &&
				(after == "" || strings.IndexByte(marks, after[0]) >= 0)
			for n := 1; n <= min(recent.count, quoteWords); n++ {
				if (n > 1 || alone) && !yield(span{recent.back(n).start, word.end, recent.hash(n)}) {
					return
				}
			}
		}
	}
}

// words yields runs of letters and digits. In scripts without spaces each character is a word.
func words(text string) iter.Seq[span] {
	const (
		symbols = 0xE2 // the first byte of typographic quotes and dashes
		wide    = 0xE0 // from this first byte on, a character has three bytes or more
	)
	return func(yield func(span) bool) {
		for i := 0; i < len(text); {
			word := span{start: i}
			switch c := text[i]; {
			case c == '\\' && i+1 < len(text) && strings.IndexByte("nrt", text[i+1]) >= 0:
				i += 2
				continue
			case c >= wide:
				for word.hash, i = uint64(c), i+1; i < len(text) && text[i]&0xC0 == 0x80; i++ {
					word.hash = word.hash<<8 | uint64(text[i])
				}
				if c == symbols {
					continue
				}
			case letters[c] == 0:
				i++
				continue
			default:
				for ; i < len(text) && letters[text[i]] != 0; i++ {
					word.hash = word.hash*257 + uint64(letters[text[i]])
				}
			}
			if word.end = i; !yield(word) {
				return
			}
		}
	}
}

// letters maps each byte of a word to its lower case, and any other byte to 0.
var letters = func() (table [256]byte) {
	for c := range byte(0xE0) {
		switch {
		case c >= 0x80 || 'a' <= c && c <= 'z' || '0' <= c && c <= '9':
			table[c] = c
		case 'A' <= c && c <= 'Z':
			table[c] = c - 'A' + 'a'
		}
	}
	return table
}()

// A window holds the latest words.
type window struct {
	ring  [quoteWords]span
	count int
}

func (w *window) push(word span) { w.ring[uint(w.count)%quoteWords] = word; w.count++ }

func (w *window) back(n int) *span { return &w.ring[uint(w.count-n)%quoteWords] }

// hash identifies the last n words.
func (w *window) hash(n int) (hash uint64) {
	for ; n > 0; n-- {
		hash = (hash>>29 ^ hash ^ w.back(n).hash) * 0x9E3779B97F4A7C15
	}
	return hash
}

// A phraseSet is a bit filter in front of a map, since nearly every look-up misses.
type phraseSet struct {
	filter [1 << 14]uint64
	hashes map[uint64]bool
}

func (s *phraseSet) add(hash uint64) {
	if s.hashes == nil {
		s.hashes = map[uint64]bool{}
	}
	s.filter[hash>>50] |= 1 << (hash >> 44 & 63)
	s.hashes[hash] = true
}

func (s *phraseSet) holds(hash uint64) bool {
	return s.filter[hash>>50]&(1<<(hash>>44&63)) != 0 && s.hashes[hash]
}
