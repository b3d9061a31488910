package replay

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"

	"earlymark/harness/collection"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/trace"
)

// tally's every score depends on all posts before it, of any subject if it is entangled.
type tally struct {
	entangled bool
	sums      map[int]uint32
	scored    int
}

func (s *tally) Score(_ context.Context, round sdk.Round) (answer sdk.Answer, _ error) {
	for _, post := range round.Posts {
		key := post.Subject
		if s.entangled {
			key = 0
		}
		s.sums[key] = crc32.Update(s.sums[key], crc32.IEEETable, fmt.Append(nil, round.Number, post.Text))
		if !round.CatchUp {
			s.scored++
			answer.Scores, answer.Alerts = append(answer.Scores, float64(s.sums[key])/(1<<32)), append(answer.Alerts, s.sums[key]%9 == 0)
		}
	}
	return answer, nil
}

func TestAHorizonChangesNothingButLaterAlerts(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		var subjects []collection.Subject
		for i := range 1 + random.IntN(8) {
			s := collection.Subject{ID: fmt.Sprint(i)}
			for range 1 + random.IntN(25) {
				s.Posts = append(s.Posts, collection.Post{Text: fmt.Sprint(random.Int())})
			}
			subjects = append(subjects, s)
		}
		c, entangled := collection.New(subjects, nil), seed%2 == 0
		play := func(h trace.Horizon, shard Shard, known *trace.Trace) (*trace.Trace, int) {
			journal, err := trace.OpenJournal(filepath.Join(t.TempDir(), "trace"), len(subjects), nil)
			if err != nil {
				t.Fatal(err)
			}
			defer journal.Close()
			journal.Trace.Horizon = h
			scorer := &tally{entangled: entangled, sums: map[int]uint32{}}
			if err := Run(t.Context(), c, shard, &Feed{Scorer: scorer, Journals: []*trace.Journal{journal}, Known: known}, func(int64, int64, string) {}); err != nil {
				t.Fatal(err)
			}
			return journal.Trace, scorer.scored
		}
		checkpoints := []int{1, 1 + random.IntN(30), 1 + random.IntN(30)}
		posts := 1 + random.IntN(12)
		h := trace.NewHorizon(posts, checkpoints, c.Rounds())
		full, _ := play(trace.Horizon{}, Shard{}, nil)
		short, scored := play(h, Shard{}, nil)
		if want := (Shard{}).Posts(c, h); scored != want {
			t.Fatalf("seed %d: %d posts were scored, and %d foreseen", seed, scored, want)
		}
		for _, round := range checkpoints {
			if !reflect.DeepEqual(short.ScoresAfter(round), full.ScoresAfter(round)) {
				t.Fatalf("seed %d: the ranking after %d differs", seed, round)
			}
		}
		for _, kind := range schedule.Kinds() {
			s, err := schedule.New(kind.Name, schedule.Values{})
			if err != nil {
				s, _ = schedule.New("constant", schedule.Values{"threshold": 0.9})
			}
			want := s.Alerts(full)
			for i, round := range want {
				if round > posts {
					want[i] = 0
				}
			}
			if got := s.Alerts(short); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %v: got the alerts %v, want %v", seed, s, got, want)
			}
		}

		longer := trace.NewHorizon(posts+3, checkpoints, c.Rounds())
		direct, all := play(longer, Shard{}, nil)
		if extended, more := play(longer, Shard{}, short); string(extended.Encode()) != string(direct.Encode()) || more > all-(Shard{}).Posts(c, trace.Horizon{Posts: posts}) {
			t.Fatalf("seed %d: extending scored %d of %d posts, or gave another trace", seed, more, all)
		}
		if !entangled {
			even, _ := play(h, Shard{0, 2}, nil)
			odd, _ := play(h, Shard{1, 2}, nil)
			if string(Merge(c, []*trace.Trace{even, odd}).Encode()) != string(short.Encode()) {
				t.Fatalf("seed %d: the shards give another trace", seed)
			}
		}
	}
}
