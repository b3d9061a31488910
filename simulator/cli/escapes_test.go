package cli

import (
	"os"
	"strings"
	"testing"

	"earlymark/simulator/render"
)

func TestEscapeCodesInAFileNameStayText(t *testing.T) {
	const code, spelt = "\x1b[2J", `\x1b[2J`
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"truth.txt":           "a 1\nb 0\n",
		"early.csv":           "subject,round,decision\na,1,1\nb,1,0\n",
		"run" + code + ".csv": "subject,round,decision\na,2,1\nb,1,0\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run := func(args ...string) (stdout, stderr string) {
		var out, err strings.Builder
		Main(args, &out, &err)
		if strings.Contains(out.String()+err.String(), "\x1b") {
			t.Errorf("%q printed %q and %q", args, out.String(), err.String())
		}
		return out.String(), err.String()
	}
	for _, format := range render.Names() {
		if out, _ := run("score", "--truth", "truth.txt", "run"+code+".csv", "--no-statistics", "--format", format); !strings.Contains(out, "2J") {
			t.Errorf("%s lacks the run: %s", format, out)
		}
	}
	if _, err := run("score", "--truth", "missing"+code, "early.csv"); !strings.Contains(err, "missing"+spelt) {
		t.Errorf("the error is %q", err)
	}
	run("score", "--truth", "truth.txt", "early.csv", "--out", "one")
	run("score", "--truth", "truth.txt", "early.csv", "--p", "0.5", "--out", "two"+code)
	if _, note := run("board", "one", "two"+code, "--no-statistics"); !strings.Contains(note, "two"+spelt) {
		t.Errorf("the note is %q", note)
	}
}

func TestALineBreakInAFileNameStaysInItsErrorsLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"truth.txt": "a 1\nb 0\n", "one\n.csv": "subject,round,decision\na,1,maybe\n", "two\n.csv": "subject,round,decision\na,1,maybe\n",
		"c\n.toml": "sed = 1",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for line, lines := range map[string]int{
		"score --truth no\n.txt one\n.csv":            1,
		"score --truth truth.txt one\n.csv":           1,
		"score --truth truth.txt one\n.csv two\n.csv": 2,
		"run c\n.toml":       1,
		"board no\n.results": 1,
	} {
		var out strings.Builder
		status := Main(strings.Split(line, " "), &out, &out)
		if status != exitBadInput || strings.Count(out.String(), "\n") != lines || strings.Count(out.String(), `\n.`) < lines {
			t.Errorf("%q ended with %d and printed %q", line, status, out.String())
		}
	}
}
