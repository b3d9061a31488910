package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"slices"

	"earlymark/simulator/result"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/sort.js
	pageScript string
)

// Inline is the figure as part of the page. The SVG's writer has escaped all text in it.
func (p *plate) Inline() template.HTML { return template.HTML(p.svg) }

// Points is the figure's width.
func (p *plate) Points() int { return int(p.Width) }

// writePage parses its template only when called, since every plugin's process starts this program too.
func writePage(sections []*section) ([]byte, error) {
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	quotes := slices.ContainsFunc(sections, func(s *section) bool {
		return slices.ContainsFunc(s.Studies, func(s study) bool { return s.Excerpts != nil })
	})
	hash := sha256.Sum256([]byte(pageScript))
	var file bytes.Buffer
	err = page.Execute(&file, map[string]any{
		"Sections": sections, "Quotes": quotes, "Build": result.Build(),
		"Style": template.CSS(pageStyle), "Script": template.JS(pageScript), "ScriptHash": base64.StdEncoding.EncodeToString(hash[:]),
	})
	return file.Bytes(), err
}
