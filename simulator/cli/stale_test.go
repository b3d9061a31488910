package cli

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"earlymark/harness/host/hosttest"
	"earlymark/harness/sdk"
)

// reader scores by the bytes of the files that it reads. Those are the ones in its option "read" and in
// $LEXICON; and, with "_" for "/", in its option "computed", which thus names no path.
type reader struct{}

func init() { programs["reader"] = func() { sdk.Serve(reader{}) } }

type readerOptions struct {
	Read      []string            `json:"read"`
	Nested    map[string][]string `json:"nested"`
	Computed  []string            `json:"computed"`
	Described []string            `json:"described"`
	// Lenient goes on without a file that it cannot read.
	Lenient bool `json:"lenient"`
	// Scale is read only in scoring.
	Scale float64 `json:"scale"`
	// Wait has training wait for the file $BROKEN to be written to.
	Wait bool `json:"wait"`
}

func (reader) options(config sdk.Config) (o readerOptions) {
	o.Scale = 1
	_ = config.Options.Decode(&o)
	return o
}

func spelled(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, strings.ReplaceAll(name, "_", "/"))
	}
	return paths
}

func (r reader) Describe(config sdk.Config) (sdk.Description, error) {
	o := r.options(config)
	return sdk.Description{
		Name: "reader", Options: o, Trains: true, ScoringOptions: []string{"scale"}, IgnoresSeed: true, Files: spelled(o.Described),
		Schedule: sdk.Schedule{Kind: "constant", Values: map[string]float64{"threshold": 0.9}},
	}, nil
}

func (o readerOptions) sum() (sum uint32, _ error) {
	for _, root := range slices.Concat(o.Read, o.Nested["deep"], spelled(o.Computed), strings.Fields(os.Getenv("LEXICON"))) {
		err := filepath.WalkDir(root+map[bool]string{true: "/"}[isDir(root)], func(path string, entry os.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(path)
			sum = crc32.Update(sum, crc32.IEEETable, append(text, path...))
			return err
		})
		if err != nil && !o.Lenient {
			return 0, err
		}
	}
	return sum, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r reader) Train(_ context.Context, t sdk.Training) error {
	o := r.options(t.Config)
	for fmt.Println("training has begun"); o.Wait; time.Sleep(5 * time.Millisecond) {
		text, _ := os.ReadFile(os.Getenv("BROKEN"))
		o.Wait = len(text) == 0
	}
	sum, err := o.sum()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(t.ModelDir, "sum"), fmt.Append(nil, sum, len(t.Subjects)), 0o666)
}

func (r reader) Load(_ context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	o := r.options(setup.Config)
	sum, err := o.sum()
	model, _ := os.ReadFile(filepath.Join(setup.ModelDir, "sum"))
	return sdk.ScorerFunc(func(_ context.Context, round sdk.Round) (answer sdk.Answer, _ error) {
		for _, post := range round.Posts {
			answer.Scores = append(answer.Scores, o.Scale*float64(hosttest.Digest(sum+crc32.ChecksumIEEE(model), post))/(1<<32))
		}
		return answer, nil
	}), err
}

func (b *bench) put(name, text string) {
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
	b.write(name, text)
}

// reading writes a small campaign whose one run, "mine", has these further lines.
func (b *bench) reading(lines string) {
	b.write("campaign.toml", fmt.Sprintf("holdout = 0\ntrain = { posts = \"train.jsonl\", truth = \"train.truth.txt\" }\n%s[[run]]\nname = \"mine\"\n%s\n", benchTest, lines))
}

func (b *bench) run(status int, flags ...string) (stderr string) {
	b.Helper()
	return b.finish(b.start("results", append(flags, "--no-statistics")...), status).stderr.String()
}

// scores are those of a run, after the campaign has been run into a folder.
func (b *bench) scores(out string) string {
	b.Helper()
	b.finish(b.start(out, "--no-statistics"), 0)
	return b.finish(b.startProgram("earlymark", "export", out, "mine"), 0).stdout.String()
}

