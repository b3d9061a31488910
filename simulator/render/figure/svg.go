package figure

import (
	"fmt"
	"html"
	"strings"
)

// SVG is the figure as an SVG element, which is a whole file too. Its text is text, in any script.
func (f *Figure) SVG() []byte {
	// Few computers have Liberation Sans; the other fonts here have its widths. A pointed corner would
	// overshoot its value, and might seem to cross a threshold.
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%.5[1]gpt" height="%.5[2]gpt"`+
		` viewBox="%[3]g %[3]g %.5[1]g %.5[2]g" font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round">`,
		f.Width+2*margin, f.Height+2*margin, -margin)
	add := func(format string, args ...any) { svg = fmt.Appendf(svg, format, args...) }
	for _, mark := range f.marks {
		switch m := mark.(type) {
		case shape:
			add("\n<path d=\"")
			for _, line := range m.lines {
				add("M")
				for _, p := range line {
					add(" %.5g,%.5g", p.x, p.y)
				}
			}
			if m.width == 0 {
				add(`" fill="%s"/>`, m.colour)
				continue
			}
			add(`" fill="none" stroke="%s" stroke-width="%.3g"`, m.colour, m.width)
			if m.dashes != nil {
				add(` stroke-dasharray="%s"`, strings.Trim(fmt.Sprint(m.dashes), "[]"))
			}
			add("/>")
		case dot:
			add("\n"+`<circle cx="%.5g" cy="%.5g" r="%.3g" fill="%s" stroke="%s" stroke-width="%g"/>`,
				m.at.x, m.at.y, m.radius, m.inside, m.rim, rimWidth)
		case text:
			// With its length, a text stays in its room where a viewer has only wider fonts.
			add("\n"+`<text x="%.5g" y="%.5g" textLength="%.2f" lengthAdjust="spacingAndGlyphs" font-size="%g" fill="%s"`,
				m.at.x, m.at.y, m.width(m.words), m.size, m.colour)
			if m.bold {
				add(` font-weight="bold"`)
			}
			if m.upright {
				add(` transform="rotate(-90 %.5g %.5g)"`, m.at.x, m.at.y)
			}
			add(">%s</text>", html.EscapeString(m.words))
		}
	}
	return append(svg, "\n</svg>\n"...)
}
