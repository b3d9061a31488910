package textfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Count reads like "1 subject" or "3 subjects".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Some names the first few of a list, as in `"a", "b" and 12 more`.
func Some(names []string) string {
	const few = 8
	quoted := make([]string, min(few, len(names)))
	for i := range quoted {
		quoted[i] = Quote(names[i])
	}
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-few)
	}
	return strings.Join(quoted, ", ")
}

// Quote shows a user's id or name in a message. What is long, or has the many words of a post
// that slipped into the wrong column, is not shown.
func Quote(name string) string { return quoteUpTo(name, 4) }

// QuoteValue is Quote for a cell that should hold a number, where two words already suggest a post.
func QuoteValue(value string) string { return quoteUpTo(value, 1) }

func quoteUpTo(text string, most int) string {
	words := len(strings.Fields(text))
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) {
			words++ // these scripts have no spaces
		}
	}
	if len(text) > 80 || words > most {
		return fmt.Sprintf("(a text of %d bytes)", len(text))
	}
	return strconv.Quote(text)
}
