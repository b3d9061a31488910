package cli

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"earlymark/harness/collection"
	"earlymark/harness/host/hosttest"
	"earlymark/harness/sdk"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/store"
)

const teamToken = "token-of-north"

// A served is `earlymark serve` with the team north, into the folder served.
type served struct {
	*bench
	job     *job
	address atomic.Pointer[url.URL]
}

func (b *bench) serve(runs int) *served {
	b.write("teams.toml", fmt.Sprintf("[[team]]\nname = \"north\"\ntoken = %q\nruns = %d\n", teamToken, runs))
	s := &served{bench: b}
	s.restart()
	b.Cleanup(s.kill)
	return s
}

func (s *served) restart() {
	s.write("address", "")
	s.job = s.startProgram("sh", "-c", "exec earlymark serve campaign.toml --teams teams.toml --listen 127.0.0.1:0 --out served >address")
	hosttest.Await(s, "the server listens", func() bool { return strings.HasSuffix(s.read("address"), "\n") })
	address, err := url.Parse(strings.TrimSpace(s.read("address")))
	s.must(err)
	s.address.Store(address)
}

func (s *served) kill() {
	_ = s.job.Process.Kill()
	if _ = s.job.Wait(); strings.Contains(s.job.stderr.String(), teamToken) {
		s.Errorf("the token is in the log:\n%s", &s.job.stderr)
	}
}

func (s *served) startClient(args ...string) *job {
	return s.startProgram(append([]string{"env", "EARLYMARK_TOKEN=" + teamToken}, args...)...)
}

// playWithKills runs a client to the end. While each of some requests is on its way, the client or
// the server, in turn, is killed and started again.
func (s *served) playWithKills(client func(server string) []string, requests ...int64) {
	var count atomic.Int64
	reached := make(chan struct{})
	proxy := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(s.address.Load()) },
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if slices.Contains(requests, count.Add(1)) {
			select {
			case reached <- struct{}{}:
			case <-s.Context().Done():
			}
		}
		proxy.ServeHTTP(w, r)
	}))
	s.Cleanup(front.Close)
	args := client(front.URL + "/challenge-t2")
	j := s.startClient(args...)
	for i := range requests {
		select {
		case <-reached:
		case <-time.After(2 * time.Minute):
			_ = j.Process.Kill()
			s.finish(j, 0)
		}
		if i%2 == 0 {
			_ = j.Process.Kill()
			_ = j.Wait()
			j = s.startClient(args...)
		} else {
			s.kill()
			s.restart()
		}
	}
	if s.finish(j, 0); strings.Contains(j.stderr.String()+j.stdout.String(), teamToken) {
		s.Errorf("the token is in the client's output:\n%s", &j.stderr)
	}
}

// matchesLocal checks the measures and the decision logs of north's runs against a local replay's.
func (s *served) matchesLocal(names ...string) {
	s.Helper()
	local := s.board(s.finish(s.start("local", "--no-statistics"), 0))
	remote := s.board(s.finish(s.startProgram("earlymark", "board", "served", "--format", "json", "--no-statistics"), 0))
	find := func(board []ranked, name string) map[string]*float64 {
		return board[slices.IndexFunc(board, func(r ranked) bool { return r.Name == name })].Metrics
	}
	for n, name := range names {
		team, want := fmt.Sprint("north#", n), find(local, name)
		if diff := cmp.Diff(want, find(remote, team)); diff != "" || *want["f1"] == 0 {
			s.Errorf("%s, with an F1 of %v:\n%s", name, *want["f1"], diff)
		}
		if !bytes.Equal(outputOf(s.T, "export", s.path("local"), name), outputOf(s.T, "export", s.path("served"), team)) {
			s.Errorf("%s: the server has other scores or alerts than a local replay", name)
		}
	}
}

