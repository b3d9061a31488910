package figure

import (
	"bytes"
	"fmt"
	"slices"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// SVG is the figure as an SVG element, which is a whole file too. Its text is text, in any script.
func (f *Figure) SVG() []byte {
	c := &svgCanvas{Canvas: vgsvg.New(f.Width, f.Height)}
	f.drawOn(c)
	var file bytes.Buffer
	_, _ = c.WriteTo(&file) // a buffer cannot fail
	parts := bytes.Split(file.Bytes()[bytes.Index(file.Bytes(), []byte("<svg")):], []byte("<text "))
	svg := slices.Clone(parts[0])
	for i, width := range c.widths {
		svg = fmt.Appendf(svg, `<text textLength="%.2f" lengthAdjust="spacingAndGlyphs" %s`, width, parts[i+1])
	}
	// Few computers have Liberation Sans; the other fonts here have its widths. A pointed corner would
	// overshoot its value, and might seem to cross a threshold.
	svg = bytes.Replace(svg, []byte("<svg "), []byte(`<svg font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round" `), 1)
	// No text can match this, since a quotation mark in text is escaped.
	return bytes.ReplaceAll(svg, []byte(`style="font-family:Liberation Sans;font-variant:normal;`), []byte(`style="`))
}

// An svgCanvas remembers the room that each text was given, so that a viewer with only wider fonts
// still keeps it there.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.widths = append(c.widths, widthIn(face, text))
	c.Canvas.FillString(face, at, text)
}
