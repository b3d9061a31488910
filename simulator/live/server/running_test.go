package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"earlymark/harness/collection"
	"earlymark/simulator/campaign"
	"earlymark/simulator/store"
)

func (f *fixture) earlierIs(run string, want ...float64) {
	f.Helper()
	folder := &store.Store{Dir: f.config.Out}
	b, _ := folder.Find(f.config.Board)
	if len(b.Earlier) != 1 || b.Earlier[0].Name != run {
		f.Fatalf("the earlier versions are %+v, want %s", b.Earlier, run)
	}
	trace, err := folder.ReadTrace(b.Earlier[0].TraceKey)
	f.must(err)
	if got := trace.Subjects[0].Scores; !slices.Equal(got, want) {
		f.Errorf("%s has the scores %v, want %v", run, got, want)
	}
}

func TestTeamsPlayBetweenOpeningAndClosing(t *testing.T) {
	f := newFixture(t)
	teams := f.config.Teams
	teams.Opens = time.Date(2999, 1, 2, 3, 4, 5, 0, time.UTC)
	f.has(f.get(403, "/getwritings/"+south), "opens at 2999-01-02T03:04:05Z")
	f.has(f.get(200, "/status/"+south), `"state":"not started"`, `"opens":"2999`)
	teams.Opens, teams.Closes = time.Time{}, teams.Opens
	f.isAt(south, 0)
	f.post(200, south, 0, f.answer(1))
	f.isAt(south, 1)
	f.post(400, south, 0, "[]")

	teams.Closes = time.Now()
	f.open()
	f.has(f.post(403, south, 0, f.answer(2)), "closed at")
	f.get(403, "/getwritings/"+south)
	f.scoresAre("<b>south#0", 1)
	f.has(f.board(200, "/board.json", organiser), "south#0", `"rounds_answered": 1`, "the list lacks")
	teams.Closes = time.Time{}
	f.post(200, south, 0, f.answer(2))
	f.scoresAre("<b>south#0", 1, 2)
}

func TestAWithdrawnTeamLeavesTheBoardAndCanReturn(t *testing.T) {
	f := newFixture(t)
	f.isAt(south, 0)
	f.post(200, south, 0, f.answer(1))
	for range 2 {
		f.config.Teams.List[1].Withdrawn = true
		f.open()
		f.open()
		f.has(f.get(403, "/getwritings/"+south), "withdrawn")
		if b := f.live(); len(f.stored()) != 0 || len(b.Boards) != 0 || b.Teams[1].State != "withdrawn" {
			t.Errorf("got %+v", b)
		}
		f.earlierIs("<b>south#0@1", 1)
		f.config.Teams.List[1].Withdrawn = false
		f.open()
		f.scoresAre("<b>south#0", 1)
		f.isAt(south, 1)
	}
}

func TestAResetKeepsWhatWasSentAndIsShown(t *testing.T) {
	f := newFixture(t)
	for round := range 2 {
		f.isAt(south, round)
		f.post(200, south, 0, f.answer(1))
	}
	f.config.Teams.List[1].Resets = 1
	f.open()
	if len(f.stored()) != 0 {
		t.Error("the run from before the reset is still ranked")
	}
	f.has(f.board(200, "/board", organiser), "It was reset 1 time.")
	f.isAt(south, 0)
	f.post(200, south, 0, f.answer(7))
	f.open()
	f.isAt(south, 1)
	f.scoresAre("<b>south#0", 7)
	f.earlierIs("<b>south#0@1", 1, 1)
	f.has(f.board(200, "/board", organiser), "started again")
	f.has(f.board(200, "/board.json", organiser), `"reset": true`)
	f.config.Teams.List[1].Resets = 0
	f.has(fmt.Sprint(f.tryOpen()), "keep resets = 1")
}