func TestSubmitMatchesALocalReplayThroughKills(t *testing.T) {
	b := newBench(t)
	b.campaign(benchTest, `options = { trains = true }
schedule = { kind = "relative", gamma = 1.8 }
[[run]]
name = "tuned"
plugin = "baseline"
tune = "erde50"
[[run]]
name = "random"
plugin = "baseline"
options = { model = "random" }
schedule = { kind = "historic", threshold = 0.8, m = 3, n = 5 }
[[run]]
name = "mean"
plugin = "baseline"
options = { model = "random" }
schedule = { kind = "average", threshold = 0.55, wait = 4 }`)
	s := b.serve(5)
	s.playWithKills(func(server string) []string {
		return []string{"earlymark", "submit", "campaign.toml", "--server", server}
	}, 6, 64, 182, 303, 417, 540)
	s.matchesLocal("honest", "rogue", "tuned", "random", "mean")
	b.contains(string(outputOf(t, "export", b.path("results"), "mean")), "nick0\t1\t0\t")
	b.contains(string(outputOf(t, "compare", b.path("served"), "north#0", "north#3", "--format", "json")), `"difference"`)
	b.finish(b.startProgram("earlymark", "report", "served"), 0)
	b.contains(b.read("served/report.html"), "north#4")
	b.noOrphans()
}

func TestAPythonClientMatchesALocalReplayThroughKills(t *testing.T) {
	python := hosttest.Python(t)
	script, _ := filepath.Abs("../live/server/example/client.py")
	b := newBench(t)
	b.write("campaign.toml", benchTest+`[[run]]
name = "words"
plugin = "baseline"
options = { model = "keywords", words = ["numb", "empty", "alone"] }
schedule.kind = "constant"
cross.schedule.threshold = [1, 2]`)
	s := b.serve(2)
	s.playWithKills(func(server string) []string { return []string{python, script, server, "nicks.json"} }, 3, 50, 121, 180, 242, 280)
	s.matchesLocal("words/threshold=1", "words/threshold=2")
}

func TestThePythonClientSaysWhenTheTeamHasMoreRuns(t *testing.T) {
	python := hosttest.Python(t)
	script, _ := filepath.Abs("../live/server/example/client.py")
	b := newBench(t)
	b.write("campaign.toml", benchTest)
	s := b.serve(3)
	b.contains(b.finish(s.startClient(python, script, s.address.Load().String(), "nicks.json"), 1).stderr.String(), "the team has more runs")
}

func TestThreadsReachAPluginFromDiskAndOverHTTP(t *testing.T) {
	b := newBench(t)
	b.must(os.Mkdir(b.path("threads"), 0o777))
	for i, id := range []string{"ada", "ben", "cy"} {
		var threads []string
		for n := range 2 + i {
			threads = append(threads, fmt.Sprintf(`{
"submission": {"submission_id": "s", "user_id": "other", "title": "Day %[2]d", "body": "And you?", "created_utc": "2024-05-0%[2]d 02:55:38 UTC", "target": false},
"comments": [
  {"comment_id": "a", "user_id": "%[1]s", "body": "%[1]s is tired", "parent_id": "t3_s", "created_utc": "2024-06-01 03:00:00 UTC", "target": true},
  {"comment_id": "b", "user_id": "third", "body": "Why? 😢", "parent_id": "t1_a", "created_utc": "2024-06-01 04:00:00 UTC", "target": false}]}`, id, n+1))
		}
		b.write("threads/"+id+".json", "["+strings.Join(threads, ",")+"]")
	}
	b.write("truth.txt", "ada 1\nben 0\ncy 1\n")
	b.write("campaign.toml", `test = { posts = "threads", truth = "truth.txt" }
run = [{ name = "rogue", command = ["rogue"], schedule = { kind = "constant", threshold = 0.1 } }]`)
	s := b.serve(1)
	b.finish(s.startClient("earlymark", "submit", "campaign.toml", "--server", s.address.Load().String()), 0)
	s.matchesLocal("rogue")

	c, err := collection.Load(collection.Source{Posts: []string{b.path("threads")}})
	b.must(err)
	opened, answered := time.Date(2024, 5, 1, 2, 55, 38, 0, time.UTC), time.Date(2024, 6, 1, 3, 0, 0, 0, time.UTC)
	want := sdk.Post{Subject: c.Subjects[0].Number, Text: "ada is tired", Date: opened, Context: []sdk.Message{
		{Author: 1, Parent: -1, Title: "Day 1", Text: "And you?", Date: opened},
		{Author: 0, Parent: 0, Text: "ada is tired", Date: answered},
		{Author: 2, Parent: 1, Text: "Why? 😢", Date: answered.Add(time.Hour)},
	}}
	const seed = 1
	b.contains(string(outputOf(t, "export", b.path("served"), "north#0")), fmt.Sprintln(float64(hosttest.Digest(seed, want))/(1<<32)))
}

