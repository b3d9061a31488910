package tokenizer

import (
	"encoding/binary"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A charMap is SentencePiece's precompiled normalizer, mostly NFKC. The zero one changes nothing.
type charMap struct {
	// trie is a double array in the layout of darts-clone. Its values are offsets in replacements.
	trie []uint32
	// Each of the replacements ends with a zero byte.
	replacements string
}

// parseCharMap reads the size of the trie in bytes, the trie and the replacements.
func parseCharMap(data []byte) (m charMap, ok bool) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return m, false
	}
	m.trie = make([]uint32, binary.LittleEndian.Uint32(data)/4)
	size, err := binary.Decode(data[4:], binary.LittleEndian, m.trie)
	m.replacements = string(data[4+size:])
	return m, err == nil
}

// normalize follows Hugging Face and not SentencePiece: a short grapheme is replaced whole, by the
// entry for its shortest prefix, and any other character by character.
func (m charMap) normalize(text string) string {
	const short = 6 // bytes
	var out strings.Builder
	out.Grow(len(text))
	for all := graphemes.FromString(text); all.Next(); {
		if grapheme := all.Value(); len(grapheme) >= short || !m.replace(&out, grapheme) {
			for _, r := range grapheme {
				if !m.replace(&out, string(r)) {
					out.WriteRune(r)
				}
			}
		}
	}
	return out.String()
}

// replace writes the entry for the shortest prefix of text that has one.
func (m charMap) replace(out *strings.Builder, text string) bool {
	unit := func(at uint32) uint32 {
		if int(at) >= len(m.trie) {
			return 0
		}
		return m.trie[at]
	}
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	const isValue, hasValue = 1 << 31, 1 << 8
	at := offset(unit(0))
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		node := unit(at)
		if node&(isValue|0xff) != uint32(text[i]) {
			break
		}
		if at ^= offset(node); node&hasValue != 0 {
			replacement, _, _ := strings.Cut(m.replacements[min(int(unit(at)&^isValue), len(m.replacements)):], "\x00")
			out.WriteString(replacement)
			return true
		}
	}
	return false
}
