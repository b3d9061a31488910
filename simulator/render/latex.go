package render

import (
	"bytes"
	"fmt"
	"strings"
)

// LaTeX needs the packages booktabs and graphicx. A table that is wider than the page shrinks.
const LaTeX Format = "latex"

func latex(out *bytes.Buffer, t Table) {
	out.WriteString("\\begin{table}\n\\centering\\small\\setlength{\\belowcaptionskip}{6pt}\n")
	caption := t.notes(boldLegend)
	if t.Title != "" {
		caption = append([]string{t.Title + "."}, caption...)
	}
	if len(caption) > 0 {
		fmt.Fprintf(out, "\\caption{%s}\n", escapeLaTeX(strings.Join(caption, " ")))
	}
	out.WriteString(`\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\begin{tabular}{`)
	out.WriteString(strings.Join(t.across(func(c Column) string { return either(c.Numeric(), "r", "l") }), "") + "}\n\\toprule\n")
	line := func(cells []string) { out.WriteString(strings.Join(cells, " & ") + " \\\\\n") }
	if t.grouped() {
		var groups []string
		rules, before := "", 0
		for _, span := range t.spans() {
			name := escapeLaTeX(span[0].Group)
			groups = append(groups, either(name == "", "", fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, len(span), name)))
			rules += either(name == "", "", fmt.Sprintf(`\cmidrule(lr){%d-%d}`, before+1, before+len(span)))
			before += len(span)
		}
		line(groups)
		out.WriteString(rules + "\n")
	}
	line(t.across(func(c Column) string { return escapeLaTeX(c.Heading) }))
	out.WriteString("\\midrule\n")
	follows := func(row int) bool { return t.Ruled && row < t.Len() && t.Columns[0].Cells[row].Text == "" }
	for row := range t.Len() {
		if row > 0 && !follows(row) && (follows(row-1) || follows(row+1)) {
			out.WriteString("\\midrule[\\cmidrulewidth]\n")
		}
		line(t.across(func(c Column) string {
			text := escapeLaTeX(c.Cells[row].String())
			return either(c.Cells[row].Best, `\textbf{`+text+"}", text)
		}))
	}
	out.WriteString("\\bottomrule\n\\end{tabular}}\n\\end{table}\n")
}

// A bracket or a star at the start of a row would be taken as an argument of the \\ before it.
var latexSigns = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`,
	"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`,
	"|", `\textbar{}`, "`", `\textasciigrave{}`, "[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-{}",
	"–", "--", "↑", `$\uparrow$`, "↓", `$\downarrow$`, "τ", `$\tau$`, "±", `$\pm$`,
)

func escapeLaTeX(text string) string { return latexSigns.Replace(Visible(text)) }
