package cli

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

func TestBinaryRunsMatchMentalRiskES(t *testing.T) {
	const dir = "testdata/mentalriskes/"
	var cases map[string]json.RawMessage
	if text, err := os.ReadFile(dir + "expected.json"); err != nil || json.Unmarshal(text, &cases) != nil {
		t.Fatal("cannot read the expected values", err)
	}
	names := map[string]string{
		"ERDE5": "erde5", "ERDE30": "erde30", "latencyTP": "latency", "speed": "speed", "latency-weightedF1": "flatency",
		"Acuracy": "accuracy", "Macro_P": "macro_precision", "Macro_R": "macro_recall", "Macro_F1": "macro_f1",
	}
	for name, rules := range map[string]string{
		"2023_task1a": "2023-task1a", "2023_task2a": "2023-task2a", "2023_task3a": "2023-task3a",
		"2023_task2a_never": "2023-task2a", "2024_task3_patched": "2024-task3",
	} {
		var c struct {
			Gold, Input string
			Values      measured
		}
		if err := json.Unmarshal(cases[name], &c); err != nil {
			t.Fatal(err)
		}
		want := measured{}
		for theirs, ours := range names {
			want[ours] = c.Values[theirs]
		}
		// The official scorer is wrong where the gold is not sorted; here the order must not matter.
		for _, gold := range []string{c.Gold, "gold_binary_unsorted.txt"} {
			got := measuresOf(t, "score", "--rules", "mentalriskes-"+rules, "--truth", dir+gold, dir+c.Input,
				"--measures", strings.Join(slices.Collect(maps.Values(names)), ","))
			got["test "+strings.TrimSuffix(c.Input, ".json")].mustMatch(t, name, want, 1e-12)
		}
	}
}
