package erisk

import "github.com/go-json-experiment/json/jsontext"

// appendText appends a JSON string. The library looks at a byte at a time, so it is given only the
// stretch from the first byte that needs it.
func appendText(to []byte, text string) []byte {
	plain := 0
	for plain+8 <= len(text) && isPlain(text[plain:plain+8]) {
		plain += 8
	}
	to = append(append(to, '"'), text[:plain]...)
	// The library's opening quote lands on the last byte so far, which is then put back.
	seam := len(to) - 1
	last := to[seam]
	to, _ = jsontext.AppendQuote(to[:seam], text[plain:]) // what is not UTF-8 is replaced
	to[seam] = last
	return to
}

// isPlain reports whether eight bytes are all ASCII that needs no escape.
func isPlain(s string) bool {
	const ones = 0x0101010101010101
	_ = s[7]
	w := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	// A byte that is taken below zero borrows, which sets its high bit.
	return (w|(w-' '*ones)|((w^'"'*ones)-ones)|((w^'\\'*ones)-ones))&(0x80*ones) == 0
}
