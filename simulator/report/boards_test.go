package report

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

func emptyBoard(name string, labels []int) result.Board {
	b := result.Board{Name: name, Task: task.Early, Params: metrics.Official(), Seed: 1}
	b.Truth = collection.Truth{Labels: labels, Classes: collection.Binary()}
	for i := range labels {
		b.Truth.IDs = append(b.Truth.IDs, fmt.Sprintf("subject%04d", i))
	}
	return b
}

func scheduleOf(t testing.TB, kind string, values schedule.Values) *schedule.Schedule {
	t.Helper()
	s, err := schedule.New(kind, values)
	if err != nil {
		t.Fatal(err)
	}
	return &s
}

// field is a shared task whose runs range from poor to good, and from quick to slow. Each team has
// one model under five schedules.
func field(t testing.TB, runs, subjects, rounds int) result.Board {
	random := rand.New(rand.NewPCG(1, 2))
	labels, lengths := make([]int, subjects), make([]int, subjects)
	for i := range labels {
		if lengths[i] = 10 + int(float64(rounds-9)*random.Float64()*random.Float64()); i%14 == 0 {
			labels[i] = 1
		}
	}
	b := emptyBoard("field", labels)
	var scores *trace.Trace
	for run := range runs {
		team := fmt.Sprint("team-", string(rune('a'+run/5)))
		if run%5 == 0 {
			scores = trace.New(subjects, nil)
			scores.Rounds, scores.Finished = rounds, true
			skill := 1 + 2*random.Float64()
			for i, label := range labels {
				level, drift := float64(label)*skill+0.8*random.NormFloat64(), 0.0
				for round := 1; round <= lengths[i]; round++ {
					drift = 0.8*drift + 0.25*random.NormFloat64()
					scores.Subjects[i].Add(round, level*float64(round)/float64(round+2)+drift)
				}
			}
		}
		b.Runs = append(b.Runs, result.Entry{
			Name: fmt.Sprint(team, "#", run%5), Team: team, Trace: scores, TraceKey: store.Key(team),
			Schedule: scheduleOf(t, "exponential", schedule.Values{
				"min": float64(random.IntN(8)) / 4, "max": 2 + float64(random.IntN(6))/4, "c": float64(2 + random.IntN(20)), "wait": float64(run % 3),
			}),
			Replay:     result.Cost{Wall: float64(1 + run/5), CPU: float64(2 + run/5), PeakMemory: int64(1+run/5) << 26},
			Provenance: result.Provenance{Source: result.FromReplay, Plugin: "generated"},
		})
	}
	return b
}

// texts is a board of classification, on which later runs are worse.
func texts(classes []string, names ...string) result.Board {
	labels := make([]int, 20*len(classes))
	for i := range labels {
		labels[i] = i % len(classes)
	}
	b := emptyBoard("texts", labels)
	b.Task, b.Truth.Classes = task.Classify, classes
	for run, name := range names {
		answers := trace.New(len(labels), classes)
		answers.Rounds, answers.Finished = 1, true
		for i, label := range labels {
			if answers.Subjects[i].Scores = make([]float64, len(classes)); i < 7*(run+1) {
				label = (label + 1) % len(classes)
			}
			answers.Subjects[i].Scores[label] = 1
		}
		b.Runs = append(b.Runs, result.Entry{Name: name, Trace: answers, Provenance: result.Provenance{Source: result.FromFile}})
	}
	return b
}

// decided is a run that sent alerts and no scores.
func decided(name string, rounds int, alerts ...int) result.Entry {
	answers := trace.New(len(alerts), nil)
	answers.Rounds, answers.Finished = rounds, true
	for i, round := range alerts {
		answers.Subjects[i].Alert = round
	}
	return result.Entry{Name: name, Trace: answers, Provenance: result.Provenance{Source: result.FromFile}}
}

var hostile = []string{
	`</svg><script>document.title="run"</script>`, `"><img src=x onerror=alert(1)>`, "../../x", `a_b & 50% ) Tj \`, "line\nbreak\x00\ufffe\u202e",
	"Säuberli Ωμέγα Журнал", "深度模型 🙂 نموذج", "{{.Build}} =1+1",
}

// awkward has a run of every kind, under a hostile name, and the posts of its subjects.
func awkward(t testing.TB) (result.Board, map[string]*collection.Collection) {
	b := field(t, len(hostile), 60, 40)
	b.Name, b.Posts, b.Truth.IDs[0] = "../<b>board</b>", "digest", "<i>subject</i>"
	for i, name := range hostile {
		b.Runs[i].Name, b.Runs[i].Team = name, name
		b.Runs[i].Provenance.Options = map[string]any{name: name}
	}
	b.Runs[0].Replay.Unconfined = true
	b.Runs[1].Schedule = scheduleOf(t, "historic", schedule.Values{"threshold": 1, "m": 3, "n": 5})
	b.Runs[2].Schedule = scheduleOf(t, "average", schedule.Values{"threshold": 1, "until": 10})
	b.Runs[3].Schedule = scheduleOf(t, "relative", schedule.Values{"gamma": 4})
	playing := decided("playing", 3, make([]int, 60)...)
	playing.Trace.Finished, playing.Trace.Subjects[1].Alert = false, 2
	b.Runs = append(b.Runs, playing, result.Entry{Name: "broken", Error: "failed in round 4: " + hostile[1] + "\nits log"})

	posts := &collection.Collection{}
	for range b.Truth.IDs {
		var s collection.Subject
		for round := 1; round <= 40; round++ {
			s.Posts = append(s.Posts, collection.Post{Title: hostile[1], Text: fmt.Sprint("secret ", round, "\n", hostile[0])})
		}
		posts.Subjects = append(posts.Subjects, s)
	}
	return b, map[string]*collection.Collection{b.Posts: posts}
}

func ranked(t testing.TB, opt leaderboard.Options, stored ...result.Board) []*leaderboard.Board {
	t.Helper()
	boards := make([]*leaderboard.Board, len(stored))
	for i, b := range stored {
		var err error
		if boards[i], err = leaderboard.Rank(b, opt); err != nil {
			t.Fatal(err)
		}
	}
	return boards
}

// filesOf makes a report, and gives its files by path.
func filesOf(t testing.TB, opt Options, boards []*leaderboard.Board) map[string]string {
	t.Helper()
	report, err := New(boards, opt)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range report.Files {
		if _, taken := files[file.Path]; taken {
			t.Errorf("two files are named %s", file.Path)
		}
		files[file.Path] = string(file.Content)
	}
	return files
}

func BenchmarkNew(b *testing.B) {
	for _, runs := range []int{3, 62} {
		b.Run(fmt.Sprint(runs, "runs"), func(b *testing.B) {
			boards := ranked(b, leaderboard.Options{}, field(b, runs, 1400, 2000))
			var page string
			for b.Loop() {
				page = filesOf(b, Options{}, boards)[PageName]
			}
			b.ReportMetric(float64(len(page)), "page-bytes")
		})
	}
}
