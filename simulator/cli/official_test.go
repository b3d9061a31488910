package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

type measured map[string]*float64

// measuresOf runs a command that prints leaderboards, and returns the measures by "board run".
func measuresOf(t *testing.T, args ...string) map[string]measured {
	t.Helper()
	var out struct {
		Boards []struct {
			Name string
			Runs []struct {
				Name    string
				Metrics measured
			}
		}
	}
	if err := json.Unmarshal(outputOf(t, append(args, "--format", "json", "--no-statistics")...), &out); err != nil {
		t.Fatal(err)
	}
	all := map[string]measured{}
	for _, b := range out.Boards {
		for _, run := range b.Runs {
			all[b.Name+" "+run.Name] = run.Metrics
		}
	}
	return all
}

func outputOf(t *testing.T, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("earlymark", args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("earlymark %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return stdout.Bytes()
}

func (m measured) mustMatch(t *testing.T, what string, want measured, tolerance float64) {
	t.Helper()
	for name, value := range want {
		got := m[name]
		if (got == nil) != (value == nil) || got != nil && math.Abs(*got-*value) > tolerance {
			text, _ := json.Marshal([]*float64{got, value})
			t.Errorf("%s: %s: got and wanted %s", what, name, text)
		}
	}
}

// The expected values are what the eRisk 2019 scorer prints for the logs.
func TestOfficialScorersValues(t *testing.T) {
	const dir = "testdata/official/"
	var runs map[string]struct {
		Truth    string
		Schedule map[string]any
		Metrics  measured
	}
	text, err := os.ReadFile(dir + "expected.json")
	if err != nil || json.Unmarshal(text, &runs) != nil || len(runs) != 3 {
		t.Fatal(err, runs)
	}
	for name, want := range runs {
		log := dir + name + ".tsv"
		measuresOf(t, "score", "--truth", dir+want.Truth, log)["test "+name].mustMatch(t, name, want.Metrics, 1e-12)
		if want.Schedule == nil {
			continue
		}
		// The log's decisions came from this schedule, so applying it to the scores must give them back.
		args := []string{"tune", "--truth", dir + want.Truth, "--format", "json", log}
		for _, param := range []string{"min", "max", "c", "wait"} {
			args = append(args, "--grid", fmt.Sprint(param, "=", want.Schedule[param]))
		}
		var tuned struct{ Metrics measured }
		if err := json.Unmarshal(outputOf(t, args...), &tuned); err != nil {
			t.Fatal(err)
		}
		tuned.Metrics.mustMatch(t, name+", scheduled", want.Metrics, 1e-12)
	}
}

func TestExportThenScoreGivesTheSameMeasures(t *testing.T) {
	dir := t.TempDir()
	results, data := filepath.Join(dir, "results"), filepath.Join(dir, "data")
	outputOf(t, "synth", "--out", data, "--subjects", "400", "--max-posts", "150", "--seed", "2") // the demo's test set
	runs := measuresOf(t, "demo", "--out", results)
	for key, want := range runs {
		log := filepath.Join(dir, "log.tsv")
		if err := os.WriteFile(log, outputOf(t, "export", results, strings.TrimPrefix(key, "demo ")), 0o666); err != nil {
			t.Fatal(err)
		}
		measuresOf(t, "score", "--truth", filepath.Join(data, "truth.txt"), log)["test log"].mustMatch(t, key, want, 0)
	}
	if len(runs) < 5 {
		t.Errorf("the demo has only %d runs", len(runs))
	}
}

func realData(t *testing.T) string {
	dir := os.Getenv("EARLYMARK_DATA")
	if dir == "" {
		t.Skip("EARLYMARK_DATA is not set, so the real collections are not at hand")
	}
	return dir
}

func TestBowLeadsOnCasino(t *testing.T) {
	realData(t)
	runs := measuresOf(t, "run", "../../runs/casino.toml", "--out", t.TempDir())
	for _, other := range []string{"casino always", "casino never"} {
		if *runs["casino bow/flatency"]["flatency"] <= *runs[other]["flatency"] || *runs["casino bow/erde5"]["erde5"] >= *runs[other]["erde5"] {
			t.Errorf("bow is not ahead of %s", other)
		}
	}
}

func TestRealSubmissionsToTRAC2(t *testing.T) {
	dir := filepath.Join(realData(t), "trac2")
	text, _ := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal(err, rows)
	}
	for _, row := range rows[1:] {
		want := measured{}
		for i := 3; i < len(row); i++ {
			value, _ := strconv.ParseFloat(row[i], 64)
			want[rows[0][i]] = &value
		}
		runs := measuresOf(t, "score", "--task", "classify", "--truth", filepath.Join(dir, row[1]), filepath.Join(dir, "runs", row[0]))
		runs["test "+strings.TrimSuffix(row[0], ".csv")].mustMatch(t, row[0], want, 5e-7)
	}
}
