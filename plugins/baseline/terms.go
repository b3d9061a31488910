package baseline

import (
	"iter"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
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

// eachTerm calls f with each word and each pair of one post.
func eachTerm(text string, f func(term)) {
	var previous uint64
	for word := range words(fold(text)) {
		hash := xxhash.Sum64String(word)
		f(term(hash))
		if previous != 0 {
			f(term(mix(mix(previous) + hash)))
		}
		previous = hash
	}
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
