package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"

	"earlymark/harness/trace"
	"earlymark/simulator/live/erisk"
)

func TestAWholeCampaign(t *testing.T) {
	f := newFixture(t)
	f.has(f.post(409, south, 0, f.answer(0)), "no round has been fetched")
	first := f.get(200, "/getwritings/"+south)
	f.has(first, "private words 0.0", "private words 2.0")
	f.lacks(first, "words 0.1")
	for _, path := range []string{"/getwritings/" + south, "/challenge-t2/getwritings/" + south + "/", "/a/submit//getwritings/" + south} {
		if got := f.get(200, path); got != first {
			t.Errorf("%s gives %s", path, got)
		}
	}
	f.post(200, south, 0, f.answer(10, 1))
	f.lacks(f.get(200, "/getwritings/"+south), f.nicks[2])
	// The alert on subject 1 is taken back, and the ended subject 2 is alerted with no score.
	f.post(200, south, 0, strings.Replace(f.answer(20, 2), "22", "null", 1))
	if run := f.stored()["<b>south#0"]; run.Team != "<b>south" || run.Trace.Finished || run.Trace.Rounds != 2 {
		t.Errorf("midway, the store has %+v", run)
	}
	f.isAt(south, 2)
	time.Sleep(2 * time.Millisecond)
	f.post(200, south, 0, f.answer(30))
	f.isAt(south, -1)
	f.isAt(north, 0)

	run := f.stored()["<b>south#0"]
	want := &trace.Trace{Rounds: 3, Finished: true, Subjects: []trace.History{
		{Scores: []float64{10, 20, 30}}, {Scores: []float64{11, 21, 31}, Alert: 1}, {Scores: []float64{12}, Alert: 2}, {},
	}}
	if diff := cmp.Diff(want, run.Trace, cmp.Comparer(slices.Equal[[]float64])); diff != "" || run.Replay.Wall <= 0 {
		t.Errorf("after %v s: %s", run.Replay.Wall, diff)
	}
	result := func(subject, decision, sequence int) string {
		return fmt.Sprintf(`{"nick":%q,"decision":%d,"sequence":%d}`, f.nicks[subject], decision, sequence)
	}
	f.has(f.get(200, "/results/"+south+"/0"), result(0, 0, 2), result(1, 1, 0), result(2, 1, 1))
	var ranking []erisk.Decision
	f.must(json.Unmarshal([]byte(f.get(200, "/retrieve/"+south+"/0/2")), &ranking))
	if got, want := fmt.Sprint(ranking), fmt.Sprintf("[{%s 1 21} {%s 0 20} {%s 1 12}]", f.nicks[1], f.nicks[0], f.nicks[2]); got != want {
		t.Errorf("got the ranking %s, want %s", got, want)
	}
	if got := f.get(200, "/retrieve/"+south+"/0/4") + f.get(200, "/retrieve/"+south+"/0/0") + f.get(200, "/results/"+north+"/1"); got != "[][][]" {
		t.Errorf("what is not reached gives %s", got)
	}
}

func TestTheNextRoundIsWithheldUntilAllRunsHaveAnswered(t *testing.T) {
	f := newFixture(t)
	f.isAt(north, 0)
	f.post(200, north, 1, f.answer(1))
	f.isAt(north, 0)
	f.post(200, north, 1, f.answer(1)) // the same run again does not stand in for the other
	f.isAt(north, 0)
	f.post(200, north, 0, f.answer(1))
	f.isAt(north, 1)
}

func TestARepeatedPostCountsOnce(t *testing.T) {
	f := newFixture(t)
	for round := range 3 {
		f.isAt(north, round)
		for run := range 2 { // the second ends the round, and at last the campaign
			body := f.answer(float64(round), 0)
			f.has(f.post(200, north, run, body), `"repeated":false`)
			f.has(f.post(200, north, run, body), `"repeated":true`)
			f.open()
			f.has(f.post(200, north, run, body), `"repeated":true`)
			f.has(f.post(409, north, run, f.answer(9, 0)), "that one stands")
			f.post(409, north, run, f.answer(float64(round), 0, 1))
		}
	}
	f.isAt(north, -1)
	f.scoresAre("north#0", 0, 1, 2)
	f.scoresAre("north#1", 0, 1, 2)
}

// lateBody lets something happen while a request is on its way.
type lateBody struct {
	io.Reader
	meanwhile func()
}

func (b *lateBody) Read(p []byte) (int, error) {
	if meanwhile := b.meanwhile; meanwhile != nil {
		b.meanwhile = nil
		meanwhile()
	}
	return b.Reader.Read(p)
}