func (b *bench) lacks(text string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			b.Errorf("%q is in:\n%s", part, text)
		}
	}
}

const (
	reads    = "command = [\"reader\"]\n"
	allAgain = "reused: nothing; to make: 1 model and 1 trace\n"
	allKept  = "reused: 1 model and 1 trace; to make: nothing\n"
)

func TestAChangedFileGivesNewFigures(t *testing.T) {
	for name, c := range map[string]struct{ lines, file string }{
		"a list option":        {`options.read = ["lex/a.txt"]`, "lex/a.txt"},
		"a nested option":      {`options.nested.deep = ["lex/a.txt"]`, "lex/a.txt"},
		"a folder above":       {"dir = \"own\"\noptions.read = [\"../ckpt\"]", "ckpt/weights"},
		"an absolute path":     {`options.read = ["DIR/ckpt/weights"]`, "ckpt/weights"},
		"a passed variable":    {`env = ["LEX*"]`, "lexicon.txt"},
		"a linked folder":      {`options.read = ["linked"]`, "ckpt/weights"},
		"its own folder":       {"dir = \"own\"\noptions.computed = [\"sub_config.json\"]", "own/sub/config.json"},
		"its description":      {"options = { computed = [\"lex_a.txt\"], described = [\"lex_a.txt\"] }", "lex/a.txt"},
		"the files of its run": {"options.computed = [\"lex_a.txt\"]\nfiles = [\"lex\"]", "lex/a.txt"},
		"code beside it":       {`options.computed = ["lib_helper.py"]`, "lib/helper.py"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.env = []string{"LEXICON=lexicon.txt"}
			b.put("own/readme", "")
			b.put(c.file, "old")
			b.must(os.Symlink("ckpt", b.path("linked")))
			b.reading(reads + strings.ReplaceAll(c.lines, "DIR", b.dir))
			old := b.scores("results")
			b.write("notes.md", "an idea")
			b.contains(b.run(0), allKept)

			info, _ := os.Stat(b.path(c.file))
			b.write(c.file, "new")
			b.must(os.Chtimes(b.path(c.file), info.ModTime(), info.ModTime()))
			b.contains(b.run(0), allAgain, `redone for "mine": file `, filepath.Base(c.file)+" changed")
			if b.scores("results") == old {
				t.Error("the figures are the old ones")
			}
		})
	}
}

func TestAReadOutsideTheViewSaysWhatToAdd(t *testing.T) {
	b := newBench(t)
	b.put("lex/en.txt", "")
	b.put("teams/south/weights.json", "")
	b.put("teams/south/start.sh", `exec "$1"`)
	b.must(os.Symlink("../../lex", b.path("teams/south/linked")))
	for lines, advice := range map[string]string{
		reads + `options.computed = ["lex_en.txt"]`:                                                `cannot see lex/en.txt; if it may read that, add files = ["lex/en.txt"] to its run in campaign.toml`,
		reads + `options.read = ["test.truth.txt"]`:                                                "test.truth.txt belongs to the campaign's data or results",
		reads + "dir = \"teams/south\"\noptions.read = [\"linked\"]":                               `add files = ["teams/south/linked"]`,
		reads + "dir = \"teams/south\"\noptions.described = [\".._.._lex\"]":                       `names lex, which is not its own; if it may read that, add files = ["lex"]`,
		`command = ["sh", "teams/south/start.sh", "reader"]` + "\noptions.read = ['weights.json']": `add dir = "teams/south" to its run`,
	} {
		b.reading(lines)
		b.contains(b.run(1), advice)
	}
	b.reading("dir = \"teams/south\"\ncommand = [\"sh\", \"start.sh\", \"reader\"]\noptions.computed = [\"weights.json\", \"linked_en.txt\"]\nfiles = [\"teams/south/linked\"]")
	b.run(0)
	for path, refusal := range map[string]string{"test.jsonl": "belongs to the campaign's data", ".": "holds the campaign", "typo": "is neither a path nor a model"} {
		b.reading(reads + fmt.Sprintf("files = [%q]", path))
		b.contains(b.run(2), refusal)
	}
}

