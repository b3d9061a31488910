package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"earlymark/harness/host/hosttest"
	"earlymark/harness/sdk"
)

// clusterCampaign has two trained runs, one of them tuned. The rogue commits its fault in round
// 101, which only one subject, and so one shard, has, for as long as the file "broken" exists.
func (b *bench) clusterCampaign(fault string) {
	b.write("test.jsonl", b.read("test.jsonl")+`{"subject": "subject01", "date": "2040-01-01", "text": "one more"}`)
	b.campaign(benchTest, fmt.Sprintf(`tune = "erde50"
options = { trains = true, fault = %q, at = 101, while = "$BROKEN", probes = ["read test.truth.txt"] }`, fault))
}

// onlyRanks checks that a command neither trained nor replayed.
func (b *bench) onlyRanks(j *job) *job {
	b.Helper()
	if text := j.stderr.String(); strings.Contains(text, ": training") || strings.Contains(text, ": replaying") {
		b.Errorf("work was done again:\n%s", text)
	}
	return j
}

// logs is what the files that match a pattern hold together.
func (b *bench) logs(pattern string) (text string) {
	paths, _ := filepath.Glob(b.path(pattern))
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		text += string(data)
	}
	return text
}

func (b *bench) noDrafts(out string) {
	b.Helper()
	if drafts, _ := filepath.Glob(b.path(out + "/*/*.partial*")); len(drafts) > 0 {
		b.Errorf("these are left: %v", drafts)
	}
}

func TestShardsGiveTheTracesOfAWholeReplay(t *testing.T) {
	b := newBench(t)
	b.clusterCampaign("crash")
	b.write("campaign.toml", b.read("campaign.toml")+"[[run]]\nname = \"spy\"\ncommand = [\"rogue\"]\noptions.spy = true\n")
	want := b.complete("whole")

	b.write("broken", "")
	first := b.finish(b.start("sharded", "--shards", "3"), 1)
	b.contains(first.stderr.String(), "replaying holdout (shard 3 of 3)", "failed in round 101", `run "spy" is replayed whole`)
	b.must(os.Remove(b.path("broken")))
	second := b.finish(b.start("sharded", "--shards", "3"), 0)
	if log := second.stderr.String(); strings.Count(log, ": replaying") != 1 || !strings.Contains(log, "of 3) at round 101") {
		t.Errorf("the repeat did more than resume one shard:\n%s", log)
	}
	b.same(b.outcome(second, "sharded"), want)
	b.onlyRanks(b.finish(b.start("sharded"), 0))
}

func (b *bench) tasks() []string {
	j := b.finish(b.startProgram("earlymark", "tasks", "campaign.toml", "--shards", "2"), 0)
	return slices.Collect(strings.Lines(j.stdout.String()))
}

// doTwice runs each task twice at once, from another folder.
func (b *bench) doTwice(tasks []string, want int) {
	b.Helper()
	if len(tasks) != want {
		b.Fatalf("got these tasks, and not %d: %q", want, tasks)
	}
	for _, line := range tasks {
		one, other := b.startProgram("sh", "-c", "cd / && "+line), b.startProgram("sh", "-c", line)
		b.finish(one, 0)
		b.finish(other, 0)
	}
}

func TestTasksUnderAnotherEngineNeedNoLocks(t *testing.T) {
	b := newBench(t)
	b.clusterCampaign("crash")
	want := b.complete("local")
	trainings := b.tasks()
	locks, _ := os.ReadDir(b.path("local/locks"))
	var held []*flock.Flock
	for _, entry := range locks { // as a dead machine may leave them
		held = append(held, flock.New(b.path("results/locks/"+entry.Name())))
		b.must(held[len(held)-1].Lock())
	}
	early := b.finish(b.startProgram("earlymark", "task", "campaign.toml", "--run", "rogue", "--test", "test"), 1)
	b.contains(early.stderr.String(), "has no model yet")
	b.doTwice(trainings, 2)
	replays := b.tasks()

	campaign := b.read("campaign.toml")
	b.write("campaign.toml", "holdout = 0.3\n"+campaign)
	b.contains(b.finish(b.startProgram("sh", "-c", replays[0]), 2).stderr.String(), "not what it was when the task was planned")
	// A task does not start the other runs' plugins.
	b.write("campaign.toml", campaign+"[[run]]\nname = \"other\"\ncommand = [\"sleep\", \"600\"]\n")
	b.write("broken", "")
	_ = b.startProgram("sh", "-c", strings.Join(replays[6:], "")).Wait()
	b.write("campaign.toml", campaign)
	b.must(os.Remove(b.path("broken")))
	b.doTwice(b.tasks(), 7)
	b.doTwice(b.tasks(), 0)
	b.contains(b.logs("results/logs/rogue_replay*"), "scoring from round 101", hosttest.Outcome("replay", "read test.truth.txt", false))

	for _, lock := range held {
		b.must(lock.Unlock())
	}
	b.same(b.outcome(b.onlyRanks(b.finish(b.start("results", "--shards", "2"), 0)), "results"), want)
	b.noDrafts("results")
}

// downloader lists what it prepares among its files, and one more in the process that prepared, as a
// Python plugin does with the modules that it imports there.
type downloader struct {
	hosttest.Rogue
	imported []string
}

