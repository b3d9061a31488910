package erisk

import "bytes"

// A run of eRisk's size sends 2.8 million entries, and a JSON decoder would add a third to the
// server's time. Nearly every client writes them in one way, which is read here.

var nickBytes, numberBytes = byteSet("abcdefghijklmnopqrstuvwxyz0123456789"), byteSet("0123456789+-.eE")

func byteSet(members string) *[256]bool {
	var set [256]bool
	for _, member := range []byte(members) {
		set[member] = true
	}
	return &set
}

// skim takes the first entries of a list, as long as they are like {"nick": "subject1", "decision":
// 0, "score": 0.5}, with or without the spaces, and another follows. It returns the rest as a list.
func skim(body []byte, take func(*Entry) error) (rest []byte, taken int, err error) {
	if !bytes.HasPrefix(body, []byte("[")) {
		return body, 0, nil
	}
	var e Entry
	for c := (cursor{text: body, at: 1}); ; taken++ {
		start := c.at
		usual := c.skip(`{"nick":`) && c.is(`"`) && c.span(nickBytes, &e.nick) && c.skip(`",`) &&
			c.skip(`"decision":`) && c.span(numberBytes, &e.decision) && c.skip(`,`) &&
			c.skip(`"score":`) && c.span(numberBytes, &e.score) && c.skip(`},`) && bytes.HasPrefix(body[c.at:], []byte("{"))
		if !usual {
			body[start-1] = '['
			return body[start-1:], taken, nil
		}
		if err := take(&e); err != nil {
			return nil, taken, err
		}
	}
}

type cursor struct {
	text []byte
	at   int
}

// is passes over a word, if that comes next.
func (c *cursor) is(word string) bool {
	end := c.at + len(word)
	if end > len(c.text) || string(c.text[c.at:end]) != word {
		return false
	}
	c.at = end
	return true
}

// skip also passes over a space after the word.
func (c *cursor) skip(word string) bool {
	found := c.is(word)
	c.is(" ")
	return found
}

// span takes one or more bytes of a set.
func (c *cursor) span(set *[256]bool, into *[]byte) bool {
	end := c.at
	for end < len(c.text) && set[c.text[end]] {
		end++
	}
	*into, c.at = c.text[c.at:end], end
	return len(*into) > 0
}
