package render

import (
	"strconv"
	"strings"
	"unicode"
)

// unsafe characters could break a row in two, turn it round or command a terminal.
func unsafe(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Visible spells out line breaks, escape codes and the like.
func Visible(text string) string { return spellOut(text, "", goEscape) }

// VisibleLines is [Visible] for a text that keeps its line breaks and tabs.
func VisibleLines(text string) string { return spellOut(text, "\n\t", goEscape) }

func goEscape(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }

func spellOut(text, kept string, escape func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if (r < ' ' || r > '~') && unsafe(r) && !strings.ContainsRune(kept, r) {
			out.WriteString(escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// List reads like "a, b or c".
func List(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

func either(is bool, yes, no string) string {
	if is {
		return yes
	}
	return no
}
