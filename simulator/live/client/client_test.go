package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"earlymark/harness/collection"
	"earlymark/harness/combine"
	"earlymark/harness/replay"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/live/server"
	"earlymark/simulator/progress"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

const token = "secret-token"

// A fixture is our server behind a connection that the test can break.
type fixture struct {
	*testing.T
	test   *collection.Collection
	out    string
	config Config
	notes  strings.Builder

	mu sync.Mutex
	// requests reads like "GET 0 1 GET", with a run's number for its POST.
	requests []string
	// meddle may answer the n-th request, from 1, in the server's place.
	meddle func(n int, w http.ResponseWriter, forward func(http.ResponseWriter)) (answered bool)
}

// plugin gives scores that depend on a subject's number, its place and all of its posts so far.
func plugin(salt uint32, fail func(sdk.Round) error) func(context.Context) (sdk.Scorer, func(), error) {
	return func(context.Context) (sdk.Scorer, func(), error) {
		sums := map[int]uint32{}
		return sdk.ScorerFunc(func(_ context.Context, round sdk.Round) (answer sdk.Answer, err error) {
			for place, post := range round.Posts {
				sums[post.Subject] = crc32.Update(sums[post.Subject]+salt, crc32.IEEETable, fmt.Append(nil, place, post))
				score := float64(sums[post.Subject]) / (1 << 32)
				answer.Scores, answer.Alerts = append(answer.Scores, score), append(answer.Alerts, score > 0.7)
			}
			if fail != nil {
				err = fail(round)
			}
			return answer, err
		}), func() {}, nil
	}
}

func newFixture(t *testing.T, serverRuns int) *fixture {
	t.Parallel()
	var subjects []collection.Subject
	for i := range 14 { // one has no posts, which leaves a gap in the numbers
		s := collection.Subject{ID: fmt.Sprint("id", i)}
		for n := range min(i, 5) {
			s.Posts = append(s.Posts, collection.Post{Text: fmt.Sprintf("words %d.%d", i, n), Date: collection.Date(1.5e15 + n)})
		}
		subjects = append(subjects, s)
	}
	f := &fixture{T: t, test: collection.New(subjects, nil), out: t.TempDir()}
	s, err := server.Open(server.Config{
		Collection: f.test, Board: result.Board{Name: "test", Task: task.Early, Truth: f.test.Truth()}, Out: f.out, Log: log.New(io.Discard, "", 0),
		Teams: &campaign.Teams{List: []campaign.Team{{Name: "us", Token: token, Runs: serverRuns}}},
	})
	f.must(err)
	t.Cleanup(func() { f.must(s.Close()) })
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		w.Header().Set("Connection", "close")          // or net/http would itself repeat a GET
		if strings.Contains(r.URL.Path, "/results/") { // it changes nothing
			s.ServeHTTP(w, r)
			return
		}
		r.Header.Del(erisk.RoundHeader) // as other servers do
		if f.requests = append(f.requests, r.Method); r.Method == http.MethodPost {
			f.requests[len(f.requests)-1] = filepath.Base(r.URL.Path)
		}
		forward := func(w http.ResponseWriter) { s.ServeHTTP(w, r) }
		if f.meddle == nil || !f.meddle(len(f.requests), w, forward) {
			forward(w)
		}
	}))
	t.Cleanup(web.Close)
	f.config = Config{Journal: filepath.Join(t.TempDir(), "journal"), Display: progress.New(&f.notes)}
	f.config.Server, err = NewServer(web.URL+"/challenge-t2/", token, time.Minute)
	f.must(err)
	f.config.Runs = []Run{
		{Name: "sum", System: "one", Schedule: f.schedule("cusum", schedule.Values{"drift": 0.4, "limit": 0.6}), Start: plugin(1, nil)},
		{Name: "own", System: "two", Schedule: f.schedule("plugin", schedule.Values{"wait": 2}), Start: plugin(2, nil)},
	}
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) schedule(kind string, values schedule.Values) schedule.Schedule {
	s, err := schedule.New(kind, values)
	f.must(err)
	return s
}

func (f *fixture) fails(parts ...string) error {
	f.Helper()
	_, err := Play(f.Context(), f.config)
	for _, part := range parts {
		if text := fmt.Sprint(err); !strings.Contains(text, part) || strings.Contains(text+f.notes.String(), token) {
			f.Fatalf("got %v, want %q and no token", err, part)
		}
	}
	return err
}

