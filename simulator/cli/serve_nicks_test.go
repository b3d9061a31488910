package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// newReleased has the sample that the first release wrote, whose real ids are subject0 to subject7.
// Both ends were stopped when run 0 had sent round 2 and run 1 had not. words.tsv and random.tsv are
// that release's unbroken replays.
func newReleased(t *testing.T) *bench {
	b := newBench(t)
	b.must(os.CopyFS(b.dir, os.DirFS("../live/testdata/released")))
	return b
}

func (s *served) submit(flags ...string) {
	s.finish(s.startClient(append([]string{"earlymark", "submit", "campaign.toml", "--server", s.address.Load().String()}, flags...)...), 0)
}

func (b *bench) earlymark(status int, args ...string) *job {
	b.Helper()
	return b.finish(b.startProgram(append([]string{"earlymark"}, args...)...), status)
}

// measures are by run, on the only board that a command prints.
func (b *bench) measures(args ...string) map[string]map[string]*float64 {
	b.Helper()
	var output struct{ Boards []struct{ Runs []ranked } }
	b.must(json.Unmarshal(b.earlymark(0, append(args, "--format", "json", "--no-statistics")...).stdout.Bytes(), &output))
	if len(output.Boards) != 1 {
		b.Fatalf("%v gives %d boards", args, len(output.Boards))
	}
	measures := map[string]map[string]*float64{}
	for _, run := range output.Boards[0].Runs {
		measures[run.Name] = run.Metrics
	}
	return measures
}

func (b *bench) export(file string, args ...string) {
	b.Helper()
	b.write(file, b.earlymark(0, append([]string{"export"}, args...)...).stdout.String())
}

// scoresItself checks that the team's own log gives the board's figures, alone and on that board.
func (b *bench) scoresItself() {
	b.Helper()
	b.export("nicks.txt", "served", "--truth", "--nicks")
	b.export("own.tsv", "results", "random")
	b.export("theirs.tsv", "served", "north#1", "--nicks")
	b.measures("score", "--truth", "nicks.txt", "own.tsv", "--out", "served")
	board := b.measures("board", "served")
	for _, got := range []map[string]*float64{b.measures("score", "--truth", "nicks.txt", "own.tsv")["own"], board["own"]} {
		if diff := cmp.Diff(board["north#1"], got); diff != "" || *got["f1"] != 0.75 {
			b.Errorf("with an F1 of %v:\n%s", *got["f1"], diff)
		}
	}
	if b.read("own.tsv") != b.read("theirs.tsv") {
		b.Errorf("the team has\n%s\nand the server\n%s", b.read("own.tsv"), b.read("theirs.tsv"))
	}
}

func TestAReleasedCampaignGoesOnUnderItsNicks(t *testing.T) {
	b := newReleased(t)
	b.contains(b.earlymark(0, "board", "served", "--no-statistics").stdout.String(), "north#0", "north#1", "unfinished")
	b.contains(b.earlymark(2, "export", "served", "--truth", "--nicks").stderr.String(), "start serve on it once")
	s := b.serve(2)
	s.kill() // the nicks outlast a second start too
	s.restart()
	s.submit("--journal", "journal")
	for n, name := range []string{"words.tsv", "random.tsv"} {
		if got := outputOf(t, "export", b.path("served"), fmt.Sprint("north#", n)); !bytes.Equal(got, []byte(b.read(name))) {
			t.Errorf("the server has\n%s\nand an unbroken replay\n%s", got, b.read(name))
		}
	}
	b.scoresItself()
	b.contains(b.read("nicks.txt"), "subject0\t", "subject7\t")
	b.contains(b.earlymark(2, "score", "--truth", "truth.txt", "own.tsv", "--out", "served").stderr.String(), "could be real ids or nicks")
}

func TestNoNickIsARealID(t *testing.T) {
	b := newReleased(t)
	b.must(os.RemoveAll(b.path("served")))
	s := b.serve(2)
	s.submit()
	s.matchesLocal("words", "random")
	b.scoresItself()
	if b.export("real.txt", "served", "--truth"); strings.Contains(b.read("nicks.txt"), "subject") || b.read("real.txt") != strings.ReplaceAll(b.read("truth.txt"), " ", "\t") {
		t.Errorf("by nick:\n%s\nby id:\n%s", b.read("nicks.txt"), b.read("real.txt"))
	}
	both := b.measures("score", "--truth", "truth.txt", "theirs.tsv", "random.tsv", "--out", "served")
	if diff := cmp.Diff(both["random"], both["theirs"]); diff != "" || len(b.measures("board", "served")) != 5 {
		t.Errorf("a log under nicks differs from one under real ids, or is on another board:\n%s", diff)
	}
	b.contains(b.earlymark(2, "export", "local", "--truth", "--nicks").stderr.String(), "has no nicks")
	b.contains(b.earlymark(2, "export", "results", "--truth").stderr.String(), "has no labels")
	b.contains(b.earlymark(2, "export", "served").stderr.String(), "name a run", "--truth")
}

func TestALogUnderNicksMayLackASubjectWithoutPosts(t *testing.T) {
	b := newBench(t)
	b.must(os.Mkdir(b.path("xml"), 0o777))
	for id, writings := range map[string]string{"ada": "<WRITING><TEXT>hello</TEXT></WRITING>", "ben": "<WRITING><TEXT>hi</TEXT></WRITING>", "cy": ""} {
		b.write("xml/"+id+".xml", "<INDIVIDUAL><ID>"+id+"</ID>"+writings+"</INDIVIDUAL>")
	}
	b.write("truth.txt", "ada 1\nben 0\ncy 1\n")
	b.write("campaign.toml", `test = { posts = "xml", truth = "truth.txt" }
run = [{ name = "all", plugin = "baseline", options = { model = "random" }, schedule = { kind = "constant", threshold = 0 } }]`)
	b.serve(1).submit()
	b.export("nicks.txt", "served", "--truth", "--nicks")
	b.export("own.tsv", "results", "all")
	for _, truth := range []string{"nicks.txt", "truth.txt"} {
		if recall := *b.measures("score", "--truth", truth, "own.tsv", "--out", "served")["own"]["recall"]; recall != 0.5 {
			t.Errorf("with %s, got a recall of %v", truth, recall)
		}
	}
}
