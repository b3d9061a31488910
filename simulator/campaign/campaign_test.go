package campaign

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	sets = "[train]\nposts = 'train'\n[[test]]\nposts = 'test'\n"
	run  = sets + "[[run]]\nname = 'r'\nplugin = 'baseline'\n"
)

func TestPathsAreRelativeAndExpanded(t *testing.T) {
	t.Setenv("DATA", "/data")
	c, err := Parse("dir/c.toml", "Rank-By = 'ERDE_30'\n[test]\nPosts = ['a', '${DATA}/b', '${UNSET_HERE:-c}']")
	if err != nil || !slices.Equal(c.Tests[0].Source.Posts, []string{"dir/a", "/data/b", "dir/c"}) {
		t.Fatalf("got %+v, %v", c, err)
	}
	if c.RankBy != "erde30" || !slices.Equal(c.Params.O, []int{5, 30, 50}) || c.Holdout != 0.2 || c.Seed != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestCrossKeepsTheWrittenOrder(t *testing.T) {
	c, err := Parse("c.toml", run+`options = { model = "bow" }
schedule = { wait = 1 }
[run.cross]
tune = ["erde5", "f1"]
options.c = [0.5]
schedule = [{ kind = "constant" }, { kind = "exponential", c = 8 }]
`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range c.Runs {
		got = append(got, fmt.Sprint(r.Name, r.Options, r.Schedule))
	}
	want := []string{
		"r/erde5/c=0.5/constantmap[c:0.5 model:bow] {constant map[wait:1]}",
		"r/erde5/c=0.5/c=8,exponentialmap[c:0.5 model:bow] {exponential map[c:8 wait:1]}",
		"r/f1/c=0.5/constantmap[c:0.5 model:bow] {constant map[wait:1]}",
		"r/f1/c=0.5/c=8,exponentialmap[c:0.5 model:bow] {exponential map[c:8 wait:1]}",
	}
	if !slices.Equal(got, want) || fmt.Sprint(c.Runs[0].Axes) != "[{tune erde5} {options.c 0.5} {schedule constant}]" {
		t.Errorf("got %q, %v", got, c.Runs[0].Axes)
	}
	if err := c.Keep([]string{"r"}); err != nil || len(c.Runs) != 4 {
		t.Errorf("the group's name kept %d runs, %v", len(c.Runs), err)
	}
}

func TestRefusals(t *testing.T) {
	many := "[" + strings.Repeat("1,", 100) + "]\n"
	for text, want := range map[string]string{
		"sed = 1":                          `c.toml: unknown key "sed" (the keys here are: task, rules, seed,`,
		run + "tunne = 'f1'":               `c.toml: run "r": unknown key "tunne"`,
		"[[test]]\npost = 'x'":             `[[test]]: unknown key "post"`,
		"[train]\nposts = '${UNSET_HERE}'": "the variable UNSET_HERE is not set",
		"\ntask = “early”":                 `c.toml:2: `,
		"[train]\nposts = \"C:\\data\"":    "write paths with /",
		"[train]\nposts = \"data\\train\"": "write paths with /",
		run + "schedule = {threshold=0,5}": "decimal point",
		run + "rank_by = 'f1'":             "rank_by belongs at the top",
		"seed = '1'":                       "seed must be a whole number",
		"holdout = 20":                     "holdout must be a share",
		"rank_by = 'auc'":                  `rank_by: unknown measure "auc"`,
		"[metrics]\np = 0":                 "[metrics]: p must be",
		sets + "[[test]]\nposts = 'b'":     `two test sets are named "test"`,
		sets + "[[run]]\nplugin = 'x'":     "[[run]] number 1 needs a name",
		run + run[len(sets):]:              `two runs are named "r"`,
		run + "command = ['x']":            "both plugin and command",
		run + "timeout = 30":               `timeout must be a time in quotes`,
		run + "tune = 'p@10/1'":            `tune must be a measure of decisions: unknown measure "p@10/1"`,
		run + "grid = { c = [1] }":         "need a measure to tune for",
		run + "options = { x = nan }":      "must be finite",
		run + "cross.tune = 'f1'":          "cross.tune must be a list",

		"holdout = 0\n" + run + "tune = 'f1'":                      "nothing to tune on",
		"task = 'classify'\n" + run + "tune = 'f1'":                "are for early detection",
		"[[run]]\nname = 'r'\nplugin = 'x'\ntune = 'f1'":           "tuning never uses a test set",
		run + "cross.seed = " + many + "cross.options.x = " + many: "over the limit of 2000 runs",
		"x = " + strings.Repeat("{a=", 1e5):                        "nested deeper than the limit",
		strings.Repeat("a.", 1e5) + "a = 1":                        "nested deeper than the limit",
	} {
		if _, err := Parse("c.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(run + "cross.options = [{a = 1}, {b = [2]}]\ntune = 'f1'\ngrid = { c = '1:3' }")
	f.Add("run = [{name = 'a', trained = '~/m', cross = {seed = [1]}}]\n[test]\nsynth = {}")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse("c.toml", text); err != nil && !strings.HasPrefix(err.Error(), "c.toml") {
			t.Errorf("%v does not name the file", err)
		}
	})
}