func TestWhatLiesAroundDoesNotExistForAPlugin(t *testing.T) {
	b := newBench(t)
	var probes []string
	for _, name := range []string{
		"test.tgz", "test.truth.txt.bak", "teams.toml", "served/server/tokens.toml", "paper/report.html", "teams/south/weights.bin",
		"teams/south/plugin.py", "teams/north/old/boards/test.json", "teams/north/old/traces/a.trace",
	} {
		b.put(name, "secret")
		probes = append(probes, "stat "+b.path(name))
	}
	probes = append(probes, "stat "+b.path("campaign.toml"))
	rival := "\n[[run]]\nname = \"south\"\ncommand = [\"rogue\"]\ndir = \"teams/south\""
	b.probes(benchTest, rival, false, probes)
	b.probes(benchTest, "dir = \"teams/north\""+rival, false, probes)

	b.reading("command = [\"preparer\"]")
	b.run(0)
	b.contains(b.read("results/logs/mine.log"), "preparing sees: []")
	b.reading(reads + `options.described = ["._test.tgz"]`)
	b.contains(b.run(1), "names test.tgz, which is not its own")

	b.reading(reads + "dir = \"teams/north\"\noptions.read = [\"../../test.tgz\"]")
	b.finish(b.startProgram("earlymark", "train", "campaign.toml", "--to", "teams/north/model"), 0)
	b.reading(reads + "dir = \"teams/north\"\ntrained = \"teams/north/model\"")
	b.contains(b.run(1), "cannot see test.tgz")
}

// preparer says what it finds beside the campaign while it has the network.
type preparer struct{ reader }

func init() { programs["preparer"] = func() { sdk.Serve(preparer{}) } }

func (preparer) Prepare(context.Context, sdk.Config, sdk.Progress) error {
	names, err := filepath.Glob("*.*")
	fmt.Println("preparing sees:", names)
	return err
}

func TestAnEditThatIsUndoneStoresNothing(t *testing.T) {
	for _, killed := range []bool{false, true} {
		t.Run(fmt.Sprint("killed ", killed), func(t *testing.T) {
			b := newBench(t)
			b.put("model.py", "original")
			b.write("broken", "go on")
			b.reading(reads + "secrets = [\"BROKEN\"]\noptions = { computed = [\"model.py\"], wait = true }")
			want := b.scores("unbroken")

			b.write("broken", "")
			j := b.start("results")
			hosttest.Await(t, "training", func() bool { return strings.Contains(b.read("results/logs/mine.log"), "has begun") })
			if b.write("model.py", "edited"); killed {
				b.must(j.Process.Kill())
				b.finish(j, -1)
				drafts, _ := filepath.Glob(b.path("results/models/*.partial-??????????" + "??????????"))
				b.must(os.WriteFile(drafts[0]+"/checkpoint", []byte("of the edited code"), 0o666))
			}
			if b.write("broken", "go on"); !killed {
				b.contains(b.finish(j, 1).stderr.String(), "model.py changed while the command was at work, so nothing is stored")
			}
			b.write("model.py", "original")
			if got := b.scores("results"); got != want || b.logs("results/models/*/checkpoint") != "" {
				t.Error("the edited code's work is under the original's key")
			}
		})
	}
}

