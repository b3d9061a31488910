package cli

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/harness/edition"
	"earlymark/simulator"
)

func TestMentalRiskESValuesByClass(t *testing.T) {
	const dir = "testdata/mentalriskes"
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(name string, into any) {
		text, err := os.ReadFile(filepath.Join(dir, name))
		check(err)
		check(json.Unmarshal(text, into))
	}
	var cases map[string]struct {
		Gold, Input string
		Values      map[string]any
	}
	read("expected.json", &cases)
	// The scorer pairs an unsorted gold by position, which is a fault: the sorted one's values are right.
	unsorted := cases["2023_task2a"]
	unsorted.Gold = "gold_binary_unsorted.txt"
	cases["2023_task2a_unsorted"] = unsorted
	measures := map[string]string{
		"Acuracy": "accuracy", "Macro_P": "macro_precision", "Macro_R": "macro_recall", "Macro_F1": "macro_f1",
		"Micro_P": "accuracy", "Micro_R": "accuracy", "Micro_F1": "accuracy", // since each subject has one class
		"ERDE5": "erde5", "ERDE30": "erde30", "latencyTP": "latency", "speed": "speed", "latency-weightedF1": "flatency",
	}
	for name := range strings.FieldsSeq("2023_task1a 2023_task2a 2023_task2a_never 2023_task2a_unsorted 2023_task2c 2023_task3a " +
		"2024_task1 2024_task2 2024_task3_patched") {
		path := filepath.Join(dir, cases[name].Input)
		rules, err := edition.Find("mentalriskes-" + strings.Join(strings.Split(name, "_")[:2], "-"))
		check(err)
		results, err := simulator.Score(simulator.Scoring{Truth: filepath.Join(dir, cases[name].Gold), Rules: simulator.Rules{Edition: &rules}}, path)
		check(err)
		boards, err := results.Rank(simulator.Ranking{})
		check(err)
		for theirs, ours := range measures {
			got, has := boards[0].Rows[0].Values[ours]
			want, defined := cases[name].Values[theirs].(float64)
			if !has || defined == math.IsNaN(got) || math.Abs(got-want) > 1e-12 {
				t.Errorf("%s: %s is %v, and their %s is %v", name, ours, got, theirs, cases[name].Values[theirs])
			}
		}
	}
}
