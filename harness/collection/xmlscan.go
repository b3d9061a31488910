package collection

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"regexp"
	"strconv"
	"unicode/utf8"
)

var plainProlog = regexp.MustCompile(`^<\?xml version=["']1\.0["']( encoding=["'](UTF|utf)-8["'])?( standalone=["'](yes|no)["'])? ?\?>`)

// scan reads the plain XML that eRisk writes, many times faster than encoding/xml: tags without
// attributes, text, and entities. At anything else, right or wrong, it gives up and leaves the
// file to decode. A fuzz test holds the two equal.
func (v *individual) scan(text []byte) bool {
	v.reset()
	if bytes.Contains(text, []byte("]]>")) {
		return false
	}
	open := make([][]byte, 0, 8)
	for at := len(plainProlog.Find(text[:min(len(text), 80)])); ; {
		length := bytes.IndexByte(text[at:], '<')
		if length < 0 {
			return len(open) == 0 && v.roots == 1 && v.scanText(text[at:])
		}
		if !v.scanText(text[at : at+length]) {
			return false
		}
		start := at + length
		at = start + 1
		if at < len(text) && text[at] == '/' {
			if len(open) == 0 {
				return false
			}
			name := open[len(open)-1]
			if at += len(name) + 2; at > len(text) || text[at-1] != '>' || !bytes.Equal(text[start+2:at-1], name) {
				return false
			}
			open = open[:len(open)-1]
			v.close()
			continue
		}
		for at < len(text) && text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z' {
			at++
		}
		name := text[start+1 : at]
		if len(name) == 0 || v.open(name, start) != nil {
			return false
		}
		for at < len(text) && text[at] == ' ' {
			at++
		}
		switch {
		case at < len(text) && text[at] == '>':
			at, open = at+1, append(open, name)
		case bytes.HasPrefix(text[at:], []byte("/>")):
			at += 2
			v.close()
		default:
			return false
		}
	}
}

// special marks the bytes that text cannot simply be copied past. 0xEF may start U+FFFE or U+FFFF.
var special = func() (marks [256]bool) {
	for b := range ' ' {
		marks[b] = b != '\t' && b != '\n'
	}
	marks['&'], marks[0xEF] = true, true
	return marks
}()

// plainBytes counts the bytes before the first special one. It passes over eight at a time where
// none is below a space, an & or 0xEF.
func plainBytes(text []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	n := 0
	for n < len(text) {
		if len(text)-n >= 8 {
			word := binary.LittleEndian.Uint64(text[n:])
			amp, ef := word^('&'*ones), word^(0xEF*ones)
			found := ((word-' '*ones)&^word | (amp-ones)&^amp | (ef-ones)&^ef) & highs
			if n += bits.TrailingZeros64(found) / 8; found == 0 {
				continue
			}
		}
		if special[text[n]] {
			break
		}
		n++
	}
	return n
}

func (v *individual) scanText(text []byte) bool {
	for {
		plain := plainBytes(text)
		v.add(text[:plain])
		if text = text[plain:]; len(text) == 0 {
			return true
		}
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '&':
			r, size = entity(text)
		case bytes.HasPrefix(text, []byte("\r\n")):
			r, size = '\n', 2
		case r == '\r':
			r = '\n'
		}
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF || !utf8.ValidRune(r) {
			return false
		}
		var encoded [utf8.UTFMax]byte
		v.add(utf8.AppendRune(encoded[:0], r))
		text = text[size:]
	}
}

// entity reads the reference that text starts with, or returns a negative rune.
func entity(text []byte) (r rune, size int) {
	end := bytes.IndexByte(text[:min(len(text), len("&#x10FFFF;"))], ';')
	if end < 0 {
		return -1, 0
	}
	switch string(text[1:end]) {
	case "amp":
		return '&', end + 1
	case "lt":
		return '<', end + 1
	case "gt":
		return '>', end + 1
	case "quot":
		return '"', end + 1
	case "apos":
		return '\'', end + 1
	}
	digits, base := text[min(2, end):end], 10
	if rest, isHex := bytes.CutPrefix(digits, []byte("x")); isHex {
		digits, base = rest, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 21)
	if text[1] != '#' || err != nil {
		return -1, 0
	}
	return rune(code), end + 1
}
