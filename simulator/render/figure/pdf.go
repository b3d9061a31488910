package figure

import (
	"bytes"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

// PDF is the figure as a page of its own size, with its fonts embedded. A letter that they lack
// shows as a box; see [Printable].
func (f *Figure) PDF() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: f.Width + 2*margin, Ht: f.Height + 2*margin}})
	doc.SetCatalogSort(true) // with the fixed dates, equal figures are equal files
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	embedded := map[*font]bool{}
	paint := func(inside colour, s style) {
		doc.SetFillColor(inside.rgb())
		doc.SetDrawColor(s.colour.rgb())
		doc.SetLineWidth(s.width)
		doc.SetDashPattern(s.dashes, 0)
	}
	for _, mark := range f.marks {
		switch m := mark.(type) {
		case shape:
			paint(m.colour, m.style)
			for _, line := range m.lines {
				doc.MoveTo(margin+line[0].x, margin+line[0].y)
				for _, p := range line[1:] {
					doc.LineTo(margin+p.x, margin+p.y)
				}
			}
			if m.width == 0 {
				doc.DrawPath("F")
			} else {
				doc.DrawPath("D")
			}
		case dot:
			paint(m.inside, stroke(m.rim, rimWidth))
			doc.Circle(margin+m.at.x, margin+m.at.y, m.radius, "FD")
		case text:
			if font := m.font(); !embedded[font] {
				doc.AddUTF8FontFromBytes(font.name, "", bytes.Clone(font.file)) // which may write to it
				embedded[font] = true
			}
			doc.SetFont(m.font().name, "", m.size)
			doc.SetTextColor(m.colour.rgb())
			doc.TransformBegin()
			if m.upright {
				doc.TransformRotate(90, margin+m.at.x, margin+m.at.y)
			}
			doc.Text(margin+m.at.x, margin+m.at.y, strings.Map(boxed, m.words))
			doc.TransformEnd()
		}
	}
	var file bytes.Buffer
	err := doc.Output(&file)
	return file.Bytes(), err
}
