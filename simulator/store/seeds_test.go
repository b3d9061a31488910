package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/harness/collection"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// seeded has one run, which under seed i+1 alerts in round alerts[i].
func seeded(alerts ...int) result.Board {
	var seeds []result.Entry
	for i, alert := range alerts {
		scores := &trace.Trace{Subjects: []trace.History{{Alert: alert}}, Rounds: 9, Finished: true}
		seeds = append(seeds, result.Entry{Name: "run", Trace: scores, Seed: int64(i + 1)})
	}
	return result.Board{Name: "test", Task: task.Early, Truth: collection.Truth{IDs: []string{"a"}}, Runs: []result.Entry{result.Replicated(seeds)}}
}

func wantAlerts(t *testing.T, dir string, alerts ...int) result.Board {
	t.Helper()
	boards, err := Load(dir)
	if err != nil || len(boards[0].Runs) != 1 || len(boards[0].Runs[0].All()) != len(alerts) || boards[0].Failed() {
		t.Fatal(boards, err)
	}
	for i, e := range boards[0].Runs[0].All() {
		if e.Trace.Subjects[0].Alert != alerts[i] || e.Seed != int64(i+1) {
			t.Errorf("seed %d has %v", e.Seed, e.Trace)
		}
	}
	return boards[0]
}

func TestEverySeedIsKept(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	for _, b := range []result.Board{seeded(1, 2, 3), seeded(1, 2, 4)} {
		if _, err := s.Save(b); err != nil {
			t.Fatal(err)
		}
	}
	if garbage, err := s.Collect(true); garbage != nil || err != nil {
		t.Fatal(garbage, err)
	}
	b := wantAlerts(t, s.Dir, 1, 2, 4)
	if len(b.Earlier) != 1 {
		t.Errorf("a change in the last seed alone left %d earlier versions", len(b.Earlier))
	}
	if err := os.Remove(s.TracePath(b.Runs[0].Repeats[1].TraceKey)); err != nil {
		t.Fatal(err)
	}
	if boards, _ := Load(s.Dir); !strings.Contains(boards[0].Runs[0].Error, "lost its trace") {
		t.Errorf("a run that lost a seed has the error %q", boards[0].Runs[0].Error)
	}
}

func TestOnlyARunWithSeedsHasFormat2(t *testing.T) {
	for want, b := range map[string]result.Board{`{"format":1,`: seeded(1), `{"format":2,`: seeded(1, 2)} {
		s := &Store{Dir: t.TempDir()}
		if _, err := s.Save(b); err != nil {
			t.Fatal(err)
		}
		paths, _ := filepath.Glob(filepath.Join(s.Dir, "boards/*/runs/*"))
		if text, _ := os.ReadFile(paths[0]); !strings.HasPrefix(string(text), want) {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}

func TestCommittedSeedsOpenWhole(t *testing.T) { wantAlerts(t, "testdata/v2", 1, 2, 3) }