func TestPracticeNeverReachesTheCampaign(t *testing.T) {
	f := newFixture(t)
	f.has(f.get(404, "/practice/getwritings/"+south), "no practice set")
	f.config.Practice = f.config.Collection
	f.has(fmt.Sprint(f.tryOpen()), "has posts of the test set")
	f.config.Practice = collection.New([]collection.Subject{
		{ID: "real-id-9", Posts: []collection.Post{{Text: "a trial", Date: collection.NoDate}}},
	}, collection.Binary())
	f.config.Teams.Opens = time.Now().Add(time.Hour)
	f.open()
	post := func(status int, path, body string) {
		f.send(status, httptest.NewRequest(http.MethodPost, "/practice/"+path, strings.NewReader(body)))
	}
	for score := range 3 {
		f.has(f.get(200, "/Practice/getwritings/"+south), "a trial")
		post(400, "submit/"+south+"/0", "[]")
		f.has(f.get(200, "/practice/status/"+south), "the list lacks")
		post(200, "submit/"+south+"/0", fmt.Sprintf(`[{"nick": "subject0", "decision": 1, "score": %d}]`, score))
		f.lacks(f.get(200, "/practice/getwritings/"+south), "a trial")
		f.has(f.get(200, "/practice/getwritings/"+north), "a trial")
		post(200, "restart/"+south, "")
	}
	f.get(403, "/practice/getwritings/"+organiser)
	f.get(405, "/practice/restart/"+south)
	if b := f.live(); len(f.stored()) != 0 || b.Teams[1].State != "not started" || !b.Teams[1].Heard.IsZero() {
		t.Errorf("got %+v", b)
	}
	f.kill()
	if left, _ := filepath.Glob(filepath.Join(f.config.Out, "server", "practice", "*")); left != nil {
		t.Errorf("%v is left", left)
	}
}

func TestATestSubjectIsKnownUnderAnotherID(t *testing.T) {
	of := func(id, text string) *collection.Collection {
		return collection.New([]collection.Subject{{ID: id, Posts: []collection.Post{{Text: text}}}}, collection.Binary())
	}
	long := strings.Repeat("words ", 50)
	if !shareHistory(of("a", long), of("b", long)) || shareHistory(of("a", "hi"), of("a", "hi")) || shareHistory(of("a", long), of("a", "x"+long)) {
		t.Error("only the same long text is the same history")
	}
}

func TestATeamSeesItsOwnRoundAndRefusal(t *testing.T) {
	f := newFixture(t)
	f.isAt(south, 0)
	f.post(200, south, 0, f.answer(1, 0))
	f.isAt(south, 1)
	f.post(400, south, 0, "[]")
	for range 2 {
		status := f.get(200, "/status/"+south)
		f.has(status, `"rounds_answered":1`, `"endpoint":"submit"`, "the list lacks 3 subjects")
		f.lacks(status, `:{"name"`, "north", "f1", "erde", "rank")
	}
	f.lacks(f.get(200, "/status/"+north), "south", "refused")
}

func TestTimesInTheTeamsFile(t *testing.T) {
	f := &fixture{T: t}
	path := filepath.Join(t.TempDir(), "teams.toml")
	for top, want := range map[string]string{
		"closes = 2027-04-12T23:00:00-12:00":                          "2027-04-13 11:00:00",
		`closes = "2027-04-12 23:00:00Z"`:                             "2027-04-12 23:00:00",
		"closes = 2027-04-12T23:00:00":                                "with its zone",
		"closes = 2027-04-12":                                         "with its zone",
		"opens = 2028-01-01T00:00:00Z\ncloses = 2027-01-01T00:00:00Z": "later than opens",
	} {
		f.must(os.WriteFile(path, []byte(top+"\n[[team]]\nname = 'a'\nruns = 1\nresets = 2\nwithdrawn = true\n"), 0o600))
		if teams, err := campaign.ReadTeams(path); err != nil {
			f.has(err.Error(), want)
		} else if f.has(teams.Closes.UTC().String(), want); teams.List[0] != (campaign.Team{Name: "a", Runs: 1, Resets: 2, Withdrawn: true}) {
			t.Errorf("got %+v", teams.List)
		}
	}
}
