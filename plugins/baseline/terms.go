package baseline

import (
	"iter"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/socialtext"
)

// A term is the hash of a word or of a pair of neighbours. A model thus holds no text.
type term uint64

// words yields the words of a folded text. An apostrophe inside a word is part of it. Question and
// exclamation marks, emoji and the characters of scripts without spaces are words of their own.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i, r := range text {
			alone := r == '?' || r == '!' || r > 0x20ff && unicode.In(r, unicode.So, unicode.Han, unicode.Hiragana) && r != utf8.RuneError
			if !alone && (isWordRune(r) || r == '\'' && i > start && startsWord(text[i+1:])) {
				continue
			}
			_, size := utf8.DecodeRuneInString(text[i:])
			if i > start && !yield(text[start:i]) || alone && !yield(text[i:i+size]) {
				return
			}
			start = i + size
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

func startsWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return isWordRune(r)
}

// appendTerms appends each word and each pair of one post.
func appendTerms(terms []term, text string) []term {
	var previous uint64
	for word := range words(fold(text)) {
		hash := xxhash.Sum64String(word)
		terms = append(terms, term(hash))
		if previous != 0 {
			terms = append(terms, term(mix(mix(previous)+hash)))
		}
		previous = hash
	}
	return terms
}

// A reader turns posts into the columns of their known terms. Copies of a new one can work side by side.
type reader struct {
	cleaner *socialtext.Cleaner
	known   *table[term] // each term's column, plus 1
	terms   []term
	columns []int32
}

func newReader(cleaner *socialtext.Cleaner, terms []term) reader {
	r := reader{cleaner: cleaner, known: &table[term]{}}
	r.known.reserve(terms)
	for column, t := range terms {
		if r.known.get(t) == 0 {
			r.known.add(t, int32(column)+1)
		}
	}
	return r
}

// read returns a list that is good until the next call.
func (r *reader) read(post sdk.Post) []int32 {
	r.terms, r.columns = appendTerms(r.terms[:0], r.cleaner.Clean(post.Content())), r.columns[:0]
	r.known.fetch(r.terms)
	for _, t := range r.terms {
		if place := r.known.get(t); place > 0 {
			r.columns = append(r.columns, place-1)
		}
	}
	return r.columns
}

// damp is the weight of a count: 1 + ln(count), so that the tenth use of a word adds little.
func damp(count int32) float64 {
	if int(count) < len(damped) {
		return damped[count]
	}
	return 1 + math.Log(float64(count))
}

var damped = func() (table [256]float64) {
	for count := 1; count < len(table); count++ {
		table[count] = 1 + math.Log(float64(count))
	}
	return table
}()
