package replay

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"earlymark/harness/collection"
	"earlymark/harness/sdk"
	"earlymark/harness/trace"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func drawCollection(t *rapid.T) *collection.Collection {
	post := rapid.Map(rapid.StringN(0, 4, -1), func(text string) collection.Post { return collection.Post{Text: text} })
	var subjects []collection.Subject
	for i, posts := range rapid.SliceOfN(rapid.SliceOfN(post, 0, 6), 1, 6).Draw(t, "histories") {
		subjects = append(subjects, collection.Subject{ID: fmt.Sprint("s", i), Posts: posts})
	}
	return collection.New(subjects, nil)
}

var errCrash = errors.New("crash")

// summer scores the bytes that a subject has written so far, and crashes in a given round.
func summer(crashAt int) sdk.ScorerFunc {
	sums := map[int]float64{}
	return func(_ context.Context, round sdk.Round) (answer sdk.Answer, err error) {
		if round.Number == crashAt {
			return answer, errCrash
		}
		if !slices.IsSortedFunc(round.Posts, func(a, b sdk.Post) int { return a.Subject - b.Subject }) {
			return answer, errors.New("the posts are not in the order of their numbers")
		}
		for _, post := range round.Posts {
			if sums[post.Subject] += float64(len(post.Text)); !round.CatchUp {
				answer.Scores = append(answer.Scores, sums[post.Subject])
				answer.Alerts = append(answer.Alerts, sums[post.Subject] > 3)
			}
		}
		return answer, nil
	}
}

func play(t *rapid.T, path string, c *collection.Collection, shard Shard, crashAt int) (*trace.Trace, error) {
	journal, err := trace.OpenJournal(path, len(c.Subjects), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer journal.Close()
	return journal.Trace, Run(t.Context(), c, shard, &Feed{Scorer: summer(crashAt), Journals: []*trace.Journal{journal}}, func(int64, int64, string) {})
}

func TestWholeResumedAndShardedAgree(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		c, dir := drawCollection(t), outer.TempDir()
		want := trace.New(len(c.Subjects), nil)
		want.Rounds, want.Finished = c.Rounds(), true
		for i, s := range c.Subjects {
			h, sum := &want.Subjects[i], 0.0
			for n, post := range s.Posts {
				if sum += float64(len(post.Text)); sum > 3 && h.Alert == 0 {
					h.Alert = n + 1
				}
				h.Scores = append(h.Scores, sum)
			}
		}

		path, crashAt := filepath.Join(dir, "whole"), rapid.IntRange(0, c.Rounds()).Draw(t, "crash")
		_, err := play(t, path, c, Shard{}, crashAt)
		if failure, ok := errors.AsType[*RoundError](err); ok != (crashAt > 0) || ok && failure.Round != crashAt {
			t.Fatalf("a crash in round %d gave %v", crashAt, err)
		}
		resumed, err := play(t, path, c, Shard{}, 0)
		if diff := cmp.Diff(want, resumed, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatal(err, diff)
		}

		shards := make([]*trace.Trace, rapid.IntRange(2, 4).Draw(t, "shards"))
		for i := range shards {
			if shards[i], err = play(t, filepath.Join(dir, fmt.Sprint(i)), c, Shard{i, len(shards)}, 0); err != nil {
				t.Fatal(err)
			}
		}
		if err := trace.Write(filepath.Join(dir, "merged"), Merge(c, shards)); err != nil {
			t.Fatal(err)
		}
		merged, _ := os.ReadFile(filepath.Join(dir, "merged"))
		if whole, _ := os.ReadFile(path); !slices.Equal(merged, whole) {
			t.Fatal("the merged file differs from the whole replay's")
		}
	})
}
