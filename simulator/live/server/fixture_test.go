package server

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

const north, south, organiser = "token-of-north", "token-of-south", "token-of-organiser"

// A fixture serves subjects with 3, 3, 1 and no posts to a team of two runs and a team of one.
type fixture struct {
	*testing.T
	config Config
	server *Server
	log    strings.Builder
	// nicks are those of the subjects with posts, in the order above.
	nicks []string
}

func newFixture(t *testing.T) *fixture {
	var subjects []collection.Subject
	for i, posts := range []int{3, 3, 1, 0} {
		s := collection.Subject{ID: fmt.Sprint("real-id-", i), Label: (i + 1) % 2}
		for n := range posts {
			s.Posts = append(s.Posts, collection.Post{Text: fmt.Sprintf("private words %d.%d", i, n), Date: collection.NoDate})
		}
		subjects = append(subjects, s)
	}
	c := collection.New(subjects, collection.Binary())
	f := &fixture{T: t}
	for _, s := range c.Subjects[:3] {
		f.nicks = append(f.nicks, fmt.Sprint("subject", s.Number))
	}
	f.config = Config{
		Collection: c, Out: t.TempDir(), Log: log.New(&f.log, "", 0),
		Board: result.Board{Name: "test", Task: task.Early, Truth: c.Truth(), Posts: c.Digest(), Params: metrics.Official()},
		Teams: &campaign.Teams{Path: "teams.toml", OrganiserToken: organiser, List: []campaign.Team{
			{Name: "north", Token: north, Runs: 2}, {Name: "<b>south", Token: south, Runs: 1},
		}},
	}
	f.open()
	t.Cleanup(func() {
		f.kill()
		f.lacks(f.log.String(), "token-of", "private words")
	})
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// kill stops the server without letting it store anything more.
func (f *fixture) kill() {
	if f.server != nil {
		_ = f.server.release()
	}
	f.server = nil
}

func (f *fixture) tryOpen() (err error) {
	f.kill()
	f.server, err = Open(f.config)
	return err
}

func (f *fixture) open() { f.Helper(); f.must(f.tryOpen()) }

func (f *fixture) has(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Errorf("%q is not in: %s", part, text)
		}
	}
}

func (f *fixture) lacks(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			f.Errorf("%q is in: %s", part, text)
		}
	}
}

func (f *fixture) send(status int, request *http.Request) string {
	f.Helper()
	w := httptest.NewRecorder()
	if f.server.ServeHTTP(w, request); w.Code != status {
		f.Fatalf("%s %s: got %d %s, want %d", request.Method, request.URL, w.Code, w.Body, status)
	}
	f.lacks(w.Body.String(), "token-of", "real-id")
	return w.Body.String()
}

func (f *fixture) get(status int, path string) string {
	f.Helper()
	return f.send(status, httptest.NewRequest(http.MethodGet, path, nil))
}

func submission(token string, run int, body string) *http.Request {
	return httptest.NewRequest(http.MethodPost, fmt.Sprintf("/submit/%s/%d", token, run), strings.NewReader(body))
}

func (f *fixture) post(status int, token string, run int, body string) string {
	f.Helper()
	return f.send(status, submission(token, run, body))
}

// isAt fetches a team's round, where -1 is the end.
func (f *fixture) isAt(token string, number int) {
	f.Helper()
	round, err := erisk.Writings.Read([]byte(f.get(200, "/getwritings/"+token)))
	if len(round.Posts) == 0 {
		round.Number = -1
	}
	if err != nil || round.Number != number {
		f.Fatalf("got round %d, %v; want %d", round.Number, err, number)
	}
}

// answer gives the subjects the scores base, base+1 and base+2, and alerts on some.
func (f *fixture) answer(base float64, alerts ...int) string {
	var entries []string
	for i, nick := range f.nicks {
		decision := 0
		if slices.Contains(alerts, i) {
			decision = 1
		}
		entries = append(entries, fmt.Sprintf(`{"nick": %q, "decision": %d, "score": %v}`, nick, decision, base+float64(i)))
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

// stored reads the results folder as another command would.
func (f *fixture) stored() map[string]result.Entry {
	f.Helper()
	boards, err := store.Load(f.config.Out)
	f.must(err)
	runs := map[string]result.Entry{}
	for _, run := range boards[0].Runs {
		runs[run.Name] = run
	}
	return runs
}

func (f *fixture) scoresAre(run string, want ...float64) {
	f.Helper()
	if got := f.stored()[run].Trace.Subjects[0].Scores; !slices.Equal(got, want) {
		f.Errorf("%s has the scores %v, want %v", run, got, want)
	}
}

func (f *fixture) board(status int, path, token string) string {
	f.Helper()
	request := httptest.NewRequest(http.MethodGet, path, nil)
	request.SetBasicAuth("anyone", token)
	return f.send(status, request)
}
