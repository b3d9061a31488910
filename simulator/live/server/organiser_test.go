package server

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"earlymark/harness/trace"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

type liveBoard struct {
	Boards []struct{ Runs []struct{ Name string } }
	Teams  []progress
}

func (f *fixture) live() (b liveBoard) {
	f.Helper()
	f.must(json.Unmarshal([]byte(f.board(200, "/board.json", organiser)), &b))
	return b
}

// northIs checks the live board, before and after a crash.
func (f *fixture) northIs(state string, parts ...string) {
	f.Helper()
	for range 2 {
		if p := f.live().Teams[0]; p.State != state || p.Heard.IsZero() {
			f.Errorf("got %+v, want the state %s and a time", p, state)
		}
		f.has(f.board(200, "/board", organiser), parts...)
		f.open()
	}
}

func TestTheLiveBoardSaysWhatHoldsATeamUp(t *testing.T) {
	f := newFixture(t)
	f.has(f.board(200, "/board", organiser), "not started", "not yet")
	f.get(404, "/getdiscussions/"+north)
	f.northIs("refused", "In round 0, getdiscussions was refused", "come from getwritings")
	f.isAt(north, 0)
	f.northIs("playing")
	f.post(200, north, 0, f.answer(1))
	f.northIs("waiting", "Round 0 waits for run 1")

	f.post(400, north, 1, "[]")
	f.isAt(north, 0) // neither of these makes up for it
	f.post(200, north, 0, f.answer(1))
	f.northIs("refused", "In round 0, submit for run 1 was refused: the list lacks 3 subjects", "waits for run 1")
	f.post(200, north, 1, f.answer(1))
	f.northIs("playing", "1 of 3")
	f.lacks(f.board(200, "/board", organiser), "refused")

	f.get(404, "/getwriting/"+north)
	f.northIs("refused", "In round 1, a request was refused: no such endpoint")
	for round := 1; round < 3; round++ {
		f.isAt(north, round)
		f.post(200, north, 0, f.answer(1))
		f.post(200, north, 1, f.answer(1))
	}
	f.northIs("finished")
	if p := f.live().Teams[1]; p.State != "not started" || !p.Heard.IsZero() {
		t.Errorf("a silent team is %+v", p)
	}
}

func TestTheLiveBoardHasTheRowsOfTheFolder(t *testing.T) {
	f := newFixture(t)
	f.isAt(north, 0)
	f.isAt(south, 0)
	f.post(200, north, 0, f.answer(1, 1))
	f.post(200, north, 1, f.answer(1, 0))
	f.post(200, south, 0, f.answer(1, 0, 1))
	baseline := f.config.Board
	baseline.RankBy, baseline.RulesOf = "f1", f.config.Out
	baseline.Runs = []result.Entry{{Name: "baseline", Trace: &trace.Trace{Rounds: 1, Finished: true, Subjects: []trace.History{{Alert: 1}, {}, {Alert: 1}, {}}}}}
	_, err := (&store.Store{Dir: f.config.Out}).Save(baseline)
	f.must(err)
	f.config.Teams.List = f.config.Teams.List[:1] // south is removed, and north's second run dropped
	f.config.Teams.List[0].Runs = 1
	f.open()

	boards, err := store.Load(f.config.Out)
	f.must(err)
	ranked, err := leaderboard.Rank(boards[0], leaderboard.Options{NoStatistics: true})
	f.must(err)
	var live, stored []string
	for _, row := range ranked.Rows {
		stored = append(stored, row.Name)
	}
	for _, row := range f.live().Boards[0].Runs {
		live = append(live, row.Name)
	}
	if want := []string{"baseline", "north#1", "<b>south#0", "north#0"}; !slices.Equal(live, want) || !slices.Equal(stored, want) {
		t.Errorf("the live board has %v and the folder %v; want %v", live, stored, want)
	}
	f.has(f.board(200, "/board.json", organiser), `"rank_by": "f1"`)
}

func TestARefusalGivesTheTrueCause(t *testing.T) {
	f := newFixture(t)
	f.isAt(north, 0)
	broken := submission(north, 0, "")
	broken.Body = io.NopCloser(io.MultiReader(strings.NewReader("[{"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	f.has(f.send(408, broken), "the connection broke off after 2 bytes")
	f.post(200, north, 0, f.answer(1))
	f.has(f.post(409, north, 0, f.answer(2)), "the round waits for run 1")
	f.post(200, north, 1, f.answer(1))
	f.has(f.post(409, north, 0, f.answer(2)), "fetch the next round")
}

func TestRetrieveRanksAsTheBoardDoesAfterSoManyPosts(t *testing.T) {
	f := newFixture(t)
	for round := range 3 {
		f.isAt(south, round)
		f.post(200, south, 0, f.answer(float64(10*round)))
	}
	stored := f.stored()["<b>south#0"].Trace
	for posts := 1; posts <= 3; posts++ {
		var ranking []erisk.Decision
		f.must(json.Unmarshal([]byte(f.get(200, fmt.Sprintf("/retrieve/%s/0/%d", south, posts))), &ranking))
		for subject, want := range stored.ScoresAfter(posts)[:3] {
			if !slices.Contains(ranking, erisk.Decision{Nick: f.nicks[subject], Score: want}) {
				t.Errorf("after %d posts, got %v; want %v for %s", posts, ranking, want, f.nicks[subject])
			}
		}
	}
}
