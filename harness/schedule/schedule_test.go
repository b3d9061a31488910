package schedule

import (
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"earlymark/harness/trace"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func traceOf(scores ...[]float64) *trace.Trace {
	t := trace.New(len(scores), nil)
	for i, list := range scores {
		t.Subjects[i].Scores, t.Rounds = list, max(t.Rounds, len(list))
	}
	return t
}

func TestAlerts(t *testing.T) {
	type scores = [][]float64
	for _, c := range []struct {
		why, kind string
		values    Values
		scores    scores
		want      []int
	}{
		{"reaching is enough", "constant", Values{"threshold": 2}, scores{{1, 2, 3}, {1.9}, {}}, []int{2, 0, 0}},
		{"wait silences the first posts", "constant", Values{"threshold": 2, "wait": 2}, scores{{9, 9, 9}, {9, 9}}, []int{3, 0}},
		{"t is 0 at the first post", "exponential", Values{"min": 0, "max": 10, "c": 1}, scores{{0}, {-1, 8.9, 9.91}, {-1, 9}}, []int{1, 3, 2}},
		{"wait does not shift t", "exponential", Values{"min": 0, "max": 10, "c": 1, "wait": 1}, scores{{5, 5}}, []int{0}},
		{"a threshold may fall", "exponential", Values{"min": 10, "max": 0, "c": 1}, scores{{0.5, 0.5, 0.5}}, []int{3}},
		{"the mean of all so far", "average", Values{"threshold": 2}, scores{{0, 3, 3}}, []int{3}},
		{"the mean of the last n", "average", Values{"threshold": 3, "n": 2}, scores{{0, 0, 3, 3}}, []int{4}},
		{"the window closes", "average", Values{"threshold": 1, "until": 2}, scores{{0, 2}, {0, 0, 9}}, []int{2, 0}},
		{"m of the last n", "historic", Values{"threshold": 1, "m": 2, "n": 3}, scores{{1, 0, 0, 1, 0, 1}, {1, 1}}, []int{6, 2}},
		{"evidence adds up and never falls below 0", "cusum", Values{"drift": 1, "limit": 2}, scores{{-9, 2, 2}, {2, 0, 2, 0}}, []int{3, 0}},
		{"above, not at, median + gamma × MAD", "relative", Values{"gamma": 2}, scores{{0}, {1}, {2}, {4}, {6}, {7}, {1}}, []int{0, 0, 0, 0, 0, 1, 0}},
		{"only subjects who posted count", "relative", Values{"gamma": 0}, scores{{0}, {0}, {0}, {0, 5}, {0, 6}}, []int{0, 0, 0, 0, 2}},
	} {
		s, err := New(c.kind, c.values)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Alerts(traceOf(c.scores...)); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v gave %v, want %v", c.why, s, got, c.want)
		}
	}
}

func TestPluginsOwnAlerts(t *testing.T) {
	tr := traceOf([]float64{0, 0, 0}, []float64{0, 0, 0}, []float64{9})
	tr.Subjects[0].Alert, tr.Subjects[1].Alert = 1, 3
	s, _ := New("plugin", Values{"wait": 1})
	if got := s.Alerts(tr); !slices.Equal(got, []int{2, 3, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestNoScheduleLooksAhead(t *testing.T) {
	for _, kind := range Kinds() {
		t.Run(kind.Name, rapid.MakeCheck(func(t *rapid.T) {
			s := Schedule{Kind: kind, Values: Values{}}
			for _, p := range kind.Params() {
				low := map[Scale]int{Span: 1, Count: int(p.Least()), Level: -2, Score: -2}[p.Scale]
				s.Values[p.Name] = float64(rapid.IntRange(low, 4).Draw(t, p.Name))
			}
			score := rapid.Map(rapid.IntRange(-8, 8), func(n int) float64 { return float64(n) / 2 })
			whole := traceOf(rapid.SliceOfN(rapid.SliceOfN(score, 0, 12), 1, 8).Draw(t, "scores")...)
			cut := rapid.IntRange(0, whole.Rounds).Draw(t, "cut")
			for i := range whole.Subjects {
				whole.Subjects[i].Alert = rapid.IntRange(0, len(whole.Subjects[i].Scores)).Draw(t, "own alert")
			}
			past := trace.New(len(whole.Subjects), nil)
			for _, step := range whole.Steps()[:cut] {
				past.Add(step)
			}
			want := s.Alerts(whole)
			for i := range want {
				if want[i] > cut {
					want[i] = 0
				}
			}
			if got := s.Alerts(past); !slices.Equal(got, want) {
				t.Fatalf("%v: by round %d the alerts are %v, but %v once the future is known", s, cut, got, want)
			}
		}))
	}
}

func TestBadSchedulesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"kind":"linear"}`:                             "choose from: constant",
		`{"kind":"constant"}`:                           "needs a value for threshold",
		`{"kind":"constant","treshold":1}`:              `has no "treshold" (it takes: threshold, wait)`,
		`{"kind":"constant","threshold":"1"}`:           "must be a number",
		`{"kind":"constant","threshold":1,"wait":1.5}`:  "whole number",
		`{"kind":"exponential","min":1,"max":1,"c":0}`:  "c must be above 0",
		`{"kind":"historic","threshold":1,"m":3,"n":2}`: "m cannot exceed",
	} {
		if err := json.Unmarshal([]byte(text), new(Schedule)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestJSONIsFlatAndInOrder(t *testing.T) {
	const want = `{"kind":"exponential","min":1,"max":1e+21,"c":0.30000000000000004,"wait":2}`
	var s Schedule
	if err := json.Unmarshal([]byte(want), &s); err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(s); string(got) != want {
		t.Errorf("got %s", got)
	}
}
