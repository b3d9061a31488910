package figure

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// PDF is the figure as a page of its own size, with its fonts embedded. A letter that they lack
// shows as a box; see [Printable].
func (f *Figure) PDF() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: f.Width.Points(), Ht: f.Height.Points()}})
	doc.SetCatalogSort(true) // with the fixed dates, equal figures are equal files
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddPage()
	c := &pdfCanvas{doc: doc, height: f.Height, embedded: map[string]bool{}}
	c.operate("J", 0) // the line ends and corners of the SVG
	c.operate("j", 1)
	f.drawOn(c)
	var file bytes.Buffer
	err := doc.Output(&file)
	return file.Bytes(), err
}

// A pdfCanvas stands in for gonum's, which garbles all text outside ASCII and embeds whole fonts.
// PDF's own operators are those of a [vg.Canvas], so each method is one of them.
type pdfCanvas struct {
	doc      *fpdf.Fpdf
	height   vg.Length
	embedded map[string]bool
}

func (c *pdfCanvas) operate(operator string, operands ...vg.Length) {
	c.doc.RawWriteStr(numbers(operands) + operator)
}

func numbers(list []vg.Length) string {
	var text []byte
	for _, n := range list {
		text = append(strconv.AppendFloat(text, math.Round(1000*float64(n))/1000, 'f', -1, 64), ' ')
	}
	return string(text)
}

func (c *pdfCanvas) Push()                    { c.operate("q") }
func (c *pdfCanvas) Pop()                     { c.operate("Q") }
func (c *pdfCanvas) SetLineWidth(w vg.Length) { c.operate("w", w) }
func (c *pdfCanvas) Translate(p vg.Point)     { c.operate("cm", 1, 0, 0, 1, p.X, p.Y) }
func (c *pdfCanvas) Scale(x, y float64)       { c.operate("cm", vg.Length(x), 0, 0, vg.Length(y), 0, 0) }
func (c *pdfCanvas) Stroke(path vg.Path)      { c.paint(path, "S") }
func (c *pdfCanvas) Fill(path vg.Path)        { c.paint(path, "f") }

func (c *pdfCanvas) Rotate(angle float64) {
	sin, cos := vg.Length(math.Sin(angle)), vg.Length(math.Cos(angle))
	c.operate("cm", cos, sin, -sin, cos, 0, 0)
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	c.doc.RawWriteStr("[" + numbers(pattern) + "]")
	c.operate("d", offset)
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	r, g, b, _ := colour.RGBA()
	rgb := []vg.Length{vg.Length(r) / 0xffff, vg.Length(g) / 0xffff, vg.Length(b) / 0xffff}
	c.operate("rg", rgb...)
	c.operate("RG", rgb...)
}

var errUnsupported = errors.New("a figure holds only text, lines and cubic curves")

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) { c.doc.SetError(errUnsupported) }

func (c *pdfCanvas) paint(path vg.Path, operator string) {
	if len(path) == 0 {
		return
	}
	for _, part := range path {
		switch to, by := part.Pos, part.Control; {
		case part.Type == vg.MoveComp:
			c.operate("m", to.X, to.Y)
		case part.Type == vg.LineComp:
			c.operate("l", to.X, to.Y)
		case part.Type == vg.CurveComp && len(by) == 2:
			c.operate("c", by[0].X, by[0].Y, by[1].X, by[1].Y, to.X, to.Y)
		case part.Type == vg.CloseComp:
			c.operate("h")
		default:
			c.doc.SetError(errUnsupported)
		}
	}
	c.operate(operator)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	name := face.Name()
	if !c.embedded[name] {
		var file bytes.Buffer
		if _, err := face.Face.WriteSourceTo(nil, &file); err != nil {
			c.doc.SetError(err)
		}
		c.doc.AddUTF8FontFromBytes(name, "", file.Bytes())
		c.embedded[name] = true
	}
	c.doc.SetFont(name, "", face.Font.Size.Points())
	c.doc.Text(at.X.Points(), (c.height - at.Y).Points(), strings.Map(func(r rune) rune {
		if lacks(r) {
			return '□'
		}
		return r
	}, text))
}
