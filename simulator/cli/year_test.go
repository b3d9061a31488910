package cli

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"

	"earlymark/harness/host/hosttest"
)

const guideAddress = "127.0.0.1:8080"

// A year follows the guide for organisers. The guide shows what north does, and the other teams do the same.
type year struct {
	*served
	serveCommand string
}

func (y *year) shell(script string) *job {
	y.Helper()
	return y.finish(y.startProgram("sh", "-ec", script), 0)
}

func (y *year) open() {
	y.write("address", "")
	y.job = y.startProgram("sh", "-c", "exec "+strings.Replace(y.serveCommand, guideAddress, "127.0.0.1:0", 1)+" >address")
	hosttest.Await(y, "the server listens", func() bool { return strings.HasSuffix(y.read("address"), "\n") })
	address, err := url.Parse(strings.TrimSpace(y.read("address")))
	y.must(err)
	y.address.Store(address)
}

// play starts a team's client. If it gets to fetch a round after so many, it is held until release is called.
func (y *year) play(command, team, word string, rounds int64) (client *job, await, release func()) {
	var tokens struct{ Teams map[string]string }
	_, err := toml.DecodeFile(y.path("results/server/tokens.toml"), &tokens)
	y.must(err)
	y.write(team+".toml", strings.Replace(y.read("north.toml"), "numb", word, 1))

	var answers atomic.Int64
	var held atomic.Bool
	released := make(chan struct{})
	proxy := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(y.address.Load()) },
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			answers.Add(1)
		} else if answers.Load() == 2*rounds {
			held.Store(true)
			select {
			case <-released:
			case <-r.Context().Done():
				return
			}
		}
		proxy.ServeHTTP(w, r)
	}))
	y.Cleanup(front.Close)
	command = strings.NewReplacer("north", team, "http://"+guideAddress, front.URL).Replace(command)
	client = y.startProgram("env", "EARLYMARK_TOKEN="+tokens.Teams[team], "sh", "-c", "exec "+command)
	return client, func() { hosttest.Await(y, team+" is held", held.Load) }, func() { close(released) }
}

// campaign has west stall for good, and the server crash while the others are under way.
func (y *year) campaign(submit string) {
	north, awaitNorth, releaseNorth := y.play(submit, "north", "numb", 30)
	south, awaitSouth, releaseSouth := y.play(submit, "south", "alone", 5)
	west, awaitWest, _ := y.play(submit, "west", "empty", 12)
	awaitNorth()
	awaitSouth()
	awaitWest()
	y.must(west.Process.Kill())
	_ = west.Wait()
	y.kill()
	y.open()
	releaseNorth()
	releaseSouth()
	y.finish(north, 0)
	y.finish(south, 0)
	y.must(y.job.Process.Signal(os.Interrupt))
	_ = y.job.Wait()
}

func TestAnOrganisersYear(t *testing.T) {
	y := &year{served: &served{bench: newBench(t)}}
	var scoring, typesetting string
	for _, block := range codeBlock.FindAllStringSubmatch(pages(t)["../../docs/organisers.md"], -1) {
		switch text, name := strings.TrimSpace(block[2]), namedFile.FindStringSubmatch(block[2]); {
		case name != nil:
			y.write(name[1], text)
		case strings.HasPrefix(text, "earlymark serve"):
			y.serveCommand = text
			y.open()
			t.Cleanup(y.kill)
		case strings.HasPrefix(text, "earlymark submit"):
			y.campaign(text)
		case strings.Contains(text, "--truth golden_truth.txt"):
			y.shell(text)
			y.shell(strings.ReplaceAll(text, "north", "south"))
			scoring = text[strings.LastIndex(text, "earlymark score"):]
		case strings.Contains(text, "pdflatex"):
			typesetting = text
		default:
			y.shell(text)
		}
	}

	late, _, _ := y.play("earlymark submit north.toml --server http://"+guideAddress+" --out late", "west", "empty", -1)
	y.contains(y.finish(late, 2).stderr.String(), "the campaign closed at")

	board := y.measures("board", "results")
	if len(board) != 9 || cmp.Equal(board["north#0"], board["south#0"]) || y.read("results/report.html") == "" {
		t.Fatalf("the board has %d runs, two teams are alike, or there is no report", len(board))
	}
	for _, team := range []string{"north", "south", "west"} {
		own := y.measures(strings.Fields(strings.NewReplacer("north", team, "'", "").Replace(scoring))[1:]...)
		for _, run := range []string{team + "#0", team + "#1"} {
			if diff := cmp.Diff(board[run], own[run]); diff != "" || *own[team+"#0"]["f1"] == 0 {
				t.Errorf("%s scores itself otherwise than the board does, or has no F1:\n%s", run, diff)
			}
		}
	}
	y.checkTables(y.earlymark(0, "overview", "results", "--format", "json").stdout.String(), board, len(board))
	y.checkPackages(board)

	t.Run("LaTeX", func(t *testing.T) {
		if _, err := exec.LookPath("pdflatex"); err != nil {
			hosttest.Lacks(t, "pdflatex")
		}
		y.T = t
		if log := y.shell(typesetting).stdout.String(); strings.Contains(log, "Overfull") || strings.Contains(log, "too large") {
			t.Errorf("a table does not fit:\n%s", log)
		}
		y.contains(strings.Join(strings.Fields(y.shell("pdftotext -layout paper.pdf -").stdout.String()), " "),
			"Table 1: Participation", "west 2 12 ", "Table 2: Decisions", "west 0 (unfinished)",
			"their best F1", "Table 3: Rankings", "after 250")
	})
}

