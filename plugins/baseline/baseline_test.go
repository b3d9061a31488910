package baseline

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"earlymark/harness/logreg"
	"earlymark/harness/sdk"
	"earlymark/harness/sdk/sdktest"
)

var classesOf = map[sdk.Task][]string{sdk.Early: {"0", "1"}, sdk.Classify: {"a", "b", "c"}}

func setup(t testing.TB, task sdk.Task, options sdk.Options) sdk.Setup {
	return sdk.Setup{Config: sdk.Config{Task: task, Options: options}, Seed: 1, Classes: classesOf[task], ModelDir: t.TempDir()}
}

// generate writes Zipf-distributed words, among which each class has one of its own.
func generate(s sdk.Setup, subjects, posts, length int, vocabulary uint64) []sdk.Subject {
	random := rand.New(rand.NewPCG(1, 1))
	zipf := rand.NewZipf(random, 1.1, 2, vocabulary)
	all := make([]sdk.Subject, subjects)
	for i := range all {
		all[i].Label = i % (len(s.Classes) + 1) % len(s.Classes)
		for range posts {
			var text []byte
			for range 1 + random.IntN(2*length) {
				text = append(strconv.AppendUint(append(text, 'w'), zipf.Uint64(), 36), ' ')
			}
			if random.IntN(3) == 0 {
				text = append(text, []string{"calm", "numb", "angry"}[all[i].Label]...)
			}
			all[i].Posts = append(all[i].Posts, sdk.Post{Subject: i, Text: string(text)})
		}
	}
	return all
}

func train(t testing.TB, s sdk.Setup, subjects []sdk.Subject) {
	t.Helper()
	if err := (Plugin{}).Train(t.Context(), sdk.Training{Setup: s, Subjects: subjects, Progress: func(int64, int64, string) {}}); err != nil {
		t.Fatal(err)
	}
}