func TestACopyHeldUpOnTheWayIsNotTakenForTheNextRound(t *testing.T) {
	f := newFixture(t)
	f.isAt(south, 0)
	slow := submission(south, 0, "")
	slow.Body = io.NopCloser(&lateBody{strings.NewReader(f.answer(1)), func() {
		f.post(200, south, 0, f.answer(1))
		f.isAt(south, 1)
	}})
	f.has(f.send(200, slow), `"repeated":true`)
	for round, status := range map[string]int{"0": 200, "2": 409, "-1": 409, "one": 409} {
		named := submission(south, 0, f.answer(1))
		named.Header.Set(erisk.RoundHeader, round)
		f.send(status, named)
	}
	f.isAt(south, 1)
	f.scoresAre("<b>south#0", 1)
}

func TestABadPostIsNamedAndNothingIsStored(t *testing.T) {
	f := newFixture(t)
	f.isAt(south, 0)
	good, last := f.answer(1), f.nicks[2]
	change := func(old, new string) string { return strings.Replace(good, old, new, 1) }
	silent := fmt.Sprint("subject", f.config.Collection.Subjects[3].Number)
	for body, want := range map[string][]string{
		good[:strings.LastIndex(good, ", {")] + "]": {"lacks 1 subject", last},
		"[]":                      {"lacks 3 subjects"},
		change(last, f.nicks[0]):  {f.nicks[0], "twice"},
		change(last, "subject99"): {"no subject", "subject99"},
		change(last, strings.Replace(last, "subject", "nick", 1)): {"no subject", "nick"},
		change(last, silent):                       {"no subject", silent},
		change(`"nick": "`+last+`", `, ""):         {"entry 3 lacks its nick"},
		change(`"decision": 0`, `"decision": 2`):   {f.nicks[0], "decision must be 0 or 1"},
		change(`"decision": 0`, `"decision": 0.9`): {f.nicks[0], "decision", "0.9"},
		change(`"decision": 0, `, ""):              {f.nicks[0], "lacks its decision"},
		change(`, "score": 3`, ""):                 {last, "lacks its score"},
		change(`"score": 3`, `"score": null`):      {last, "score must be a finite number"},
		change(`"score": 1`, `"score": 1e999`):     {f.nicks[0], "finite"},
		change(`"score": 2`, `"score": "inf"`):     {f.nicks[1], "finite"},
		change(`"score": 2`, `"score": NaN`):       {"entry 2", "at its score"},
		good[:len(good)-1]:                         {"one JSON list"},
		good + good:                                {"one JSON list"},
		`{"nick": "x"}`:                            {"one JSON list"},
		"":                                         {"one JSON list"},
	} {
		f.has(f.post(400, south, 0, body), append(want, "nothing was stored")...)
	}
	f.has(f.post(404, south, 1, good), "no run 1")
	f.get(405, "/submit/"+south+"/0")
	f.get(400, "/results/"+south+"/-1")
	f.has(f.get(404, "/getdiscussions/"+south), "come from getwritings")
	big := good + strings.Repeat(" ", 100<<10)
	f.post(413, south, 0, big)
	unannounced := submission(south, 0, big)
	unannounced.ContentLength = -1
	f.send(413, unannounced)
	f.open()
	if f.isAt(south, 0); len(f.stored()) > 0 {
		t.Errorf("the store has %v", f.stored())
	}
}

func TestATeamGetsNoLabelsMeasuresOrOthersData(t *testing.T) {
	f := newFixture(t)
	f.isAt(south, 0)
	f.post(200, south, 0, f.answer(777, 0))
	for _, path := range []string{"/board", "/challenge-t2/board.json"} {
		f.get(401, path)
		f.lacks(f.board(401, path, north), "south")
		f.board(401, path, "")
	}
	for _, path := range []string{"/", "/truth/" + north, "/board/" + north, "/metrics/" + north + "/0", "/server/tokens.toml", "/results/" + north + "/2"} {
		f.get(404, path)
	}
	for _, token := range []string{"south", "<b>south", organiser, north + "x"} {
		f.get(403, "/results/"+token+"/0")
		f.get(403, "/getwritings/"+token)
	}
	f.lacks(f.get(200, "/results/"+north+"/0")+f.get(200, "/retrieve/"+north+"/0/1"), "subject")

	page := f.board(200, "/board", organiser)
	f.has(page, "&lt;b&gt;south#0", "unfinished", "0.667", "1 of 3")
	f.lacks(page, "<b>", "private words")
	f.has(f.board(200, "/board.json", organiser), `"precision": 1`, `"recall": 0.5`)
}

func TestARestartKeepsAFetchedRoundOpen(t *testing.T) {
	f := newFixture(t)
	f.isAt(south, 0)
	f.post(200, south, 0, f.answer(1))
	f.isAt(south, 1)
	f.kill()
	traces, _ := filepath.Glob(filepath.Join(f.config.Out, "traces", "*"))
	clocks, _ := filepath.Glob(filepath.Join(f.config.Out, "server", "*.rounds"))
	torn := append(traces, clocks...)
	for _, path := range torn { // as a crash in the middle of a write leaves them
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		f.must(err)
		_, _ = file.WriteString("0000000009 17")
		f.must(file.Close())
	}
	if f.open(); len(torn) != 5 {
		t.Errorf("tore %v", torn)
	}
	f.has(f.post(200, south, 0, f.answer(1)), `"number":1,"repeated":false`)
	f.open()
	f.isAt(south, 2)
	f.scoresAre("<b>south#0", 1, 1)
}

