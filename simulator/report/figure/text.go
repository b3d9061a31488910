package figure

import (
	"image/color"
	"slices"
	"strings"
	"unicode"

	weights "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earlymark/simulator/render"
)

// A pen is a way to write one line of text.
type pen struct {
	size   vg.Length
	colour color.Color
	bold   bool
	// align is the share of the text that lies left of its place.
	align vg.Length
}

var (
	body    = pen{size: 8, colour: ink}
	small   = pen{size: 7, colour: muted}
	heading = pen{size: 8, colour: ink, bold: true}
)

func (p pen) centred() pen { p.align = 0.5; return p }

func (p pen) flushRight() pen { p.align = 1; return p }

func (p pen) in(colour color.Color) pen { p.colour = colour; return p }

func (p pen) face() font.Face {
	f := font.Font{Typeface: "Liberation", Variant: "Sans"}
	if p.bold {
		f.Weight = weights.WeightBold
	}
	return font.DefaultCache.Lookup(f, p.size)
}

func (p pen) width(text string) vg.Length { return widthIn(p.face(), text) }

func widthIn(face font.Face, text string) vg.Length {
	width := face.Width(text)
	for _, r := range text {
		if lacks(r) { // the font's stand-in is narrower than the letter that a browser will find
			width += 0.3 * face.Font.Size
		}
	}
	return width
}

// write puts text with the middle of its digits at height y.
func (p pen) write(c draw.Canvas, x, y vg.Length, text string) {
	if text != "" {
		c.SetColor(p.colour)
		c.FillString(p.face(), vg.Point{X: x - p.align*p.width(text), Y: y - 0.35*p.size}, text)
	}
}

// fit makes a user's text one line of at most some width. It cuts out the middle, because the names
// of a team's runs differ at the end.
func (p pen) fit(text string, width vg.Length) string {
	letters := []rune(strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(render.Visible(text))) // XML has neither
	const longest = 120
	for keep := min(len(letters), longest); ; keep-- {
		short := string(letters)
		if keep < len(letters) {
			short = string(letters[:keep/2]) + "…" + string(letters[len(letters)-(keep+1)/2:])
		}
		if keep <= 2 || p.width(short) <= width {
			return short
		}
	}
}

// label is a run's name, cut to a width, and all its marks.
func (p pen) label(name render.Cell, width vg.Length) string {
	marks := strings.TrimPrefix(name.String(), name.Text)
	return p.fit(name.Text, width-p.width(marks)) + marks
}

// lacks reports whether the embedded font has no glyph for a letter.
func lacks(r rune) bool {
	if r < 0x7f {
		return false
	}
	glyph, err := body.face().Face.GlyphIndex(nil, r)
	return err != nil || glyph == 0 || r > 0xffff || unicode.Is(unicode.Hebrew, r) // which the PDF would set backwards
}

// Printable reports whether a PDF can show all of a text. Its font has Latin, Greek and Cyrillic.
func Printable(text string) bool { return !slices.ContainsFunc([]rune(render.Visible(text)), lacks) }