// checkTables compares every figure of the overview's JSON with the board's.
func (y *year) checkTables(text string, board map[string]map[string]*float64, runs int) {
	y.Helper()
	var doc struct {
		Boards []struct{ Decisions, Rankings []map[string]any }
	}
	y.must(json.Unmarshal([]byte(text), &doc))
	tables := doc.Boards[0]
	if len(tables.Decisions) != runs || len(tables.Rankings) != runs {
		y.Errorf("want %d runs in each table of\n%s", runs, text)
	}
	for _, row := range append(tables.Decisions, tables.Rankings...) {
		compared := 0
		for name, want := range board[row["name"].(string)] {
			if got, has := row[name]; has {
				if compared++; want == nil && got != nil || want != nil && got != *want {
					y.Errorf("%s of %s is %v, unlike on the board", name, row["name"], got)
				}
			}
		}
		if compared < 3 {
			y.Errorf("too few figures in %v", row)
		}
	}
}

// checkPackages also makes them again once a refusal has put a subject's id on the board, and the
// rivals have changed, which must not alter a byte.
func (y *year) checkPackages(board map[string]map[string]*float64) {
	ids := strings.Fields(y.read("test/truth.txt"))
	y.write("east#1.tsv", "subject\tround\tdecision\n"+ids[0]+"\t1\t1\n")
	y.write("east#2.tsv", y.read("north#0.tsv"))
	y.earlymark(1, "score", "--truth", "test/truth.txt", "east#1.tsv", "east#2.tsv", "--out", "results", "--no-statistics")
	y.earlymark(0, "packages", "results", "--out", "again")

	subject := regexp.MustCompile(`(?i)(subject|nick)_?\d`)
	anyone := regexp.MustCompile(`\b(north|south|west|east|bow|lexicon)\b`)
	if !subject.MatchString(ids[0]) || !subject.MatchString(y.read("golden_truth.txt")) || !subject.MatchString(y.earlymark(1, "board", "results").stdout.String()) {
		y.Fatal("the pattern would not find a subject")
	}
	files, _ := filepath.Glob(y.path("again/*/*"))
	if len(files) != 4*4 {
		y.Errorf("want four files for each of four teams, got %v", files)
	}
	for _, path := range files {
		team := filepath.Base(filepath.Dir(path))
		name := team + "/" + filepath.Base(path)
		text := y.read("again/" + name)
		if leak := subject.FindString(text) + anyone.FindString(strings.ReplaceAll(text, team, "")); leak != "" || !strings.Contains(text, team) {
			y.Errorf("%s holds %q, or lacks its team", name, leak)
		}
		if team != "east" && text != y.read("packages/"+name) {
			y.Errorf("%s depends on a rival's runs", name)
		}
	}
	y.checkTables(y.read("packages/west/results.json"), board, 2)
	if text := y.earlymark(0, "overview", "results").stdout.String(); subject.MatchString(text) || !strings.Contains(text, "1 (failed)") {
		y.Errorf("the overview names a subject, or lacks the failed run:\n%s", text)
	}
}
