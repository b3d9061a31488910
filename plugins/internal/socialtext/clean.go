package socialtext

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/forPelevin/gomoji"
	"golang.org/x/text/unicode/runenames"
)

var (
	urlPattern     = regexp.MustCompile(`(?i)\b(?:https?://|www\.)\S+`)
	emailPattern   = regexp.MustCompile(`[\w.%+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}`)
	hashtagPattern = regexp.MustCompile(`#[\pL\pM\pN_]+`)
)

// A Cleaner is safe for concurrent use.
type Cleaner struct {
	steps   Steps
	lexicon lexicon
}

// Cleaner returns a Cleaner that splits hashtags into the words of a vocabulary, which lists the
// more frequent first, as an encoder's does. Entries that are not plain words are ignored.
func (s Steps) Cleaner(vocabulary []string) *Cleaner {
	c := &Cleaner{steps: s}
	if s&Hashtags != 0 {
		c.lexicon = newLexicon(vocabulary)
	}
	return c
}

// Clean returns the text with the steps applied and, if there are any, single spaces between words.
func (c *Cleaner) Clean(text string) string {
	if c.steps == 0 {
		return text
	}
	if c.steps&Invalid != 0 {
		text = strings.Map(dropInvalid, text)
	}
	// Most posts have nothing for the patterns to find, and these tests cost far less than they do.
	if c.steps&URLs != 0 && (strings.Contains(text, "://") || strings.Contains(strings.ToLower(text), "www.")) {
		text = urlPattern.ReplaceAllLiteralString(text, "http")
	}
	if c.steps&Emails != 0 && strings.Contains(text, "@") {
		text = emailPattern.ReplaceAllLiteralString(text, " ")
	}
	if c.steps&Emoji != 0 && !isASCII(text) {
		text = gomoji.ReplaceEmojisWithFunc(text, emojiName)
	}
	if c.steps&Hashtags != 0 {
		text = hashtagPattern.ReplaceAllStringFunc(text, func(tag string) string {
			return " " + strings.Join(c.lexicon.split(tag[1:]), " ") + " "
		})
	}
	if c.steps&Lower != 0 {
		text = strings.ToLower(text)
	}
	if c.steps&(Digits|Punctuation) != 0 {
		text = strings.Map(c.dropMarks, text)
	}
	return strings.Join(strings.Fields(text), " ")
}

func dropInvalid(r rune) rune {
	if r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) {
		return -1
	}
	return r
}

// dropMarks leaves a space, so that "yes,no" stays two words; only an apostrophe closes up.
func (c *Cleaner) dropMarks(r rune) rune {
	switch {
	case c.steps&Digits != 0 && unicode.IsDigit(r):
		return ' '
	case c.steps&Punctuation == 0:
		return r
	case r == '\'' || r == '’':
		return -1
	case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r):
		return ' '
	}
	return r
}

// emojiName falls back on Unicode's names for the few symbols that gomoji names in Japanese.
func emojiName(emoji gomoji.Emoji) string {
	name := emoji.Slug
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }) {
		first, _ := utf8.DecodeRuneInString(emoji.Character)
		name = strings.ToLower(runenames.Name(first))
	}
	return " " + strings.ReplaceAll(name, "-", " ") + " "
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