// local is what a run gives without a server.
func (f *fixture) local(run Run) combine.Member {
	f.Helper()
	if run.Combiner != nil {
		var members []combine.Member
		for _, m := range run.Members {
			members = append(members, f.local(m))
		}
		t, err := run.Combiner.Apply(members)
		f.must(err)
		return combine.Member{Trace: t, Alerts: run.Schedule.Alerts(t)}
	}
	j, err := trace.OpenJournal(filepath.Join(f.TempDir(), "trace"), len(f.test.Subjects), nil)
	f.must(err)
	scorer, _, _ := run.Start(f.Context())
	f.must(cmp.Or(replay.Run(f.Context(), f.test, replay.Shard{}, &replay.Feed{Scorer: scorer, Journals: []*trace.Journal{j}}, func(int64, int64, string) {}), j.Close()))
	return combine.Member{Trace: j.Trace, Alerts: run.Schedule.Alerts(j.Trace)}
}

// finishes plays to the end, and checks that the server has what a local replay gives.
func (f *fixture) finishes() {
	f.Helper()
	_, err := Play(f.Context(), f.config)
	f.must(err)
	boards, err := store.Load(f.out)
	f.must(err)
	for n, run := range f.config.Runs {
		local := f.local(run)
		got, alerts := boards[0].Runs[n].Trace, local.Alerts
		if !got.Finished || !slices.Equal(got.Alerts(), alerts) || slices.Max(alerts) < 2 {
			f.Errorf("%s: the server has the alerts %v, want %v", run.Name, got.Alerts(), alerts)
		}
		for i, h := range local.Trace.Subjects {
			if !slices.Equal(got.Subjects[i].Scores, h.Scores) {
				f.Errorf("%s: the server has %v, want %v", run.Name, got.Subjects[i].Scores, h.Scores)
			}
		}
	}
}

func (f *fixture) began(want string) {
	f.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if got := strings.Join(f.requests, " "); !strings.HasPrefix(got+" .", want) {
		f.Errorf("the requests were %s; want them to begin %s", got, want)
	}
}

func (f *fixture) interpose(meddle func(int, http.ResponseWriter, func(http.ResponseWriter)) bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.meddle = meddle
}

// drop leaves one request without an answer, before or after the server has had it.
func (f *fixture) drop(request int, arrives bool, then func()) {
	f.interpose(func(n int, _ http.ResponseWriter, forward func(http.ResponseWriter)) bool {
		if n != request {
			return false
		}
		if arrives {
			forward(httptest.NewRecorder())
		}
		then()
		panic(http.ErrAbortHandler)
	})
}

// stopAt plays until a request has reached the server, or has nearly.
func (f *fixture) stopAt(request int, arrives bool) {
	f.Helper()
	ctx, stop := context.WithCancel(f.Context())
	f.drop(request, arrives, stop)
	if _, err := Play(ctx, f.config); !errors.Is(err, context.Canceled) {
		f.Fatalf("got %v", err)
	}
}

func TestRunsOfOneSystemShareAPlugin(t *testing.T) {
	f := newFixture(t, 3)
	starts := 0
	f.config.Runs = append(f.config.Runs, Run{Name: "rel", System: "one", Schedule: f.schedule("relative", schedule.Values{"gamma": 1})})
	for _, n := range []int{0, 2} {
		f.config.Runs[n].Start = func(ctx context.Context) (sdk.Scorer, func(), error) { starts++; return plugin(1, nil)(ctx) }
	}
	f.finishes()
	f.began(strings.Repeat("GET 0 1 2 ", 5) + "GET .")
	info, err := os.Stat(f.config.Journal)
	if f.must(err); starts != 1+2 || info.Mode().Perm() != 0o700 || !strings.Contains(f.notes.String(), "its posts are kept in") {
		t.Errorf("got %d starts with the two local ones, the mode %v and the notes %s", starts, info.Mode(), &f.notes)
	}
	f.finishes()
	f.began(strings.Repeat("GET 0 1 2 ", 5) + "GET GET .")
}