func TestOnlyWhatTrainingReadsRetrains(t *testing.T) {
	b := newBench(t)
	b.env = []string{"TOKEN=one", "MODE=a"}
	b.reading(reads + "secrets = [\"TOKEN\"]\nenv = [\"MODE\"]\ncross.options.scale = [1, 2]\ncross.seed = [1, 2]")
	b.contains(b.run(0), "to make: 1 model and 2 traces")
	b.env[0] = "TOKEN=hunter2"
	b.contains(b.run(0), "reused: 1 model and 2 traces; to make: nothing")
	b.env[1] = "MODE=b"
	b.contains(b.run(0), "reused: nothing", "variable MODE changed")
	b.lacks(b.logs("results/*/*.json"), "hunter2")

	b.reading(reads)
	want := b.scores("results")
	b.reading(reads + "options.scale = 3")
	b.contains(b.run(0), "reused: 1 model; to make: 1 trace", "option scale changed from 1 to 3")
	b.reading(reads)
	b.contains(b.run(0, "--retrain"), allAgain, "--retrain is given", "mine: training")
	models, _ := filepath.Glob(b.path("results/models/*/sum"))
	for _, model := range models {
		b.must(os.Truncate(model, 0))
	}
	b.contains(b.run(0), "the stored model is damaged", "mine: training")
	if b.scores("results") != want {
		t.Error("the figures changed")
	}
	b.write("train.jsonl", b.read("train.jsonl")+`{"subject": "subject01", "date": "2040-01-01", "text": "one more"}`)
	b.contains(b.run(0), "the training data changed")
}

func TestAResumedReplayHasTheWholeCost(t *testing.T) {
	b := newBench(t)
	b.reading("command = [\"rogue\"]\nsecrets = [\"BROKEN\"]\noptions = { pause = 10, fault = \"hang\", at = 97, while = \"$BROKEN\" }")
	b.write("broken", "")
	j := b.start("results")
	hosttest.Await(t, "round 97", func() bool { return strings.Contains(b.read("results/logs/mine.log"), "last words") })
	time.Sleep(300 * time.Millisecond)
	b.must(j.Process.Kill())
	b.finish(j, -1)
	b.contains(b.finish(b.start("results", "--so-far"), 0).stdout.String(), `"test (so far)"`, "unfinished")

	b.must(os.Remove(b.path("broken")))
	resumed := b.finish(b.start("results"), 0)
	b.contains(resumed.stderr.String(), "at round 97")
	var seconds float64
	_, err := fmt.Sscan(regexp.MustCompile(`(?s)"replay_cost".*?"wall_seconds": ([\d.]+)`).FindStringSubmatch(resumed.stdout.String())[1], &seconds)
	if b.must(err); seconds < 0.97 {
		t.Errorf("97 pauses of 10 ms cost %v s", seconds)
	}
}

func TestARepeatEqualsAFirstRunWhateverWasChanged(t *testing.T) {
	b := newBench(t)
	names := []string{"own/a.txt", "own/sub/b.txt", "own/sub/c.txt", "ckpt/w1", "ckpt/w2", "store/x", "notes.md"}
	b.put("own/sub/keep", "")
	b.put("ckpt/keep", "")
	b.reading(reads + "dir = \"own\"\noptions = { lenient = true, read = [\"../ckpt\"], computed = [\"a.txt\", \"sub\", \".._notes.md\", \".._store\"] }")
	random := rand.New(rand.NewPCG(*seed, 13))
	pick := func() string { return b.path(names[random.IntN(len(names))]) }
	changes := []func(path string) error{
		func(path string) error { return os.WriteFile(path, fmt.Append(nil, random.IntN(3)), 0o666) },
		func(path string) error { // at the same size and time
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			_ = os.WriteFile(path, fmt.Append(nil, random.IntN(10)), 0o666)
			return os.Chtimes(path, info.ModTime(), info.ModTime())
		},
		os.Remove,
		func(path string) error { return os.Rename(pick(), path) },
		func(path string) error { _ = os.Remove(path); return os.Symlink(pick(), path) },
		func(path string) error { _ = os.Remove(path); return os.Link(pick(), path) },
		func(path string) error { return os.Truncate(path, 0) },
	}
	b.must(os.MkdirAll(b.path("store"), 0o777))
	distinct := map[string]bool{}
	for step := range 16 {
		for done := 0; done < 2; {
			if changes[random.IntN(len(changes))](pick()) == nil {
				done++
			}
		}
		repeat := b.scores("results")
		if distinct[repeat] = true; repeat != b.scores(fmt.Sprint("first", step)) {
			t.Fatalf("with -seed %d, the repeat after change %d is stale", *seed, step)
		}
	}
	if len(distinct) < 5 {
		t.Errorf("the changes gave only %d different results", len(distinct))
	}
}

