package campaign

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"earlymark/harness/textfile"
)

// maxNesting is the limit on nested tables and lists. The parser's cost grows with its square.
const maxNesting = 50

// inert matches comments and strings, whose brackets and dots are only text.
var inert = regexp.MustCompile(`#.*|(?s:"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5})|"(?:\\.|[^"\\\n])*"|'[^'\n]*'`)

// crossOrder lists, for each [[run]] by its place, the keys under its cross in the order written.
type crossOrder map[int][]toml.Key

func decode(path, text string) (map[string]any, crossOrder, error) {
	if tooDeep(text) {
		return nil, nil, fmt.Errorf("%s: tables and lists are nested deeper than the limit of %d", path, maxNesting)
	}
	var top map[string]any
	meta, err := toml.Decode(text, &top)
	if broken, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, nil, textfile.Errorf(path, broken.Position.Line, "%s%s", broken.Message, hint(text, broken))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	order, run := crossOrder{}, -1
	for _, key := range meta.Keys() {
		switch {
		case !strings.EqualFold(key[0], "run"):
		case len(key) == 1:
			run++
		case len(key) > 2 && strings.EqualFold(key[1], "cross"):
			order[run] = append(order[run], key[2:])
		}
	}
	return top, order, nil
}

func tooDeep(text string) bool {
	brackets, dots := 0, 0
	for _, r := range inert.ReplaceAllString(text, "") {
		switch r {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets--
		case '.':
			dots++
		case ',', '\n':
			dots = 0
		}
		if brackets+dots > maxNesting {
			return true
		}
	}
	return false
}

var decimalComma = regexp.MustCompile(`=\s*-?\d+,\d`)

// hint names the remedy for the slips that word processors, Windows paths and other languages cause.
func hint(text string, broken toml.ParseError) string {
	lines := strings.Split(text, "\n")
	switch line := lines[max(0, min(len(lines), broken.Position.Line)-1)]; {
	case strings.ContainsAny(line, "“”‘’"):
		return `; use straight quotes (")`
	case strings.Contains(line, `\`):
		return "; write paths with /"
	case strings.Contains(line, "\u00a0"):
		return "; the line has a no-break space"
	case decimalComma.MatchString(line):
		return "; write numbers with a decimal point"
	}
	return ""
}
