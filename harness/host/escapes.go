package host

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// withoutPosts is withoutQuotes, also for posts whose letters are spelled as escapes, as Python
// prints JSON and bytes. A text keeps its escapes unless they hide a post.
func withoutPosts(text string, posts [][]string) string {
	text = withoutQuotes(text, posts)
	if plain := escapes.ReplaceAllStringFunc(text, unescape); plain != text {
		if clean := withoutQuotes(plain, posts); clean != plain {
			return clean
		}
	}
	return text
}

// escapes matches a run of one kind. Text that was quoted twice has more backslashes.
var (
	escapes     = regexp.MustCompile(`(\\+u[[:xdigit:]]{4})+|\\+U[[:xdigit:]]{8}|(\\+x[89a-fA-F][[:xdigit:]])+`)
	backslashes = regexp.MustCompile(`\\+`)
)

func unescape(run string) string {
	quoted := `"` + backslashes.ReplaceAllLiteralString(run, `\`) + `"`
	var text string
	if json.Unmarshal([]byte(quoted), &text) != nil { // only JSON joins surrogate pairs
		text, _ = strconv.Unquote(quoted)
	}
	if !utf8.ValidString(text) { // not bytes, but characters below 256
		text, _ = strconv.Unquote(strings.ReplaceAll(quoted, `\x`, `\u00`))
	}
	return printable(text)
}