func init() { programs["downloader"] = func() { sdk.Serve(&downloader{}) } }

func download() string { return filepath.Join(os.Getenv("XDG_CACHE_HOME"), "weights") }

func (d *downloader) Prepare(context.Context, sdk.Config, sdk.Progress) error {
	d.imported = []string{"campaign.toml"}
	return os.WriteFile(download(), []byte("weights"), 0o666)
}

func (d *downloader) Describe(config sdk.Config) (sdk.Description, error) {
	description, err := d.Rogue.Describe(config)
	description.Files = append(d.imported, download())
	return description, err
}

func TestAPlannedTaskUsesTheDownloadsAndMakesNone(t *testing.T) {
	b := newBench(t)
	b.write("campaign.toml", `run = [{ name = "d", command = ["downloader"] }]`+"\n"+benchTest)
	tasks := b.tasks()
	if log := b.finish(b.startProgram("sh", "-c", tasks[0]), 0).stderr.String(); strings.Contains(log, "preparing") {
		t.Errorf("the task prepared:\n%s", log)
	}
	elsewhere := b.finish(b.startProgram("sh", "-c", "XDG_CACHE_HOME=$PWD/empty "+tasks[1]), 2)
	b.contains(elsewhere.stderr.String(), "other programs, variables or downloads")
}

// awaitQueue waits for a condition on the tasks that Slurm has not finished, and returns their ids.
func (b *bench) awaitQueue(what string, condition func(ids []string) bool) []string {
	b.Helper()
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		output, err := exec.Command("squeue", "--noheader", "--array", "--format=%i").Output()
		if b.must(err); condition(strings.Fields(string(output))) {
			return strings.Fields(string(output))
		}
	}
	b.Fatal("waited in vain until " + what)
	return nil
}

func TestRealSlurm(t *testing.T) {
	if os.Getenv("EARLYMARK_SLURM") == "" { // and so never on a cluster that happens to be there
		hosttest.Lacks(t, "a Slurm of its own: run it under .ci/slurm")
	}
	b := newBench(t)
	b.clusterCampaign("hang")
	want := b.complete("local")
	const out = "100% shared"
	submit := func(flags ...string) *job { return b.start(out, append(flags, "--slurm", "--shards", "2")...) }

	b.write("broken", "")
	first := submit("--sbatch", "-p main --time=5")
	hung := b.awaitQueue("only the hung task is left", func(ids []string) bool {
		return len(ids) == 1 && strings.Contains(b.logs(out+"/logs/rogue_replay*"), "last words")
	})
	b.must(exec.Command("scancel", hung[0]).Run())
	b.contains(b.onlyRanks(b.finish(first, 1)).stderr.String(), "submitted 10 tasks", `run "rogue" failed in replay of test (shard `,
		"task "+hung[0]+" ended as CANCELLED", hung[0]+".log and ends:", "earlymark task ")
	if board := b.board(first); board[0].Status != "ok" || board[1].Status != "failed" {
		t.Errorf("got %+v", board)
	}

	b.must(os.Remove(b.path("broken")))
	second := b.onlyRanks(b.finish(submit(), 0))
	b.contains(second.stderr.String(), "submitted 1 task ")
	b.contains(b.logs(out+"/logs/rogue_replay*"), "scoring from round 101", hosttest.Outcome("replay", "read test.truth.txt", false))
	b.same(b.outcome(second, out), want)
	b.noDrafts(out)
	if third := b.onlyRanks(b.finish(submit(), 0)); strings.Contains(third.stderr.String(), "submitted") {
		t.Errorf("a repeat submitted more:\n%s", &third.stderr)
	}

	waiting := submit("--fresh", "--sbatch=--partition=closed")
	b.awaitQueue("the replays are queued", func(ids []string) bool { return len(ids) == 8 })
	b.must(waiting.Process.Signal(os.Interrupt))
	b.contains(b.finish(waiting, 130).stderr.String(), "jobs are cancelled")
	b.awaitQueue("the queue is empty", func(ids []string) bool { return len(ids) == 0 })
	b.contains(b.finish(submit("--fresh", "--sbatch=--partition=none"), 2).stderr.String(), "sbatch failed", "invalid partition")

	b.write("folds.toml", "folds = 2\nseeds = [1, 2]\n"+b.read("campaign.toml")+"[[run]]\nname = \"both\"\ncombine = [\"honest\", \"rogue\"]\ntune = \"f1\"\n")
	folds := func(flags ...string) *job {
		return b.finish(b.startProgram(append([]string{"earlymark", "run", "folds.toml", "--format", "json"}, flags...)...), 0)
	}
	b.same(b.outcome(b.onlyRanks(folds("--out", "folds-slurm", "--slurm")), "folds-slurm"), b.outcome(folds("--out", "folds-here"), "folds-here"))

	before := strings.Count(b.logs(out+"/logs/slurm/*"), ": replaying")
	fresh := b.onlyRanks(b.finish(submit("--fresh"), 0))
	if replays := strings.Count(b.logs(out+"/logs/slurm/*"), ": replaying") - before; replays != 8 {
		t.Errorf("--fresh made %d replays", replays)
	}
	b.same(b.outcome(fresh, out), want)
}
