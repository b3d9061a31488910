package baseline

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"earlymark/harness/sdk"
)

// keywords counts how often the listed words or phrases occur in the newest post.
var keywords = model{
	version: "1", schedule: constant(1),
	check: func(o options) error {
		if len(o.Words) == 0 || slices.ContainsFunc(o.Words, func(word string) bool { return strings.TrimSpace(word) == "" }) {
			return errors.New(`model "keywords" needs a list of words, none of them empty, such as words = ["numb", "alone"]`)
		}
		return nil
	},
	load: func(o options, _ sdk.Setup) (scoreFunc, error) {
		cleaner := o.Preprocess.Cleaner(strings.Fields(strings.Join(o.Words, " ")))
		var words []string
		for _, word := range o.Words {
			if word = singleSpaced(fold(cleaner.Clean(word))); word != "" && !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
		phrases := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, " ") })
		return func(scores []float64, _ int, post sdk.Post) []float64 {
			text := fold(cleaner.Clean(post.Content()))
			if phrases {
				text = singleSpaced(text)
			}
			count := 0
			for _, word := range words {
				count += countWhole(text, word)
			}
			return append(scores, float64(count))
		}, nil
	},
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// fold evens out letter case, composed accents and the two apostrophes.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r >= utf8.RuneSelf:
			r = unicode.ToUpper(r) // final sigma has the same capital as the other
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(text))
}

// countWhole counts the places where word occurs and is not part of a longer one.
func countWhole(text, word string) int {
	count := 0
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return count
		}
		start, end := from+i, from+i+len(word)
		if insideWord(text, start) || insideWord(text, end) {
			from = start + 1
			continue
		}
		count++
		from = end
	}
}

func insideWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return isWordRune(before) && isWordRune(after)
}

// isWordRune counts accents and vowel signs, but not the marks that only restyle an emoji.
func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}