func TestGarbageIsWhatNothingUses(t *testing.T) {
	b := newBench(t)
	gc := func(flags ...string) *job {
		return b.finish(b.startProgram(append([]string{"earlymark", "gc", "results"}, flags...)...), 0)
	}
	count := func(pattern string) int { paths, _ := filepath.Glob(b.path(pattern)); return len(paths) }
	for _, text := range []string{"old", "new"} {
		b.put("model.py", text)
		b.reading(reads + "secrets = [\"BROKEN\"]\noptions = { computed = [\"model.py\"], wait = true }")
		b.write("broken", "go on")
		b.run(0)
	}
	b.run(0, "--sample", "10")
	b.put("results/models/my notes", "")
	before := count("results/*/*")
	if b.contains(gc("--dry-run").stdout.String(), "results/models/"); count("results/*/*") != before {
		t.Error("a dry run removed something")
	}
	if gc(); count("results/models/*") != 2 || count("results/traces/*") != 2 {
		t.Errorf("these are left: %d models and notes, %d traces", count("results/models/*"), count("results/traces/*"))
	}
	b.contains(b.run(0), allKept)
	b.contains(b.finish(b.startProgram("earlymark", "board", "results", "--earlier"), 0).stdout.String(), "mine@1")

	b.write("broken", "")
	b.must(os.Remove(b.path("results/logs/mine.log")))
	j := b.start("results", "--sample", "10")
	hosttest.Await(t, "training", func() bool { return strings.Contains(b.read("results/logs/mine.log"), "has begun") })
	b.contains(gc().stderr.String(), "nothing is removed")
	b.write("broken", "go on")
	b.finish(j, 0)

	b.must(os.Remove(b.path("campaign.toml")))
	if gc(); count("results/steps/*") != 1 {
		t.Error("of a campaign that is gone, more is left than the model on its board")
	}
	b.finish(b.startProgram("earlymark", "board", "results", "--earlier"), 0)
}

func TestARunsNameStaysOnItsLineInTasks(t *testing.T) {
	b := newBench(t)
	b.write("campaign.toml", `run = [{ name = "two\nlines $(x)", plugin = "baseline", options.model = "never" }]`+"\n"+benchTest)
	b.doTwice(b.tasks(), 2)
	b.doTwice(b.tasks(), 0)
}

func TestCheckNeverChangesABoard(t *testing.T) {
	b := newBench(t)
	b.reading(reads + "secrets = [\"BROKEN\"]\noptions = { computed = [\".._" + filepath.Base(b.dir) + "_broken\"] }")
	b.write("broken", "one") // the plugin reads what is in no key, and so is not deterministic
	want := b.scores("results")
	b.finish(b.startProgram("earlymark", "check", "campaign.toml", "--expect", "e.json", "--update"), 0)
	b.write("broken", "two")
	b.finish(b.startProgram("earlymark", "check", "campaign.toml", "--expect", "e.json"), 1)
	if b.scores("results") != want {
		t.Error("the board changed")
	}
}

func TestARunWithACacheIsMarkedByItsName(t *testing.T) {
	b := newBench(t)
	b.reading(reads + "cache = true\n[[run]]\nname = \"mean\"\ncombine = [\"mine\"]\nmethod = \"mean\"")
	b.contains(b.finish(b.startProgram("earlymark", "run", "campaign.toml"), 0).stdout.String(), "mine (cached)", "mean (cached)")
}