// score replays one subject's posts, and returns all the scores.
func score(t testing.TB, s sdk.Setup, posts ...sdk.Post) (scores []float64) {
	t.Helper()
	scorer, err := Plugin{}.Load(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	for i, post := range posts {
		answer, err := scorer.Score(t.Context(), sdk.Round{Number: i + 1, Posts: []sdk.Post{post}})
		if err != nil {
			t.Fatal(err)
		}
		scores = append(scores, answer.Scores...)
	}
	return scores
}

var probes = []sdk.Post{{Title: "Numb", Text: "w1 w2, w1 w2!"}, {Text: "#calmw0 😀 Angry? w3 w1 42"}}

// The results store trusts Version, so a change that moves these scores must come with a new one:
// raise the model's version and add a row. Never edit a row.
var golden = map[string][]float64{
	"always.1 early":      {1, 1},
	"bow.1 classify":      {0.12982, 0.72133, 0.14885, 0.36926, 0.12418, 0.50656},
	"bow.1 early":         {1.42047, 1.33029},
	"keywords.1 early":    {3, 1},
	"majority.1 classify": {0.5, 0.25, 0.25, 0.5, 0.25, 0.25},
	"majority.1 early":    {0.33333, 0.33333},
	"never.1 early":       {0, 0},
	"post-chars.1 early":  {1.18028, -3.68353},
	"post-words.1 early":  {3.21800, -2.03372},
	"random.1 classify":   {0.42321, 0.56981, 0.22174, 0.08311, 0.70892, 0.92587},
	"random.1 early":      {0.42321, 0.08311},
}

func eachCase(t *testing.T, f func(t *testing.T, name string, s sdk.Setup)) {
	for name, m := range models {
		for task := range classesOf {
			if task == sdk.Classify && !m.classify {
				continue
			}
			s := setup(t, task, sdk.Options{"model": name, "words": []string{"numb", "w1"}, "preprocess": task == sdk.Classify})
			d, err := Plugin{}.Describe(s.Config)
			if err != nil {
				t.Fatal(err)
			}
			name := d.Version + " " + string(task)
			t.Run(name, func(t *testing.T) { f(t, name, s) })
		}
	}
}

func wantGolden(t *testing.T, name string, s sdk.Setup) {
	t.Helper()
	if got := score(t, s, probes...); !cmp.Equal(got, golden[name], cmpopts.EquateApprox(0, 1e-4)) {
		t.Errorf("got %q: %.5f, want %v", name, got, golden[name])
	}
}

func TestScoresChangeOnlyWithTheVersion(t *testing.T) {
	eachCase(t, func(t *testing.T, name string, s sdk.Setup) {
		train(t, s, generate(s, 24, 5, 3, 5))
		wantGolden(t, name, s)
	})
}

// testdata holds the models of the test above, for early detection.
func TestReadsTheCommittedModels(t *testing.T) {
	for _, name := range []string{"bow", "majority", "post-chars", "post-words"} {
		s := setup(t, sdk.Early, sdk.Options{"model": name})
		s.ModelDir = "testdata"
		wantGolden(t, name+".1 early", s)
	}
}

func TestKeepsThePromisesOfAPlugin(t *testing.T) {
	eachCase(t, func(t *testing.T, _ string, s sdk.Setup) { sdktest.Run(t, Plugin{}, s.Config) })
}

func TestKeywords(t *testing.T) {
	s := setup(t, sdk.Early, sdk.Options{"model": "keywords", "words": []string{"numb", "NUMB", "Can't", "no  point", "café", "οδός", ":("}})
	for post, want := range map[[2]string]float64{
		{"Numb", "numb, NUMB! 'numb'"}:       4,
		{"nu", "mb number benumb numb3"}:     0,
		{"", "numbé énumb numbnumb"}:         0,
		{"", "I can’t. No\n point, sorry:("}: 3,
		{"CAFE\u0301", "cafés ΟΔΌΣ"}:         2,
		{"", "❤️numb"}:                       1,
	} {
		if got := score(t, s, sdk.Post{Text: "numb"}, sdk.Post{Title: post[0], Text: post[1]})[1]; got != want {
			t.Errorf("%q scores %v, want %v", post, got, want)
		}
	}
}

func TestRandomIsUniformAndFollowsTheSeed(t *testing.T) {
	s := setup(t, sdk.Early, sdk.Options{"model": "random"})
	posts := make([]sdk.Post, 10000)
	for i := range posts {
		posts[i].Subject = i % 7
	}
	scores := score(t, s, posts...)
	if s.Seed++; score(t, s, posts[0])[0] == scores[0] {
		t.Error("the seed changes nothing")
	}
	slices.Sort(scores)
	for i, x := range scores {
		if math.Abs(x-float64(i)/10000) > 0.02 {
			t.Fatalf("score %d of 10000 is %v", i, x)
		}
	}
}

func TestWords(t *testing.T) {
	got := strings.Join(slices.Collect(words(fold("'Don’t' stop—now?! a_b 3.5 😀😀 你好 नमस्ते\xffx"))), " ")
	if want := "don't stop now ? ! a b 3 5 😀 😀 你 好 नमस्ते x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Scoring keeps running sums; they must give what training computes from a whole history.
func TestBowScoresTheWholeHistory(t *testing.T) {
	s := setup(t, sdk.Early, nil)
	subjects := generate(s, 30, 300, 5, 200)
	train(t, s, subjects)
	b, err := wholeHistory.file.Read(s.ModelDir, func(bag) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	for _, subject := range subjects[:3] {
		scores := score(t, s, subject.Posts...)
		rows := prefixes(subject.Posts, newReader(options{}.Preprocess.Cleaner(nil), wordsAndPairs, b.Terms))
		for i, row := range rows {
			normalize(row.Values, row, b.Scales)
			round := min(1<<i, len(scores))
			if want := b.Logits(logreg.Sparse{Rows: rows}, i)[0]; math.Abs(scores[round-1]-want) > 1e-5 {
				t.Errorf("round %d: score %v, want %v", round, scores[round-1], want)
			}
		}
		if last := scores[len(scores)-1]; last > 0 != (subject.Label == 1) {
			t.Errorf("a subject of label %d ends at %v", subject.Label, last)
		}
	}
}

func TestPostModelsScoreTheNewestPostAlone(t *testing.T) {
	for _, name := range []string{"post-chars", "post-words"} {
		s := setup(t, sdk.Early, sdk.Options{"model": name})
		subjects := generate(s, 30, 300, 5, 200)
		train(t, s, subjects)
		if len(subjects[0].Posts) != 300 {
			t.Errorf("%s changed its input", name)
		}
		numb, calm := sdk.Post{Text: "w1 numb"}, sdk.Post{Text: "w1 calm"}
		if got := score(t, s, numb, calm, numb); got[0] != got[2] || got[0] <= 0 || got[1] >= 0 {
			t.Errorf("%s scores numb, calm and numb as %v", name, got)
		}
	}
}

func TestSplitters(t *testing.T) {
	shapes := func(text string) []term { return wordsAndShapes(nil, text)[len(wordsAndPairs(nil, text)):] }
	if !slices.Equal(shapes("#MeToo2017!! now"), shapes("#ÄbCd1!\nxy")) || slices.Equal(shapes("now"), shapes("NOW")) {
		t.Error("a shape must keep the kinds of characters, and nothing else")
	}
	// With a space at each end, three characters have four runs of two, three of three and two of four.
	for text, want := range map[string]int{"": 1, "a😀c": 9, "aaa": 8, "aaA": 9} {
		if got := slices.Compact(slices.Sorted(slices.Values(characterRuns(nil, text)))); len(got) != want {
			t.Errorf("%q has %d different runs, want %d", text, len(got), want)
		}
	}
}

func TestBagsAreTheSameOnAnyThreadsAndHoldNoText(t *testing.T) {
	for _, name := range []string{"bow", "post-chars", "post-words"} {
		var files []string
		for _, threads := range []int{1, 4} {
			s := setup(t, sdk.Early, sdk.Options{"model": name})
			s.Threads = threads
			train(t, s, append(generate(s, 700, 4, 5, 200), sdk.Subject{}, sdk.Subject{Posts: []sdk.Post{{}}}))
			text, err := os.ReadFile(filepath.Join(s.ModelDir, name+".json"))
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, string(text))
		}
		if files[0] != files[1] || strings.Contains(files[0], "numb") {
			t.Errorf("%s: the models differ, or hold a word", name)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, config := range map[string]sdk.Config{
		"choose one of: always, bow":  {Options: sdk.Options{"model": "svm"}},
		"only does early detection":   {Task: sdk.Classify, Options: sdk.Options{"model": "never"}},
		"needs a list of words":       {Options: sdk.Options{"model": "keywords"}},
		`add model = "keywords"`:      {Options: sdk.Options{"words": []string{"numb"}}},
		`option "words" takes a list`: {Options: sdk.Options{"model": "keywords", "words": "numb"}},
		`option "c" is 0`:             {Options: sdk.Options{"c": 0}},
	} {
		if _, err := (Plugin{}).Describe(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for text, want := range map[string]string{
		`{"format": 2}`: "has format 2", `{"format": 1, "mo`: "is damaged", `{"format": 1, "model": {"terms": [1]}}`: "is damaged",
	} {
		s := setup(t, sdk.Early, nil)
		if err := os.WriteFile(filepath.Join(s.ModelDir, wholeHistory.file.Name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := (Plugin{}).Load(t.Context(), s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkBow has the size of the eRisk training set: a million posts of 35 words, from an open vocabulary.
func BenchmarkBow(b *testing.B) {
	s := setup(b, sdk.Early, nil)
	s.Threads = runtime.GOMAXPROCS(0)
	subjects := generate(s, 1700, 600, 35, 1_000_000)
	b.Run("train", func(b *testing.B) {
		for b.Loop() {
			train(b, s, subjects)
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.Sys)/1e9, "peak-GB")
	})
	var posts []sdk.Post
	for round := range 600 {
		for _, subject := range subjects {
			posts = append(posts, subject.Posts[round])
		}
	}
	b.Run("score", func(b *testing.B) {
		for b.Loop() {
			score(b, s, posts...)
		}
	})
}
