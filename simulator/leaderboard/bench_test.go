package leaderboard

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// field is a board of eRisk's size whose runs range from poor to good, and from quick to slow.
func field(kind task.Task, runs int) result.Board {
	random := rand.New(rand.NewPCG(1, 2))
	labels := make([]int, 1400)
	for i := range 98 {
		labels[14*i] = 1
	}
	b := earlyBoard(labels)
	if b.Task = kind; kind == task.Classify {
		b.Truth.Classes, b.RankBy = []string{"NAG", "CAG", "OAG"}, ""
		for i := range labels {
			labels[i] = random.IntN(3)
		}
	}
	for run := range runs {
		skill, pace := 0.5+3*random.Float64(), 1+60*random.Float64()*random.Float64()
		t := trace.New(len(labels), nil)
		t.Rounds, t.Finished = 2000, true
		for i, label := range labels {
			h := &t.Subjects[i]
			if kind == task.Classify {
				t.Classes, h.Scores = b.Truth.Classes, []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
				h.Scores[label] += skill / 2
			} else if h.Add(1, float64(label)*skill+random.NormFloat64()); h.Scores[0] > 0.4*skill+0.3 {
				h.Alert = 1 + int(pace*random.ExpFloat64())
			}
		}
		b.Runs = append(b.Runs, result.Entry{Name: fmt.Sprint("run", run), Trace: t})
	}
	return b
}

func BenchmarkRank(b *testing.B) {
	for _, c := range []struct {
		kind   task.Task
		rankBy string
		runs   int
	}{
		{task.Early, "flatency", 1}, {task.Early, "flatency", 5}, {task.Early, "flatency", 62}, {task.Early, "erde50", 62},
		{task.Early, "f1", 62}, {task.Early, "p@10/1", 62}, {task.Early, "ndcg@100/1", 62}, {task.Classify, "weighted_f1", 62},
	} {
		b.Run(fmt.Sprintf("%s/%d", c.rankBy, c.runs), func(b *testing.B) {
			stored := field(c.kind, c.runs)
			for b.Loop() {
				if _, err := Rank(stored, Options{RankBy: c.rankBy}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
