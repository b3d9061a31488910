package host_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"earlymark/harness/host"
	"earlymark/harness/host/hosttest"
	"earlymark/harness/sdk"
)

func TestDescribe(t *testing.T) {
	p := start(t, rogue(t))
	d, err := p.Describe(t.Context(), sdk.Config{Options: sdk.Options{"at": 3}})
	must(t, err)
	if d.Name != "rogue" || d.Prepares || !d.Independent || d.Options["at"] != int64(3) || d.Schedule.Values["threshold"] != 0.97 {
		t.Errorf("got %+v", d)
	}
	for want, options := range map[string]sdk.Options{
		`unknown option "windw" (rogue takes: at, fault, gated, pause, probes, spy, stray, trains, while)`: {"windw": 1},
		`option "at" takes a whole number, not this string`:                                                {"at": "x"},
	} {
		_, err := p.Describe(t.Context(), sdk.Config{Options: options})
		if refusal, ok := errors.AsType[*host.ConfigError](err); !ok || refusal.Message != want {
			t.Errorf("got %#v, want the refusal %s", err, want)
		}
	}
}

func anyPost(t *rapid.T) sdk.Post {
	date := rapid.Custom(func(t *rapid.T) time.Time {
		if rapid.Bool().Draw(t, "undated") {
			return time.Time{}
		}
		return time.UnixMicro(rapid.Int64Range(-1e15, 4e15).Draw(t, "date")).UTC()
	})
	text := rapid.OneOf(rapid.String(), rapid.Just("not UTF-8: \xff"))
	post := sdk.Post{
		Subject: rapid.IntRange(0, 5).Draw(t, "subject"),
		Title:   text.Draw(t, "title"), Text: text.Draw(t, "text"), Date: date.Draw(t, "date"),
	}
	for i := range rapid.IntRange(0, 2).Draw(t, "messages") {
		post.Context = append(post.Context,
			sdk.Message{Author: i, Parent: i - 1, Title: text.Draw(t, "title"), Text: text.Draw(t, "text"), Date: date.Draw(t, "date")})
	}
	return post
}

// agrees reports whether the rogue answers as if it had been handed the posts directly.
func agrees(t *testing.T, p *host.Process, sums map[int]uint32, posts []sdk.Post) bool {
	var want []float64
	for _, post := range posts {
		sums[post.Subject] = hosttest.Digest(sums[post.Subject], post)
		want = append(want, float64(sums[post.Subject])/(1<<32))
	}
	answer, err := p.Score(t.Context(), sdk.Round{Number: 1, Posts: posts})
	must(t, err)
	return slices.Equal(answer.Scores, want)
}

func TestPostsArriveUnchanged(t *testing.T) {
	p, sums := load(t, rogue(t), nil), map[int]uint32{}
	for seed := range 200 {
		if posts := rapid.SliceOf(rapid.Custom(anyPost)).Example(seed); !agrees(t, p, sums, posts) {
			t.Fatalf("these did not arrive as sent: %+v", posts)
		}
	}
}

func TestBigRoundIsSplit(t *testing.T) {
	var posts []sdk.Post
	for subject, size := range []int{900 << 10, 900 << 10, 900 << 10, 0, 9 << 20, 1} {
		posts = append(posts, sdk.Post{Subject: subject, Text: strings.Repeat("x", size)})
	}
	if !agrees(t, load(t, rogue(t), nil), map[int]uint32{}, posts) {
		t.Error("the scores are not those of the posts sent")
	}
}

func TestClassifyHasAScoreForEachClass(t *testing.T) {
	p := start(t, rogue(t))
	must(t, p.Load(t.Context(), sdk.Setup{Config: sdk.Config{Task: sdk.Classify}, Classes: []string{"a", "b", "c"}}))
	if answer, err := p.Score(t.Context(), round(1)); err != nil || len(answer.Scores) != 12 {
		t.Errorf("got %v, %v", answer, err)
	}
}

func TestTrainSendsSubjectsAndFollowsProgress(t *testing.T) {
	bothWays(t, func(t *testing.T, launch host.Launch) {
		launch.Phase, launch.ModelDir = host.Training, filepath.Join(launch.Dir, "model")
		post := sdk.Post{Subject: 2, Text: strings.Repeat("long ", 300_000)}
		var done []int64
		must(t, start(t, launch).Train(t.Context(), sdk.Training{
			Setup:    early(nil),
			Subjects: []sdk.Subject{{Posts: []sdk.Post{{Text: "a"}}}, {Label: 1}, {Label: 1, Posts: []sdk.Post{post, post}}},
			Progress: func(step, _ int64, _ string) { done = append(done, step) },
		}))
		want := hosttest.Digest(hosttest.Digest(hosttest.Digest(0, sdk.Post{Text: "a"})+1, post)+1, post)
		if got := read(t, filepath.Join(launch.ModelDir, "sum")); got != fmt.Sprint(want) || !slices.Equal(done, []int64{1, 2, 3}) {
			t.Errorf("the model is %s after steps %v, want %d after 3", got, done, want)
		}
	})
}

func TestUsageIsThePluginsOwn(t *testing.T) {
	ballast := slices.Repeat([]byte{1}, 128<<20)
	usage := load(t, rogue(t), nil).Close()
	if usage.CPU <= 0 || usage.Wall <= 0 || usage.PeakMemory >= int64(len(ballast)) || runtime.GOOS == "linux" && usage.PeakMemory < 1<<20 {
		t.Errorf("got %+v", usage)
	}
	runtime.KeepAlive(ballast)
}

// trivial costs nothing, so that a benchmark shows the harness alone.
type trivial struct{}

func (trivial) Describe(sdk.Config) (sdk.Description, error) {
	return sdk.Description{Name: "trivial"}, nil
}

func (trivial) Load(context.Context, sdk.Setup) (sdk.Scorer, error) {
	return sdk.ScorerFunc(func(_ context.Context, round sdk.Round) (sdk.Answer, error) {
		return sdk.Answer{Scores: make([]float64, len(round.Posts))}, nil
	}), nil
}

// BenchmarkReplay sends as much as an eRisk test set: 2,000 rounds, 725,000 posts and 125 MB.
func BenchmarkReplay(b *testing.B) {
	posts := make([]sdk.Post, 724)
	for i := range posts {
		posts[i] = sdk.Post{Subject: i, Text: strings.Repeat("some words ", 16)[:172], Date: time.Now()}
	}
	launch := confined(b)
	launch.Args[1] = "trivial"
	for b.Loop() {
		p := load(b, launch, nil)
		for r := range 2000 {
			_, err := p.Score(b.Context(), sdk.Round{Number: r + 1, Posts: posts[:len(posts)-r*len(posts)/2000]})
			must(b, err)
		}
		p.Close()
	}
}

func BenchmarkStart(b *testing.B) {
	for name, launch := range map[string]host.Launch{"confined": confined(b), "unconfined": rogue(b)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				start(b, launch).Close()
			}
		})
	}
}
