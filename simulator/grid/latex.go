package grid

import (
	"bytes"
	"fmt"
	"strings"
)

// latex needs the packages booktabs and graphicx. A table that is wider than the page shrinks.
func latex(out *bytes.Buffer, g Grid) error {
	out.WriteString("\\begin{table}\n\\centering\\small\\setlength{\\belowcaptionskip}{6pt}\n")
	caption := g.Notes
	if g.Title != "" {
		caption = append([]string{g.Title + "."}, caption...)
	}
	if len(caption) > 0 {
		fmt.Fprintf(out, "\\caption{%s}\n", escapeLaTeX(strings.Join(caption, " ")))
	}
	out.WriteString(`\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\begin{tabular}{`)
	for column := range g.Header {
		if g.flushRight(column) {
			out.WriteByte('r')
		} else {
			out.WriteByte('l')
		}
	}
	out.WriteString("}\n\\toprule\n")
	if g.Groups != nil {
		latexGroups(out, g)
	}
	line := func(text func(column int) string) {
		cells := make([]string, len(g.Header))
		for column := range cells {
			cells[column] = text(column)
		}
		out.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	line(func(column int) string { return escapeLaTeX(g.Header[column]) })
	out.WriteString("\\midrule\n")
	for row := range g.Rows {
		line(func(column int) string {
			cell := g.cell(row, column)
			if cell.Best {
				return `\textbf{` + escapeLaTeX(cell.text) + "}"
			}
			return escapeLaTeX(cell.text)
		})
	}
	out.WriteString("\\bottomrule\n\\end{tabular}}\n\\end{table}\n")
	return nil
}

func latexGroups(out *bytes.Buffer, g Grid) {
	var cells []string
	rules := ""
	for _, s := range g.spans() {
		if s.name == "" {
			cells = append(cells, "")
			continue
		}
		cells = append(cells, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, s.to-s.from, escapeLaTeX(s.name)))
		rules += fmt.Sprintf(`\cmidrule(lr){%d-%d}`, s.from+1, s.to)
	}
	fmt.Fprintf(out, "%s \\\\\n%s\n", strings.Join(cells, " & "), rules)
}

// A bracket or a star at the start of a row would be taken as an argument of the \\ before it.
var latexSigns = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`,
	"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`,
	"|", `\textbar{}`, "`", `\textasciigrave{}`, "[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-{}",
	"–", "--", "↑", `$\uparrow$`, "↓", `$\downarrow$`, "τ", `$\tau$`,
)

func escapeLaTeX(text string) string { return latexSigns.Replace(Visible(text)) }