func TestAnAnswerThatCannotBeStoredIsNotAcknowledged(t *testing.T) {
	f := newFixture(t)
	f.isAt(south, 0)
	f.must(f.server.teams[1].runs[0].journal.Close())
	f.lacks(f.post(503, south, 0, f.answer(1)), f.config.Out)
	f.isAt(south, 0)
}

func TestARestartRefusesWhatWouldLoseProgress(t *testing.T) {
	f := newFixture(t)
	_, err := Open(f.config)
	f.has(fmt.Sprint(err), "another command is using it")
	f.isAt(north, 0)
	f.post(200, north, 0, f.answer(1))
	f.post(200, north, 1, f.answer(1))
	f.isAt(north, 1)
	f.post(200, north, 0, f.answer(2))

	f.config.Teams.List[0].Runs = 3
	f.has(fmt.Sprint(f.tryOpen()), `team "north"`, "runs = 2")
	f.config.Teams.List[0].Runs = 1 // a run that stops early is scored on what it sent
	f.open()
	f.isAt(north, 2)
	f.scoresAre("north#1", 1)
	f.config.Teams.List[0].Runs = 2
	f.has(fmt.Sprint(f.tryOpen()), "dropped earlier")
	f.config.Board.Posts = "others"
	f.has(fmt.Sprint(f.tryOpen()), "other posts")
}

func TestARenamedTeamIsPointedOut(t *testing.T) {
	f := newFixture(t)
	var notes strings.Builder
	f.config.Teams.List[0].Name, f.config.Log = "North", log.New(&notes, "", 0)
	f.open()
	f.has(notes.String(), "the progress of north")
}

func TestMissingTokensAreGeneratedOnce(t *testing.T) {
	f := newFixture(t)
	f.config.Teams.OrganiserToken, f.config.Teams.List[1].Token = "", ""
	f.open()
	var tokens generated
	_, err := toml.DecodeFile(f.server.TokensPath(), &tokens)
	f.must(err)
	info, _ := os.Stat(f.server.TokensPath())
	if len(tokens.Teams) != 1 || len(tokens.Teams["<b>south"]) < 26 || info.Mode().Perm() != 0o600 {
		t.Fatalf("got %d tokens, with the mode %v", len(tokens.Teams), info.Mode())
	}
	f.open()
	f.isAt(tokens.Teams["<b>south"], 0)
	f.board(200, "/board", tokens.Organiser)
	f.get(403, "/getwritings/"+south)
	f.lacks(f.log.String(), tokens.Organiser, tokens.Teams["<b>south"])

	f.has(fmt.Sprint(CheckStrength(f.config.Teams)), `team "north" has fewer than 16`)
	f.config.Teams.List[0].Token += "-and-more"
	f.must(CheckStrength(f.config.Teams))
}

func TestASlowClientIsCutOffAndHoldsNobodyUp(t *testing.T) {
	f := newFixture(t)
	f.isAt(south, 0)
	f.server.Patience = 300 * time.Millisecond
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- f.server.Serve(ctx, listener) }()
	for _, start := range []string{"GET /getwri", "POST /submit/" + south + "/0 HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n["} {
		conn, err := net.Dial("tcp", listener.Addr().String())
		f.must(err)
		defer conn.Close()
		fmt.Fprint(conn, start)
		f.isAt(south, 0)
		f.must(conn.SetReadDeadline(time.Now().Add(time.Minute)))
		_, err = io.ReadAll(conn)
		f.must(err)
	}
	stop()
	f.must(<-ended)
	f.has(f.log.String(), "did not arrive whole within 300ms")

	f.server.teams[1].requests.Store(maxRequests)
	f.get(429, "/getwritings/"+south)
	f.isAt(north, 0)
}

// The sample was stopped with north's run 0 a round ahead of its run 1.
func TestOpensTheStoredSample(t *testing.T) {
	f := newFixture(t)
	f.config.Out, f.config.Teams.List[1].Token = t.TempDir(), ""
	f.must(os.CopyFS(f.config.Out, os.DirFS("testdata/format1")))
	f.open()
	f.has(f.post(200, north, 0, f.answer(2, 0)), `"number":1,"repeated":true`)
	f.post(200, north, 1, f.answer(3))
	f.isAt(north, 2)
	f.isAt("sample-token", 0)
	f.scoresAre("north#0", 1, 2)
	f.scoresAre("north#1", 1, 3)

	path := f.server.path("north.rounds")
	f.must(os.WriteFile(path, []byte(clockName+"2\n"), 0o600))
	f.has(fmt.Sprint(f.tryOpen()), path, "newer earlymark")
}
