package textfile

import (
	"fmt"
	"strconv"
	"strings"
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

// Quote shows a user's id or value in a message. What is long, or has the many words of a post
// that slipped into the wrong column, is not shown.
func Quote(value string) string {
	if len(value) > 80 || len(strings.Fields(value)) > 4 {
		return fmt.Sprintf("(a text of %d bytes)", len(value))
	}
	return strconv.Quote(value)
}
