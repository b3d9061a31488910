package socialtext

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Costs are in nats: the negative logarithm of a word's probability.
const (
	longestWord       = 24
	unknownWordCost   = 12
	unknownLetterCost = 2
	// A vocabulary lists every letter and many abbreviations ahead of their frequency as words.
	shortWordCost = 5
)

// A lexicon gives the cost of each known word.
type lexicon map[string]float64

// newLexicon takes a word's probability from its rank, by Zipf's law.
func newLexicon(vocabulary []string) lexicon {
	l := lexicon{"a": 4, "i": 5}
	for _, entry := range vocabulary {
		word := strings.ToLower(entry)
		if _, known := l[word]; known || len(word) < 2 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
			continue
		}
		rank := len(l)
		l[word] = math.Log(10 * float64(rank))
		if len(word) == 2 && rank > 300 {
			l[word] += shortWordCost
		}
	}
	return l
}

// split cuts a tag where its writer did, at underscores, digits and capitals, and then searches
// each part for the likeliest words.
func (l lexicon) split(tag string) []string {
	var words []string
	for part := range strings.SplitSeq(tag, "_") {
		runes := []rune(part)
		start := 0
		for i := 1; i <= len(runes); i++ {
			if i == len(runes) || startsWord(runes, i) {
				words = append(words, l.segment(string(runes[start:i]))...)
				start = i
			}
		}
	}
	return words
}

// startsWord finds the T of "shutDownToday" and of "JNUToday", and both ends of a number.
func startsWord(runes []rune, i int) bool {
	before, r := runes[i-1], runes[i]
	if unicode.IsDigit(before) != unicode.IsDigit(r) {
		return true
	}
	return unicode.IsUpper(r) && (unicode.IsLower(before) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
}

// segment is a Viterbi search. It leaves other scripts whole, and keeps the letter case.
func (l lexicon) segment(part string) []string {
	if !isASCII(part) {
		return []string{part}
	}
	lower := strings.ToLower(part)
	cost, from := make([]float64, len(part)+1), make([]int, len(part)+1)
	for end := 1; end <= len(part); end++ {
		cost[end] = math.Inf(1)
		for start := max(end-longestWord, 0); start < end; start++ {
			word, known := l[lower[start:end]]
			if !known {
				word = unknownWordCost + unknownLetterCost*float64(end-start)
			}
			if cost[start]+word < cost[end] {
				cost[end], from[end] = cost[start]+word, start
			}
		}
	}
	var words []string
	for end := len(part); end > 0; end = from[end] {
		words = append(words, part[from[end]:end])
	}
	slices.Reverse(words)
	return words
}

// WithoutHashtags returns a text less its hashtags, to gather a vocabulary from: a tag that counted
// as a word would never be split.
func WithoutHashtags(text string) string { return hashtagPattern.ReplaceAllLiteralString(text, " ") }
