package plan_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"earlymark/harness/collection"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/execute"
	"earlymark/simulator/plan"
	"earlymark/simulator/progress"
	"earlymark/simulator/result"
	"earlymark/simulator/synth"
)

func TestMain(m *testing.M) {
	simulator.Init()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const (
	train = "train.synth = { subjects = 40, max_posts = 8, positives = 0.3, seed = 1 }\n"
	test  = "test.synth = { subjects = 20, max_posts = 8, positives = 0.3, seed = 2 }\n"
	bow   = "[[run]]\nname = \"bow\"\nplugin = \"baseline\"\n"
)

func compile(t *testing.T, text string) *plan.Plan {
	t.Helper()
	dir := t.TempDir()
	c := must(campaign.Parse(filepath.Join(dir, "campaign.toml"), text))
	return must(plan.Compile(t.Context(), c, plan.Options{Out: filepath.Join(dir, "results"), Bundled: simulator.Bundled(), Display: progress.New(t.Output())}))
}

func all(result.Board) bool { return true }

func steps(p *plan.Plan, describe func(execute.Status) string) (lines []string) {
	for _, s := range execute.New(p, execute.Reuse{}).Survey(p.Goals(all)) {
		lines = append(lines, describe(s))
	}
	return lines
}

// A change here makes every user train and replay again.
func TestKeysArePinned(t *testing.T) {
	got := steps(compile(t, train+test+bow), func(s execute.Status) string { return fmt.Sprint(s.Name, ", ", s.Posts, " posts: ", s.Key) })
	want := []string{
		"training, 0 posts: 382f71e46664f17b0eaa8a3acfd304de",
		"replay of test, 78 posts: 07eda231d7efecb1738a04ba4cc2932d",
		"replay of holdout, 35 posts: 3109c92d547ba53cd7f2947511338eb9",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestStepsAreSharedAndOrdered(t *testing.T) {
	for text, want := range map[string]string{
		train + test + bow + "cross.tune = [\"f1\", \"erde5\"]\ncross.seed = [1, 2]": "training; replay of holdout; replay of test",
		"folds = 2\n" + train + test + bow + "tune = \"f1\"": "training for fold 1; replay of fold 1; training for fold 2; replay of fold 2; " +
			"training; replay of test",
		"folds = 2\n" + train + bow: "training for fold 1; replay of fold 1; training for fold 2; replay of fold 2",
		"folds = 2\nseeds = [1, 2]\n" + train + bow + "options.model = 'never'": "replay of folds with seed 1",
		"seeds = [1, 2]\n" + test + bow + "options.model = 'random'":            "replay of test with seed 1; replay of test with seed 2",
		"holdout = 0\ntune_on = 'train'\n" + train + test + bow + "tune = 'f1'": "training; replay of train; replay of test",
		train + test + bow + "[[run]]\nname = 'both'\ncombine = ['bow']":        "training; replay of test; replay of holdout",
	} {
		if got := strings.Join(steps(compile(t, text), func(s execute.Status) string { return s.Name }), "; "); got != want {
			t.Errorf("got  %s\nwant %s\nfor\n%s", got, want, text)
		}
	}
}

// Planning and executing know a kind of step only through the fields of Step.
func TestANewKindOfStepNeedsNoOtherChange(t *testing.T) {
	p := compile(t, test+bow+"options.model = 'random'")
	run, done := p.Runs[0], 0
	halving := &plan.Step{Name: "halving", Run: run, Inputs: plan.Inputs{"by": "2"}, Makes: plan.Trace, Model: run.Replicates[0].Model}
	halving.Key, halving.Needs = halving.Inputs.Key(), []*plan.Step{run.Replicates[0].Answers[0].Trace}
	halving.Do = func(_ context.Context, job plan.Job) (plan.Output, error) {
		done++
		return plan.Output{Trace: job.Needs[0].Trace.Pick([]int{0, 2, 4})}, nil
	}
	for range 2 {
		if out := must(execute.New(p, execute.Reuse{}).Outputs(t.Context(), halving)); len(out[0].Trace.Subjects) != 3 || done != 1 {
			t.Errorf("it was done %d times, and gave %d subjects", done, len(out[0].Trace.Subjects))
		}
	}
}

// run evaluates a campaign on some collections, which it can name as "NAME.jsonl" and "NAME.txt".
func run(t *testing.T, text string, sets map[string]*collection.Collection) (*simulator.Results, error) {
	t.Helper()
	dir := t.TempDir()
	for name, set := range sets {
		if err := set.WriteJSONLines(filepath.Join(dir, name+".jsonl")); err != nil || set.WriteTruth(filepath.Join(dir, name+".txt")) != nil {
			t.Fatal(err)
		}
		text = strings.ReplaceAll(text, "@"+name, fmt.Sprintf(`{ name = "%[1]s", posts = "%[1]s.jsonl", truth = "%[1]s.txt" }`, name))
	}
	if err := os.WriteFile(filepath.Join(dir, "campaign.toml"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return simulator.Run(t.Context(), must(campaign.Read(filepath.Join(dir, "campaign.toml"))), simulator.Running{Options: plan.Options{Out: filepath.Join(dir, "results")}})
}

func generate(subjects int, seed int64, change func(i int, s *collection.Subject)) *collection.Collection {
	c := synth.Generate(synth.Options{Subjects: subjects, MaxPosts: 30, Positives: 0.3, Seed: seed})
	for i := range c.Subjects {
		if c.Subjects[i].Posts = slices.Clone(c.Subjects[i].Posts); change != nil {
			change(i, &c.Subjects[i])
		}
	}
	return collection.New(c.Subjects, c.Classes)
}

func TestShuffledLabelsGainNothingOnTheValidationBoard(t *testing.T) {
	const text = `folds = 5
rank_by = "f1"
train = @a
[[run]]
name = "always"
plugin = "baseline"
options.model = "always"
[[run]]
name = "bow"
plugin = "baseline"
tune = "f1"
grid = { min = "-2:1.9:0.1", max = "-2:2.9:0.1", c = "1:10", wait = "0:4" }
[[run]]
name = "learned"
combine = ["bow"]
tune = "f1"
`
	if testing.Short() {
		t.Skip("it takes minutes under the race detector")
	}
	const shuffles = 4
	gain := map[string]float64{}
	for seed := range uint64(shuffles) {
		labels := generate(60, 1, nil).Truth().Labels
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(labels), func(a, b int) { labels[a], labels[b] = labels[b], labels[a] })
		results := must(run(t, text, map[string]*collection.Collection{"a": generate(60, 1, func(i int, s *collection.Subject) { s.Label = labels[i] })}))
		board := must(results.Rank(simulator.Ranking{}))[0]
		for _, row := range board.Rows {
			gain[row.Name] += row.Values["f1"] / shuffles
			if row.Name == "bow" && row.Provenance.Tuning.Schedules < 100_000 {
				t.Errorf("only %d schedules were tried", row.Provenance.Tuning.Schedules)
			}
		}
	}
	if t.Log(gain); len(gain) != 3 || gain["bow"] > gain["always"] || gain["learned"] > gain["always"] {
		t.Errorf("the mean F1 is %v", gain)
	}
}

func TestValidationAlertsComeFromTheOtherParts(t *testing.T) {
	const text = "train = @a\nvalidation = @b\n" + bow + "tune = 'f1'\n[[run]]\nname = 'learned'\ncombine = ['bow']\ntune = 'f1'"
	results := must(run(t, text, map[string]*collection.Collection{"a": generate(30, 1, nil), "b": generate(40, 2, nil)}))
	for _, e := range results.Boards[0].Runs {
		if e.Error != "" || e.Schedule != nil || e.Provenance.Tuning.On != "the other parts" || e.TrainedOn != 30 {
			t.Errorf("%s: %q, %v, %+v, trained on %d", e.Name, e.Error, e.Schedule, e.Provenance.Tuning, e.TrainedOn)
		}
	}
}

func TestTheSameSubjectsInDisguiseAreRefused(t *testing.T) {
	for name, disguise := range map[string]func(int, *collection.Subject){
		"new ids": func(i int, s *collection.Subject) { s.ID = fmt.Sprint("new", i) },
		"no dates": func(_ int, s *collection.Subject) {
			for i := range s.Posts {
				s.Posts[i].Date = collection.NoDate
			}
		},
		"one more post": func(i int, s *collection.Subject) {
			s.Posts = append(s.Posts, collection.Post{Text: fmt.Sprint("one more ", i), Date: s.Posts[len(s.Posts)-1].Date + 1e6})
		},
	} {
		sets := map[string]*collection.Collection{"a": generate(30, 1, nil), "b": generate(30, 1, disguise)}
		for text, want := range map[string]string{"test = @b\n": `overlap = "drop"`, "validation = @b\n": `tune_on = "train"`} {
			if _, err := run(t, "train = @a\n"+text+bow, sets); err == nil || !strings.Contains(err.Error(), "of its 30 subjects") || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, %s: %v", name, text, err)
			}
		}
	}
}

func TestOverlapIsDroppedOrMarked(t *testing.T) {
	a, b := generate(30, 1, nil), generate(30, 2, nil)
	longest := slices.SortedFunc(slices.Values(a.Subjects), func(x, y collection.Subject) int { return len(y.Posts) - len(x.Posts) })
	for i := range 3 {
		b.Subjects[i].Posts = longest[i].Posts
	}
	sets := map[string]*collection.Collection{"a": a, "b": collection.New(b.Subjects, b.Classes)}
	for setting, want := range map[string][2]int{"drop": {27, 0}, "allow": {30, 3}} {
		e := must(run(t, fmt.Sprintf("overlap = %q\nholdout = 0\ntrain = @a\ntest = @b\n", setting)+bow, sets)).Boards[0].Runs[0]
		if got := [2]int{e.TrainedOn, e.Overlap}; got != want || len(e.Trace.Subjects) != 30 {
			t.Errorf("%s: trained on and overlapping %v, want %v", setting, got, want)
		}
	}
}

func TestSeveralTrainingSetsMayShareIDs(t *testing.T) {
	sets := map[string]*collection.Collection{"a": generate(20, 1, nil), "b": generate(20, 2, nil)}
	board := must(run(t, "folds = 4\ntrain = [@a, @b]\n"+bow, sets)).Boards[0]
	if ids := board.Truth.IDs; len(ids) != 40 || ids[0] != "a/"+sets["a"].Subjects[0].ID || board.Runs[0].TrainedOn != 30 {
		t.Errorf("got %v, trained on %d", ids, board.Runs[0].TrainedOn)
	}
}