func TestAfterAPostWithoutAnswerItComparesTheRoundBeforeSendingAgain(t *testing.T) {
	for _, c := range []struct {
		request int
		arrives bool
		want    string
	}{
		{2, false, "GET 0 GET 0 1 GET 0 1"},
		{2, true, "GET 0 GET 0 1 GET 0 1"},
		{3, false, "GET 0 1 GET 1 GET 0 1"},
		{3, true, "GET 0 1 GET 0 1 GET 0 1"}, // it ended the round, so a copy would answer the next
		{4, true, "GET 0 1 GET GET 0 1"},
		{15, true, strings.Repeat("GET 0 1 ", 5) + "GET ."},
	} {
		t.Run(fmt.Sprint(c.request, c.arrives), func(t *testing.T) {
			f := newFixture(t, 2)
			f.drop(c.request, c.arrives, func() {})
			f.finishes()
			f.began(c.want)
		})
	}
}

func TestResumesFromAnyRequest(t *testing.T) {
	for _, request := range []int{1, 2, 3, 4, 5, 6, 7, 14, 15, 16} {
		for _, arrives := range []bool{false, true} {
			t.Run(fmt.Sprint(request, arrives), func(t *testing.T) {
				f := newFixture(t, 2)
				f.stopAt(request, arrives)
				f.finishes()
			})
		}
	}
}

func TestOutlastsAnOutageAndAServerThatRefusesRepeats(t *testing.T) {
	f := newFixture(t, 2)
	f.interpose(func(n int, w http.ResponseWriter, forward func(http.ResponseWriter)) bool {
		switch n {
		case 2:
			forward(httptest.NewRecorder())
			w.WriteHeader(http.StatusGatewayTimeout)
		case 3:
			fmt.Fprint(w, "<html>back soon")
		case 5:
			w.WriteHeader(http.StatusBadRequest)
		default:
			return false
		}
		return true
	})
	f.finishes()
	f.began("GET 0 GET GET 0 1 GET 0 1")
}

func TestAFailedPluginKeepsTheWholeRoundBack(t *testing.T) {
	f := newFixture(t, 2)
	var scored []int
	broken := true
	f.config.Runs[1].Start = plugin(2, func(round sdk.Round) error {
		if broken && round.Number == 3 {
			return errors.New("out of ideas")
		}
		if !round.CatchUp {
			scored = append(scored, round.Number)
		}
		return nil
	})
	if err := f.fails(`run "own" failed in the server's round 2: out of ideas`); !errors.As(err, &ResumableError{}) {
		t.Errorf("%v is not resumable", err)
	}
	f.began("GET 0 1 GET 0 1 GET .")

	broken, f.config.Runs[1].System = false, "mended"
	f.fails(`run "own" is not the plugin`, "--changed")
	began := f.config.Runs[1].Schedule
	f.config.Changed, f.config.Runs[1].Schedule = true, f.schedule("constant", schedule.Values{"threshold": 0})
	_, err := Play(t.Context(), f.config)
	if f.must(err); !slices.Equal(scored, []int{1, 2, 3, 4, 5}) {
		t.Errorf("scored the rounds %v", scored)
	}
	f.config.Changed, f.config.Runs[1].Schedule = false, began
	f.finishes()
}

func TestSaysWhenTheTeamHasMoreRunsOnTheServer(t *testing.T) {
	f := newFixture(t, 2)
	both := f.config.Runs
	f.config.Runs, f.config.Server.Patience = both[:1], 50*time.Millisecond
	f.fails("stays at round 0 after the answers of 1 run")
	f.config.Runs, f.config.Server.Patience = both, time.Minute
	f.finishes()
}

func TestSaysWhenTheTeamHasFewerRunsOnTheServer(t *testing.T) {
	f := newFixture(t, 1)
	if f.fails("fewer than 2 runs on the server"); len(f.requests) > 0 {
		t.Errorf("it went on to %v", f.requests)
	}
	f.config.Runs = f.config.Runs[:1]
	f.finishes()
}

func TestRefusesAJournalThatIsNotTheServers(t *testing.T) {
	f := newFixture(t, 2)
	f.stopAt(8, false)
	own := f.config.Journal
	f.config.Journal = t.TempDir()
	f.fails("the server is at round 2", "lacks the rounds from 0 on")

	f.config.Journal = own
	for body, want := range map[string]string{
		`[{"nick": "subject1", "number": 0}]`: "has reached round 2",
		`[{"nick": "subject1", "number": 2}]`: "round 2 is not the one in",
	} {
		f.interpose(func(_ int, w http.ResponseWriter, _ func(http.ResponseWriter)) bool { fmt.Fprint(w, body); return true })
		f.fails(want)
	}
	f.interpose(nil)
	other, err := openJournal(own)
	f.must(err)
	f.fails("another command is playing")
	other.close()
	f.finishes()
}