func TestFiveRunsPostAtOnceWhileTheServerIsKilled(t *testing.T) {
	const runs = 5
	b := newBench(t)
	b.write("campaign.toml", benchTest)
	s := b.serve(runs)
	// post answers a round, from 1, with a score that names the run and the round.
	post := func(run, round int) bool {
		var decisions []erisk.Decision
		for _, subject := range b.test.Subjects {
			decisions = append(decisions, erisk.Decision{Nick: fmt.Sprint("nick", subject.Number), Score: float64(runs*round + run)})
		}
		body := erisk.EncodeDecisions(decisions)
		response, err := http.Post(fmt.Sprintf("%s/submit/%s/%d", s.address.Load(), teamToken, run), "application/json", bytes.NewReader(body))
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}
	for round := 1; round <= 12; round++ {
		response, err := http.Get(fmt.Sprintf("%s/getwritings/%s", s.address.Load(), teamToken))
		b.must(err)
		b.must(response.Body.Close())
		var acknowledged [runs]bool
		var wg sync.WaitGroup
		ended := make(chan bool, runs)
		for run := range runs {
			wg.Go(func() { acknowledged[run] = post(run, round); ended <- true })
		}
		for range round % (runs + 1) {
			<-ended
		}
		s.kill()
		wg.Wait()
		s.restart()
		for run := range runs { // after an odd round, the acknowledged ones are sent again too
			if (!acknowledged[run] || round%2 == 1) && !post(run, round) {
				t.Fatalf("round %d of run %d is refused", round, run)
			}
		}
		boards, err := store.Load(b.path("served"))
		if b.must(err); len(boards[0].Runs) != runs {
			t.Fatalf("%d runs are stored", len(boards[0].Runs))
		}
		for run, stored := range boards[0].Runs {
			if scores := stored.Trace.Subjects[0].Scores; len(scores) != round || scores[round-1] != float64(runs*round+run) {
				t.Fatalf("after round %d, %s has %v", round, stored.Name, scores)
			}
		}
	}
	b.contains(string(outputOf(t, "board", b.path("served"), "--no-statistics")), "north#4", "unfinished", "Replay")
}

// The server takes no score for a history that has ended, so later rankings are compared by what was sent.
func TestSubmitPlaysTheBestRunsWithAHorizonAndACombination(t *testing.T) {
	b := newBench(t)
	b.campaign(benchTest, `options = { trains = true }
schedule = { kind = "constant", threshold = 2 }
[[run]]
name = "short"
plugin = "baseline"
horizon = 6
tune = "flatency"
[[run]]
name = "both"
combine = ["short", "rogue"]
tune = "flatency"
[metrics]
checkpoints = [1, 15, 40]`)
	b.write("campaign.toml", "folds = 3\n"+strings.Replace(b.read("campaign.toml"), `model = "bow"`, `model = "never"`, 1))
	s := b.serve(2)
	s.playWithKills(func(server string) []string {
		return []string{"earlymark", "submit", "campaign.toml", "--best", "2", "--server", server}
	}, 30, 60, 90)
	local := s.board(s.finish(s.start("results", "--no-statistics"), 0))
	remote := s.board(s.finish(s.startProgram("earlymark", "board", "served", "--format", "json", "--no-statistics"), 0))
	for team, name := range map[string]string{"north#0": "short", "north#1": "both"} {
		want := local[slices.IndexFunc(local, func(r ranked) bool { return r.Name == name })].Metrics
		got := remote[slices.IndexFunc(remote, func(r ranked) bool { return r.Name == team })].Metrics
		for _, measure := range []string{"f1", "erde5", "flatency", "ndcg@10/1"} {
			if *got[measure] != *want[measure] || *want[measure] == 0 {
				t.Errorf("%s: %s is %v on the server, and %v here", name, measure, *got[measure], *want[measure])
			}
		}
		scores := func(board string) (column []string) {
			for line := range strings.Lines(string(outputOf(t, "export", b.path("results"), name, "--board", board))) {
				_, rest, _ := strings.Cut(line, "\t")
				column = append(column, rest)
			}
			return slices.Sorted(slices.Values(column))
		}
		if sent := scores("submitted"); !slices.Equal(sent, scores("test")) || len(sent) > 60*8+1 {
			t.Errorf("%s computed %d scores, or others than a local replay", name, len(sent))
		}
	}
}
