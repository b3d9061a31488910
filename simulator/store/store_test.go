package store

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"earlymark/harness/collection"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// A change here would make every user train and replay again.
func TestKeyIsPinned(t *testing.T) {
	if got := Key("trace", 1, map[string]any{"b": 0.5, "a": []string{"x"}}); got != "a703f6ac58acf9f6fe3cd73f8d8f526b" {
		t.Errorf("got %s", got)
	}
}

func TestCommittedResultsOpenWhole(t *testing.T) {
	boards, err := Load("testdata/v1")
	if err != nil || len(boards) != 1 {
		t.Fatal(boards, err)
	}
	b := boards[0]
	got := fmt.Sprintln(b.Name, b.Task, b.Truth, b.Params.O, b.Params.P, b.Params.FalseAlarmCost, b.Params.Checkpoints, b.RankBy)
	for _, run := range b.Runs {
		got += fmt.Sprintln(run.Name, run.Team, run.Axes, run.Schedule, run.Provenance.Plugin, run.Provenance.Options["words"], run.Error != "")
		if run.Error == "" {
			got += fmt.Sprintln(b.Decide(run).Alerts, run.Trace.Subjects[0].Scores, run.Trace.Subjects[1].Scores, run.Replay.Wall > 0)
		}
	}
	const want = `test early {[a b] [1 0] [0 1]} [5 50] 0.0078 <nil> [1 100 500 1000] flatency
broken  [] <nil>  <nil> true
lexicon/seed=2 us [{seed 2}] exponential min=2 max=1 c=3 baseline [numb] false
[2 0] [0 2] [1] true
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
	if m, err := ReadManifest("testdata/v1-model"); err != nil || m.Schedule.String() != "exponential min=2 max=1 c=3" || m.Provenance.Seed != 2 {
		t.Errorf("the manifest is %+v, %v", m, err)
	}
}

func TestCommittedStepsOpenAndAreKept(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/steps")); err != nil {
		t.Fatal(err)
	}
	s := &Store{Dir: filepath.Join(dir, "results")}
	keys := s.Ledger(filepath.Join(dir, "campaign.toml")).Runs["majority"]
	ref, err := s.Reference(keys["replay of test"][0])
	if err != nil || ref.Inputs["the model"] != keys["training"][0] || ref.Cost.ScoredPosts == 0 {
		t.Errorf("got %+v, %v", ref, err)
	}
	if m, err := ReadModel(s.ModelDir(keys["training"][0])); err != nil || m.Provenance.Model != ref.Model || m.TrainedOn != 4 {
		t.Errorf("got %+v, %v", m, err)
	}
	if garbage, err := s.Collect(false); garbage != nil || err != nil {
		t.Errorf("got %v, %v", garbage, err)
	}
}

func TestLaterFormatsAreRefusedByName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.json")
	for text, want := range map[string]string{`{"format":2,"value":"x"}`: "newer earlymark", `{"format":1,"val`: "damaged", `{}`: "not a file that earlymark wrote"} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadJSON[result.Cost](path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestFileNamesAreSafeAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{"bow", "Bow", "../x", "..", "/", "", "-rf", "a|b", "a/b", "a_b", "=1+1", "日本", "中国", strings.Repeat("a", 300), strings.Repeat("a", 301)} {
		got := FileName(name)
		if !regexp.MustCompile(`^\w[\w.-]{0,99}$`).MatchString(got) || seen[strings.ToLower(got)] {
			t.Errorf("%q became %q", name, got)
		}
		seen[strings.ToLower(got)] = true
	}
	if got := FileName("bow-erde50"); got != "bow-erde50" {
		t.Errorf("a plain name became %q", got)
	}
}

func TestBoardTracesAreThoseOfEveryVersion(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	want := map[string]bool{}
	for alert := range 3 {
		scores := &trace.Trace{Subjects: []trace.History{{Alert: alert}}, Rounds: 2, Finished: true}
		b := result.Board{Name: "test", Task: task.Early, Truth: collection.Truth{IDs: []string{"a"}}, Runs: []result.Entry{{Name: "run", Trace: scores}}}
		if _, err := s.Save(b); err != nil {
			t.Fatal(err)
		}
		name, _ := s.PutTrace(scores)
		want[name] = true
	}
	unused, _ := s.PutTrace(trace.New(1, nil))
	if got, err := s.BoardTraces(); err != nil || len(got) != 3 || !maps.Equal(got, want) || got[unused] {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	records, _ := filepath.Glob(filepath.Join(s.Dir, "boards/*/runs/*"))
	if err := os.Truncate(records[0], 5); err != nil {
		t.Fatal(err)
	}
	if _, err := s.BoardTraces(); err == nil {
		t.Error("a damaged record went unnoticed, so its trace would be collected")
	}
}

func TestCommandsThatSaveAtOnceLoseNothing(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	var group sync.WaitGroup
	for n := range 8 {
		group.Go(func() {
			scores := &trace.Trace{Subjects: []trace.History{{Alert: n}}, Rounds: 8, Finished: true}
			b := result.Board{Name: "test", Task: task.Early, Truth: collection.Truth{IDs: []string{"a"}}, Runs: []result.Entry{{Name: "run", Trace: scores}}}
			if _, err := s.SaveCampaign(filepath.Join(s.Dir, fmt.Sprint(n, ".toml")), map[string]string{"run": "1"}, []result.Board{b}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	boards, err := Load(s.Dir)
	if err != nil || len(boards[0].Runs) != 8 {
		t.Fatal(boards, err)
	}
	for n, e := range boards[0].Runs {
		if e.Name != fmt.Sprintf("run (%d.toml)", n) || e.Trace.Subjects[0].Alert != n {
			t.Errorf("%s has %v", e.Name, e.Trace)
		}
	}
}
