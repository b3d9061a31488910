package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// printedBy reads the output of the organisers' script of 2018, which has ERDE in per cent.
func printedBy(t *testing.T, path string) measured {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := measured{}
	for _, line := range regexp.MustCompile(`(?m)^(?:Global ERDE \(with o = (\d+)\)|(\w+)): ([\d.]+)`).FindAllStringSubmatch(string(text), -1) {
		value, _ := strconv.ParseFloat(line[3], 64)
		if line[1] != "" {
			want["erde"+line[1]] = new(value / 100)
		} else {
			want[strings.ToLower(line[2])] = &value
		}
	}
	if len(want) != 5 {
		t.Fatalf("%s has %d measures", path, len(want))
	}
	return want
}

func TestChunksMatchTheOfficialScripts(t *testing.T) {
	const dir = "testdata/chunks/"
	score := []string{"score", "--rules", "erisk-2018", "--truth", dir + "golden.txt", "--writings", dir + "writings-per-subject.txt"}
	for _, run := range []string{"demo", "undecided"} {
		want, out := printedBy(t, dir+run+".expected.txt"), t.TempDir()
		check := func(what string, args ...string) {
			got := measuresOf(t, args...)["test "+run]
			if got.mustMatch(t, run+" "+what, want, 1e-12); len(got) != len(want) {
				t.Errorf("%s %s: has %d measures", run, what, len(got))
			}
		}
		loose, _ := filepath.Glob(dir + run + "/*")
		check("as a folder", append(score, dir+run, "--out", out)...)
		check("as ten files", append(score, loose...)...)
		check("as a global file", append(score, dir+run+".global.txt")...)
		check("as stored", "board", out)

		log := filepath.Join(t.TempDir(), run+".tsv")
		if err := os.WriteFile(log, outputOf(t, "export", out, run), 0o666); err != nil {
			t.Fatal(err)
		}
		check("as exported", append(score, log)...)
	}
}
