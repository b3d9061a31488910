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
