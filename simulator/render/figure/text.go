package figure

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/sfnt"

	"earlymark/simulator/render"
)

type font struct {
	name string
	file []byte
	// advances holds the width of each letter that the font has, in ems.
	advances map[rune]float64
}

// The fonts are read on first use, since every plugin's process starts this program too.
var (
	regular = sync.OnceValue(func() *font { return readFont("LiberationSans", liberationsansregular.TTF) })
	bold    = sync.OnceValue(func() *font { return readFont("LiberationSans-Bold", liberationsansbold.TTF) })
)

func readFont(name string, file []byte) *font {
	const em = 1 << 16
	f, buffer := &font{name, file, map[rune]float64{}}, &sfnt.Buffer{}
	face, _ := sfnt.Parse(file) // which is built in, and sound
	for r := range rune(0x10000) {
		if glyph, _ := face.GlyphIndex(buffer, r); glyph != 0 && !unicode.Is(unicode.Hebrew, r) { // a PDF would set that backwards
			advance, _ := face.GlyphAdvance(buffer, glyph, em, 0)
			f.advances[r] = float64(advance) / em
		}
	}
	return f
}

// boxed is a letter as a PDF shows it.
func boxed(r rune) rune {
	if _, has := regular().advances[r]; !has {
		return '□'
	}
	return r
}

// Printable reports whether a PDF can show all of a text. Its font has Latin, Greek and Cyrillic.
func Printable(text string) bool {
	return strings.Map(boxed, render.Visible(text)) == render.Visible(text)
}

// A pen is a way to write one line of text.
type pen struct {
	size          float64
	colour        colour
	bold, upright bool
	// align is the share of the text that lies before its place.
	align float64
}

var (
	body    = pen{size: 8, colour: ink}
	small   = pen{size: 7, colour: muted}
	heading = pen{size: 8, colour: ink, bold: true}
)

func (p pen) centred() pen    { p.align = 0.5; return p }
func (p pen) flushRight() pen { p.align = 1; return p }
func (p pen) turned() pen     { p.upright = true; return p }
func (p pen) in(c colour) pen { p.colour = c; return p }

func (p pen) font() *font {
	if p.bold {
		return bold()
	}
	return regular()
}

// width is that of the widest of some texts.
func (p pen) width(texts ...string) (widest float64) {
	for _, text := range texts {
		ems := 0.0
		for _, r := range text {
			advance, has := p.font().advances[r]
			if !has { // a browser will find the letter in another font
				advance = 1
			}
			ems += advance
		}
		widest = max(widest, ems*p.size)
	}
	return widest
}

// A cut shortens each part of a text, and keeps a share of the letters that stay from its start.
type cut struct {
	separator string
	start     float64
}

// cuts are in order of preference. A crossed run's name needs all its parts, and a team's runs differ at the end.
var cuts = []cut{{"/", 0.5}, {"\n", 0.5}, {"\n", 1}, {"\n", 0}}

var xmlLacks = strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd")

func (c cut) of(text string, keep int) string {
	parts := strings.Split(xmlLacks.Replace(render.Visible(text)), c.separator)
	for i, part := range parts {
		if letters, head := []rune(part), int(c.start*float64(keep)); len(letters) > keep+1 {
			parts[i] = string(letters[:head]) + "…" + string(letters[len(letters)-keep+head:])
		}
	}
	return strings.Join(parts, c.separator)
}

// fit makes a user's text one line of at most some width, and unlike the others of a list that it is in.
// Where no cut tells it from them, it gets its number in that list.
func (p pen) fit(text string, width float64, among ...string) string {
	const longest, shortest = 120, 2
	width = max(width, 4*p.size) // so that the shortest cut always fits
	for _, c := range cuts {
		keep := min(len(render.Visible(text)), longest)
		for keep > shortest && p.width(c.of(text, keep)) > width {
			keep--
		}
		short := c.of(text, keep)
		alike := func(other string) bool { return other != text && c.of(other, keep) == short }
		if p.width(short) <= width && !slices.ContainsFunc(among, alike) {
			return short
		}
	}
	number := fmt.Sprintf(" [%d]", slices.Index(among, text)+1)
	return p.fit(text, width-p.width(number)) + number
}

// label is [pen.fit] for a name, which keeps all its marks.
func (p pen) label(name render.Cell, width float64, among ...string) string {
	marks := strings.TrimPrefix(name.String(), name.Text)
	return p.fit(name.Text, width-p.width(marks), among...) + marks
}
