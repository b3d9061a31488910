package render

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func printed(t rapid.TB, format Format, g Table) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, nil, g); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	g := NewTable("Title", "Run", "F1↑", "Range")
	g.Columns[1].Group, g.Columns[1].Better, g.Columns[2].Group, g.Notes = "test", 1, "test", []string{"A note."}
	g.Add(Text("one"), Float(2.0/3, 2), Figure("1–2", math.NaN()))
	g.Add(Text("中文"), Float(math.NaN(), 2))
	g.Add(Text("three"), Float(-0.5, 2), Int(3))
	g.Columns[1].Key = "f1"
	g.MarkBest()
	for format, want := range map[Format]string{
		Terminal: `Title

       ─── test ───
Run      F1↑  Range
────────────────────
one     0.67*   1–2
中文       –
three  -0.50      3

A note.
`,
		CSV: `Run,test f1,test Range
one,0.6666666666666666,1–2
中文,,
three,-0.5,3
`,
		Markdown: `**Title**

| Run | test F1↑ | test Range |
| :-- | --: | --: |
| one | **0.67** | 1–2 |
| 中文 | – |  |
| three | -0.50 | 3 |

A note.
`,
		LaTeX: `\begin{table}
\centering\small\setlength{\belowcaptionskip}{6pt}
\caption{Title. A note.}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\begin{tabular}{lrr}
\toprule
 & \multicolumn{2}{c}{test} \\
\cmidrule(lr){2-3}
Run & F1$\uparrow$ & Range \\
\midrule
one & \textbf{0.67} & 1--2 \\
中文 & -- &  \\
three & -0.50 & 3 \\
\bottomrule
\end{tabular}}
\end{table}
`,
	} {
		if got := printed(t, format, g); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", format, got, want)
		}
	}
}

// everywhere has a text as its title, heading, cell and note.
func everywhere(text string) Table {
	t := NewTable(text, text)
	t.Notes = []string{text}
	t.Add(Text(text))
	return t
}

func TestNoFormatPassesAnEscapeCodeOn(t *testing.T) {
	const name = "a\x1b]0;title\a\u009b2J\u202e\x7f\r"
	g := everywhere(name)
	g.Columns[0].Group, g.Columns[0].Cells[0].Detail = name, name
	for _, r := range Formats {
		var out strings.Builder
		if err := Write(&out, r.Format, name, g); err != nil || strings.ContainsAny(out.String(), "\x1b\a\u009b\u202e\x7f\r") {
			t.Errorf("%s: %v in %q", r.Format, err, out.String())
		}
		var back string
		if r.Format == JSON && (json.Unmarshal([]byte(out.String()), &back) != nil || back != name) {
			t.Errorf("JSON reads back as %q", back)
		}
	}
}

func TestAppendMatchesColumnsByKey(t *testing.T) {
	var all Table
	all.Append(Table{Columns: []Column{{Key: "a", Cells: []Cell{Int(1)}}, {Key: "b", Cells: []Cell{Int(2)}}}})
	all.Append(Table{Columns: []Column{{Key: "c", Cells: []Cell{Int(3)}}, {Key: "a", Cells: []Cell{Int(4)}}}})
	if got := printed(t, CSV, all); got != "a,b,c\n1,2,\n4,,3\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct{ text, table, csv, markdown, latex string }{
		{"=1+1", "=1+1", "'=1+1", "=1+1", "=1+1"},
		{"@x", "@x", "'@x", "@x", "@x"},
		{"a_b & 50%", "a_b & 50%", "a_b & 50%", `a\_b &amp; 50%`, `a\_b \& 50\%`},
		{"a|b", "a|b", "a|b", `a\|b`, `a\textbar{}b`},
		{"../x", "../x", "../x", "../x", "../x"},
		{"<script>", "<script>", "<script>", "&lt;script&gt;", `\textless{}script\textgreater{}`},
		{"a\nb", `a\nb`, "a\nb", `a\\nb`, `a\textbackslash{}nb`},
		{"\x1b[2J", `\x1b[2J`, `\x1b[2J`, `\\x1b\[2J`, `\textbackslash{}x1b{[}2J`},
		{`[*a*](b)`, `[*a*](b)`, `[*a*](b)`, `\[\*a\*\](b)`, `{[}{*}a{*}{]}(b)`},
		{`\input{$x^~#}`, `\input{$x^~#}`, `\input{$x^~#}`, `\\input{\$x^\~\#}`,
			`\textbackslash{}input\{\$x\textasciicircum{}\textasciitilde{}\#\}`},
	} {
		g := everywhere(c.text)
		for format, want := range map[Format]string{Terminal: c.table, Markdown: c.markdown, LaTeX: c.latex} {
			if got := printed(t, format, g); strings.Count(got, want) != 4 {
				t.Errorf("%q in %s: want %s in title, heading, cell and note of\n%s", c.text, format, want, got)
			}
		}
		records, err := csv.NewReader(strings.NewReader(printed(t, CSV, g))).ReadAll()
		if err != nil || len(records) != 2 || records[0][0] != c.csv || records[1][0] != c.csv {
			t.Errorf("%q in CSV: got %q, %v", c.text, records, err)
		}
	}
}

func TestATerminalTableFitsAndLosesNoFigure(t *testing.T) {
	words := rapid.StringOfN(rapid.RuneFrom([]rune("ab /中é\n")), 0, 130, -1)
	text := rapid.OneOf(words, rapid.Map(words, func(s string) string { return strings.Repeat(s, 9) }))
	rapid.Check(t, func(t *rapid.T) {
		g := Table{Title: text.Draw(t, "title"), Notes: []string{text.Draw(t, "note")}, Keys: rapid.IntRange(0, 6).Draw(t, "keys")}
		var figures []string
		group := ""
		for column := range g.Keys + rapid.IntRange(1, 25).Draw(t, "columns") {
			isText := column < g.Keys || rapid.IntRange(0, 5).Draw(t, "kind") == 0
			if column >= g.Keys && rapid.Bool().Draw(t, "new group") {
				group = text.Draw(t, "group")
			}
			g.Columns = append(g.Columns, Column{Heading: text.Draw(t, "heading"), Group: group})
			for row := range 2 {
				cell := Float(float64(100*column+row)+0.5, 4)
				if isText {
					cell = Text(text.Draw(t, "cell"))
				} else {
					figures = append(figures, cell.Text)
				}
				g.Columns[column].Cells = append(g.Columns[column].Cells, cell)
			}
		}
		got := printed(t, Terminal, g)
		for line := range strings.Lines(got) {
			if width := narrow.StringWidth(line); width > Width {
				t.Fatalf("a line takes %d columns:\n%s", width, got)
			}
		}
		for _, figure := range figures {
			if !strings.Contains(got, figure) {
				t.Fatalf("%s is lost:\n%s", figure, got)
			}
		}
	})
}

func TestHeadingsShrinkOnlyToSpareATable(t *testing.T) {
	for columns, want := range map[int]string{3: "Heading", 15: "H."} {
		g := Table{Columns: slices.Repeat([]Column{{Heading: "Heading", Short: "H."}}, columns)}
		if got := printed(t, Terminal, g); strings.Count(got, want) != columns {
			t.Errorf("%d columns:\n%s", columns, got)
		}
	}
}

func ExampleMembers() {
	if err := Write(os.Stdout, JSON, Members("z", 0.1, "a", math.NaN())); err != nil {
		fmt.Println(err)
	}
	// Output:
	// {
	//   "z": 0.1,
	//   "a": null
	// }
}
