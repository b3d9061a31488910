package baseline

import (
	"iter"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/socialtext"
)

// A term is the hash of a piece of text, such as a word. A model thus holds no text.
type term uint64

// A splitter appends the terms of one post.
type splitter func(terms []term, text string) []term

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

// wordsAndPairs gives each word and each pair of neighbours.
func wordsAndPairs(terms []term, text string) []term {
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

// wordsAndShapes adds what folding loses: the shape of all that stands between spaces, alone and
// with its neighbour. The shape of "#MeToo2017!!" is "#AaAa0!".
func wordsAndShapes(terms []term, text string) []term {
	terms = wordsAndPairs(terms, text)
	var previous uint64
	for field := range strings.FieldsSeq(text) {
		var shape uint64
		var last rune
		for _, r := range field {
			switch {
			case unicode.IsUpper(r):
				r = 'A'
			case unicode.IsLetter(r):
				r = 'a'
			case unicode.IsDigit(r):
				r = '0'
			}
			if r != last {
				shape, last = mix(shape+uint64(r)), r
			}
		}
		terms = append(terms, term(shape), term(mix(mix(previous)+shape)))
		previous = shape
	}
	return append(terms, term(mix(mix(previous)))) // how the post ends
}

// characterRuns gives each run of two, three and four characters, as written.
func characterRuns(terms []term, text string) []term {
	var runs [4]uint64 // by length, those that end at the last character
	for _, r := range " " + text + " " {
		for n := len(runs) - 1; n > 0; n-- {
			if runs[n-1] != 0 {
				runs[n] = mix(runs[n-1] + uint64(r))
				terms = append(terms, term(runs[n]))
			}
		}
		runs[0] = mix(uint64(r))
	}
	return terms
}

// A reader turns posts into the columns of their known terms. Copies of a new one can work side by side.
type reader struct {
	cleaner *socialtext.Cleaner
	split   splitter
	known   *table[term] // each term's column, plus 1
	terms   []term
	columns []int32
}

func newReader(cleaner *socialtext.Cleaner, split splitter, terms []term) reader {
	r := reader{cleaner: cleaner, split: split, known: &table[term]{}}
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
	r.terms, r.columns = r.split(r.terms[:0], r.cleaner.Clean(post.Content())), r.columns[:0]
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
