package host_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"earlymark/harness/host"
	"earlymark/harness/host/hosttest"
	"earlymark/harness/sdk"
)

// python is the confined launch of testdata/mirror.py with this repository's SDK.
func python(t *testing.T) host.Launch {
	launch := confined(t)
	dir, _ := filepath.Abs("testdata")
	t.Setenv("PYTHONPATH", filepath.Join(dir, "../../sdk/python"))
	launch.Args, launch.Dir, launch.LogPosts = []string{hosttest.Python(t), "mirror.py"}, dir, true
	return launch
}

func TestPythonDescribes(t *testing.T) {
	launch := python(t)
	p := start(t, launch)
	d, err := p.Describe(t.Context(), sdk.Config{Task: sdk.Early, Options: sdk.Options{"answer": "list"}})
	must(t, err)
	if got := fmt.Sprint(d.Name, d.Options, d.Prepares, d.Trains, d.Schedule, d.Grid); got != "mirrormap[answer:list size:2] false true {exponential map[c:8 max:3 min:1]} map[c:[1 2]]" {
		t.Errorf("got %s", got)
	}
	_, err = p.Describe(t.Context(), sdk.Config{Task: sdk.Early, Options: sdk.Options{"size": -1}})
	if refusal, ok := errors.AsType[*host.ConfigError](err); !ok || refusal.Message != "size must not be negative" {
		t.Errorf("got %#v", err)
	}
}

func TestPythonGetsPostsUnchanged(t *testing.T) {
	launch := python(t)
	launch.Phase, launch.ModelDir = host.Training, t.TempDir()
	posts := []sdk.Post{
		{Title: "é", Text: "語😢", Date: time.Date(2020, 3, 1, 10, 0, 0, 5000, time.UTC)},
		{Text: "\xff", Context: []sdk.Message{{Author: 1, Parent: -1, Title: "t"}, {Text: "x"}}},
	}
	note := ""
	must(t, start(t, launch).Train(t.Context(), sdk.Training{
		Setup: early(nil), Subjects: []sdk.Subject{{}, {Label: 1, Posts: posts}},
		Progress: func(done, total int64, text string) { note = fmt.Sprint(done, total, text) },
	}))
	want := "0 []\n1 [(1, 'é 語😢', '2020-03-01 10:00:00.000005+00:00', []), " +
		"(1, '\ufffd', 'None', [(1, -1, 't', ''), (0, 0, '', 'x')])]\n"
	if got := read(t, filepath.Join(launch.ModelDir, "seen")); got != want || note != "1 2halfway" {
		t.Errorf("after the progress %q, the plugin had seen\n%swant\n%s", note, got, want)
	}
}

func TestPythonAnswers(t *testing.T) {
	for answer, want := range map[string]string{
		"list":    "{[0 1 2 3] []} <nil>",
		"array":   "{[0 1 2 3] []} <nil>",
		"scalars": "{[0 1 2 3] []} <nil>",
		"alerts":  "{[0 1 2 3] [false false true true]} <nil>",
		"workers": "{[0 1 2 3] []} <nil>",
		"none":    "TypeError: the scorer returned None",
		"dict":    "TypeError: the scorer returned a dict",
		"raise":   "KeyError: 'word'",
		"exit":    "the plugin exited with status 4",
	} {
		t.Run(answer, func(t *testing.T) {
			got := fmt.Sprint(load(t, python(t), sdk.Options{"answer": answer}).Score(t.Context(), round(1)))
			if !strings.Contains(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
