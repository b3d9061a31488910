package collection

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// fold reduces a post to what outlasts a crawler or a cleaning script: the letters and digits of its
// own words, in one case. A post that has none keeps its signs or links. The result reuses buffer.
func fold(buffer []byte, post Post) []byte {
	folded := appendWords(appendWords(buffer[:0], post.Title), post.Text)
	if len(folded) == 0 {
		for word := range strings.FieldsSeq(strings.ToLower(post.Title + post.Text)) {
			folded = append(folded, word...)
		}
	}
	return folded
}

var htmlTag = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)

// appendWords leaves out HTML, links and a leading "RT @name".
func appendWords(to []byte, text string) []byte {
	if text == "" {
		return to
	}
	if strings.Contains(text, "&") {
		text = html.UnescapeString(html.UnescapeString(text)) // Reddit's and Twitter's texts come escaped once already
	}
	if strings.Contains(text, "<") {
		text = htmlTag.ReplaceAllLiteralString(text, " ")
	}
	const repost = "RT @"
	for text = strings.TrimSpace(text); len(text) > len(repost) && strings.EqualFold(text[:len(repost)], repost); {
		text = strings.TrimSpace(strings.TrimLeftFunc(text[len(repost):], func(r rune) bool { return !unicode.IsSpace(r) }))
	}
	// A link is looked for among the letters, so that it is one without its punctuation too.
	start, link := len(to), []byte("http")
	if to = appendLetters(to, text); !bytes.Contains(to[start:], link) {
		return to
	}
	to = to[:start]
	for word := range strings.FieldsSeq(text) {
		start, to = len(to), appendLetters(to, word)
		if i := bytes.Index(to[start:], link); i >= 0 {
			to = to[:start+i]
		}
	}
	return to
}

// foldedASCII has 0 for all but letters and digits.
var foldedASCII = func() (table [utf8.RuneSelf]byte) {
	for r := range rune(len(table)) {
		if isLetterOrNumber(r) {
			table[r] = byte(unicode.ToLower(r))
		}
	}
	return table
}()

func isLetterOrNumber(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// appendLetters appends the letters and digits of a text, in one case.
func appendLetters(to []byte, text string) []byte {
	for text != "" {
		n, i := len(to), 0
		to = slices.Grow(to, len(text))[:n+len(text)]
		for ; i < len(text) && text[i] < utf8.RuneSelf; i++ {
			b := foldedASCII[text[i]]
			to[n] = b
			n += (int(b) + 255) >> 8 // a branch here would be mispredicted at every word
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if to, text = to[:n], text[i+size:]; size > 0 && isLetterOrNumber(r) {
			to = utf8.AppendRune(to, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return to
}