func TestGoesOnOnceADamagedEntryIsDeleted(t *testing.T) {
	f := newFixture(t, 2)
	f.stopAt(8, false)
	path := filepath.Join(f.config.Journal, "journal.json")
	f.must(os.Truncate(path, 20))
	f.fails("journal.json: damaged", "delete it")
	f.must(os.Remove(path))
	f.finishes()
}

func TestNoErrorHoldsTheToken(t *testing.T) {
	f := newFixture(t, 2)
	f.config.Server.Patience = 0
	f.drop(1, false, func() {})
	f.fails("no answer from the server", "gave up")
	f.interpose(func(_ int, w http.ResponseWriter, _ func(http.ResponseWriter)) bool {
		w.Header().Set("Location", "/moved/"+token)
		w.WriteHeader(http.StatusFound)
		return true
	})
	f.fails("302 Found: /moved/TOKEN", "check --server")
	f.began("GET GET GET .") // once for each feed, and not to the new place
	for _, base := range []string{"", "localhost:8080", "ftp://localhost", "http://localhost/getwritings/x", "http://localhost/" + token} {
		if _, err := NewServer(base, token, 0); err == nil || strings.Contains(err.Error(), token) {
			t.Errorf("%q: got %v", base, err)
		}
	}
}

func TestAClosedCampaignIsNoWrongAddress(t *testing.T) {
	f := newFixture(t, 2)
	f.interpose(func(_ int, w http.ResponseWriter, _ func(http.ResponseWriter)) bool {
		http.Error(w, `{"error": "the campaign closed"}`, http.StatusForbidden)
		return true
	})
	if err := f.fails("the campaign closed"); strings.Contains(err.Error(), "--server") {
		t.Error(err)
	}
}

func TestAThreadsOnlyServerIsPointedOut(t *testing.T) {
	f := newFixture(t, 2)
	f.config.Server.Patience = 0
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, "[]", "getwritings has no round"},
		{500, `{"detail": "threads only, ` + token + `"}`, "500 Internal Server Error: threads only, TOKEN"},
		{500, `{"detail": [{"msg": "no such feed"}]}`, "no such feed"},
	} {
		f.interpose(func(_ int, w http.ResponseWriter, _ func(http.ResponseWriter)) bool {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
			return true
		})
		f.fails(c.want, "add --threads")
	}
}

func TestOtherNicksAreNumberedInOrder(t *testing.T) {
	for nicks, want := range map[string][]int{"subject10 subject9": {10, 9}, "ann bob subject9": {0, 1, 2}, "subject1 subject99999999": {0, 1}} {
		if got := numbers(strings.Fields(nicks)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", nicks, got, want)
		}
	}
}

func TestRefusesASubjectThatTheRoundBeforeLacked(t *testing.T) {
	f := newFixture(t, 2)
	f.interpose(func(n int, w http.ResponseWriter, _ func(http.ResponseWriter)) bool {
		if n == 4 {
			fmt.Fprint(w, `[{"nick": "eve", "number": 1}]`)
		}
		return n == 4
	})
	f.fails("round 1 has", "eve", "the round before did not have")
}

// The sample was stopped when round 1 was scored, and only run 0 had been sent.
func TestResumesTheStoredSample(t *testing.T) {
	f := newFixture(t, 2)
	f.stopAt(5, true)
	f.config.Journal = t.TempDir()
	f.must(os.CopyFS(f.config.Journal, os.DirFS("testdata/format1")))
	began := f.config.Runs[0].Schedule
	f.config.Runs[0].System, f.config.Runs[0].Schedule = "identified in another way", f.config.Runs[1].Schedule
	f.fails(`run "sum" is not the plugin`)
	f.config.Runs[0].Schedule = began
	f.finishes()
	f.config.Runs[0].System = "changed since"
	f.fails(`run "sum" is not the plugin`)

	f.must(store.WriteJSON(filepath.Join(f.config.Journal, "journal.json"), entry{Version: entryVersion + 1}))
	f.fails("journal.json", "newer earlymark")
}
