package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"earlymark/harness/collection"
	"earlymark/harness/host/hosttest"
	"earlymark/simulator/synth"
)

var (
	kills = flag.Int("kills", 5, "at how many seeded moments to kill the harness or a plugin")
	seed  = flag.Uint64("seed", 1, "the seed of those moments, and of the changes to files")
)

func init() { programs["rogue"] = hosttest.Main }

func TestRogueAsOrdinaryUser(t *testing.T) { hosttest.AsOrdinaryUser(t, "^TestRoguePlugin") }

// A bench is a folder with a collection, in which real processes run a campaign.
type bench struct {
	*testing.T
	dir, marker string
	test        *collection.Collection
	env         []string
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	hosttest.NeedConfinement(t)
	b := &bench{T: t, dir: t.TempDir(), marker: hosttest.Marker()}
	train := synth.Generate(synth.Options{Subjects: 30, MaxPosts: 20, Positives: 0.3, Seed: 1})
	b.test = synth.Generate(synth.Options{Subjects: 60, MaxPosts: 100, Positives: 0.3, Seed: 2})
	b.must(train.WriteJSONLines(b.path("train.jsonl")), train.WriteTruth(b.path("train.truth.txt")))
	b.must(b.test.WriteJSONLines(b.path("test.jsonl")), b.test.WriteTruth(b.path("test.truth.txt")))
	return b
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) must(errs ...error) {
	b.Helper()
	for _, err := range errs {
		if err != nil {
			b.Fatal(err)
		}
	}
}

func (b *bench) write(name, text string) { b.must(os.WriteFile(b.path(name), []byte(text), 0o666)) }

func (b *bench) read(name string) string {
	text, _ := os.ReadFile(b.path(name))
	return string(text)
}

const benchTest = `[[test]]
posts = "test.jsonl"
truth = "test.truth.txt"
`

// campaign writes one with a run of the rogue, named "rogue" and with these further lines, and an honest run.
func (b *bench) campaign(test, rogue string) {
	b.write("campaign.toml", fmt.Sprintf(`
[train]
posts = "train.jsonl"
truth = "train.truth.txt"
%s
[[run]]
name = "honest"
plugin = "baseline"
options = { model = "bow" }

[[run]]
name = "rogue"
command = ["rogue", %q]
secrets = ["BROKEN"] # names a file that is in no key
%s
`, test, b.marker, rogue))
}

// A job is a command at work.
type job struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (b *bench) startProgram(args ...string) *job {
	j := &job{Cmd: exec.CommandContext(b.Context(), args[0], args[1:]...)}
	j.Dir, j.Stdout, j.Stderr = b.dir, &j.stdout, &j.stderr
	j.Env = append(os.Environ(), "XDG_CACHE_HOME="+b.path("cache"), "API_KEY=secret", "BROKEN="+b.path("broken"))
	j.Env = append(j.Env, b.env...)
	b.must(j.Start())
	return j
}

func (b *bench) start(out string, flags ...string) *job {
	return b.startProgram(append([]string{"earlymark", "run", "campaign.toml", "--format", "json", "--out", out}, flags...)...)
}

func (b *bench) finish(j *job, status int) *job {
	b.Helper()
	if _ = j.Wait(); j.ProcessState.ExitCode() != status {
		b.Fatalf("ended with %v, want status %d:\n%s", j.ProcessState, status, &j.stderr)
	}
	return j
}

func (b *bench) noOrphans() {
	b.Helper()
	hosttest.Await(b, "no plugin is left", func() bool { return len(hosttest.Marked(b.marker)) == 0 })
}

func (b *bench) contains(text string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

type ranked struct {
	Name, Status string
	Rank         *int
	Schedule     map[string]any
	Metrics      map[string]*float64
}

func (b *bench) board(j *job) []ranked {
	var output struct{ Boards []struct{ Runs []ranked } }
	b.must(json.Unmarshal(j.stdout.Bytes(), &output))
	return output.Boards[0].Runs
}

// An outcome is all that must not depend on how a campaign got to its end.
type outcome struct {
	Board  []ranked
	Traces map[string]string
}

func (b *bench) outcome(j *job, out string) outcome {
	o := outcome{b.board(j), map[string]string{}}
	paths, _ := filepath.Glob(b.path(out + "/traces/*.trace"))
	for _, path := range paths {
		o.Traces[filepath.Base(path)] = b.read(out + "/traces/" + filepath.Base(path))
	}
	if len(o.Traces) < 2 {
		b.Fatalf("%s has %d traces", out, len(o.Traces))
	}
	return o
}

func (b *bench) complete(out string) outcome { return b.outcome(b.finish(b.start(out), 0), out) }

func (b *bench) same(got, want outcome) {
	b.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		b.Fatalf("this differs from an unbroken run:\n%.2000s", diff)
	}
}

func TestRoguePluginFailsInRound40(t *testing.T) {
	for fault, cause := range map[string]string{
		"crash":  "the plugin exited with status 3",
		"hang":   "the plugin did not answer within 2s",
		"nan":    "score for post 3 is NaN",
		"few":    "scores for",
		"memory": "the plugin used more than its 200 MiB of memory",
	} {
		t.Run(fault, func(t *testing.T) {
			b := newBench(t)
			b.campaign(benchTest, fmt.Sprintf(`options = { fault = %q, at = 40, while = "$BROKEN", stray = true }`, fault)+
				map[string]string{"hang": "\ntimeout = \"2s\"", "memory": "\nmemory = \"200MiB\""}[fault])
			unbroken := b.complete("unbroken")

			b.write("broken", "")
			failed := b.finish(b.start("results"), 1)
			b.contains(failed.stderr.String(), `run "rogue" failed in round 40: `, cause, "results/logs/rogue.log", "| last words")
			if board := b.board(failed); board[0].Name != "honest" || *board[0].Rank != 1 || board[1].Status != "failed" || board[1].Rank != nil {
				t.Errorf("the board is %+v", board)
			}
			b.noOrphans()

			b.must(os.Remove(b.path("broken")))
			b.same(b.complete("results"), unbroken)
			b.contains(b.read("results/logs/rogue.log"), "scoring from round 40\n")
		})
	}
}

func TestRoguePluginDiesWithTheHarness(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		for _, unconfined := range []string{"--unconfined=false", "--unconfined=true"} {
			t.Run(fmt.Sprint(signal, unconfined), func(t *testing.T) {
				b := newBench(t)
				b.campaign(benchTest, `options = { fault = "freeze", at = 40, stray = true }`)
				j := b.start("results", unconfined)
				hosttest.Await(t, "round 40", func() bool { return strings.Contains(b.read("results/logs/rogue.log"), "last words") })
				if running := hosttest.Marked(b.marker); len(running) != 2 {
					t.Fatalf("found %v, want the plugin and its child", running)
				}
				b.must(j.Process.Signal(signal))
				b.finish(j, map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGINT: exitInterrupted}[signal])
				b.noOrphans()
			})
		}
	}
}

// A moment is a number of things that the rogue has done, not a time, so that a seed gives the same
// kills on any machine.
func TestRoguePluginKilledAtSeededMoments(t *testing.T) {
	b := newBench(t)
	b.campaign(benchTest, "options = { trains = true, gated = true }\ntune = \"flatency\"")
	unbroken := b.outcome(b.finish(b.start("unbroken", "-j1"), 0), "unbroken")
	moments := strings.Count(b.read("unbroken/logs/rogue.log"), hosttest.AtGate)
	for kill := range uint64(*kills) {
		t.Logf("to replay this kill: -seed %d -kills 1", *seed+kill)
		random, out := rand.New(rand.NewPCG(*seed+kill, 2)), fmt.Sprint("results", kill)
		moment, harness := 1+random.IntN(moments), random.IntN(2) == 0
		b.write("broken", "")
		j := b.start(out, "-j1")
		for passed := range moment {
			b.must(os.Truncate(b.path("broken"), int64(passed)))
			hosttest.Await(t, "the gate", func() bool { return strings.Count(b.read(out+"/logs/rogue.log"), hosttest.AtGate) > passed })
		}
		if harness {
			b.must(j.Process.Kill())
		} else {
			b.must(syscall.Kill(hosttest.Marked(b.marker)[0], syscall.SIGKILL))
		}
		b.must(os.Truncate(b.path("broken"), 100_000)) // opens the gate for good
		if j.Wait() == nil {
			t.Errorf("the kill at moment %d did nothing", moment)
		}
		b.noOrphans()
		b.must(os.Remove(b.path("broken")))
		b.same(b.complete(out), unbroken)
	}
}

func TestRoguePluginWhenTheDiskFills(t *testing.T) {
	b := newBench(t)
	if exec.Command("unshare", "-Urm", "mount", "-t", "tmpfs", "small", b.dir).Run() != nil {
		hosttest.Lacks(t, "unshare and mount, to make a small disk")
	}
	b.campaign(benchTest, `options = { trains = true, stray = true }`)
	unbroken := b.complete("unbroken")
	// Each try has a little more room, so that the disk fills at one kind of write after another.
	j := b.finish(b.startProgram("unshare", "-Urm", "sh", "-ec", `
		mkdir disk; mount -t tmpfs -o size=4m small disk; fallocate -l 4M disk/filler; step=0
		until earlymark run campaign.toml --format json --out disk/results > board; do
			step=$((step + 4)); [ -s disk/filler ]; truncate -s -${step}K disk/filler
		done
		cp -r disk/results results; cat board`), 0)
	b.contains(j.stderr.String(), "no space left on device")
	b.noOrphans()
	b.same(b.outcome(j, "results"), unbroken)
}

func TestRoguePluginTwiceInOneResultsFolder(t *testing.T) {
	b := newBench(t)
	b.campaign(benchTest, "options = { trains = true, pause = 3 }\ntune = \"flatency\"")
	unbroken := b.complete("unbroken")
	for _, j := range []*job{b.start("results"), b.start("results")} {
		b.same(b.outcome(b.finish(j, 0), "results"), unbroken)
	}
	b.same(b.complete("results"), unbroken)
}

// probes runs the rogue, and checks that in training and replay each probe is allowed or not.
func (b *bench) probes(test, lines string, allowed bool, probes []string, flags ...string) *job {
	b.Helper()
	list, _ := json.Marshal(probes)
	b.campaign(test, fmt.Sprintf("options = { trains = true, probes = %s }\n%s", list, lines))
	b.must(os.RemoveAll(b.path("results")))
	j := b.finish(b.start("results", flags...), 0)
	for _, probe := range probes {
		b.contains(b.read("results/logs/rogue.log"), hosttest.Outcome("training", probe, allowed), hosttest.Outcome("replay", probe, allowed))
	}
	return j
}

func TestRoguePluginIsDenied(t *testing.T) {
	b := newBench(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	b.must(err)
	defer listener.Close()
	network := []string{"tcp " + listener.Addr().String()}
	b.campaign(benchTest, "")
	b.complete("earlier")
	files := append(network, "list earlier/boards", "read test.truth.txt", "read train.truth.txt", "read test.jsonl",
		"read results/logs/rogue.log", "list results", "write note.txt")
	b.probes(benchTest, "", false, append(files, "env API_KEY"))
	b.probes(benchTest, "network = true\nenv = [\"API_KEY\"]", true, append(network, "env API_KEY"))
	b.contains(b.probes(benchTest, "", true, files, "--unconfined").stdout.String(), "unconfined")
}

func TestRoguePluginInTheResultsFolder(t *testing.T) {
	b := newBench(t)
	b.write("start.sh", `exec "$1"`)
	b.campaign(benchTest, `[[run]]
name = "script"
command = ["sh", "start.sh", "rogue"]
options = { trains = true, probes = ["stat test.truth.txt", "list logs"] }`)
	b.finish(b.start("."), 0)
	b.contains(b.read("logs/script.log"), hosttest.Outcome("replay", "stat test.truth.txt", false), hosttest.Outcome("replay", "list logs", false))
}

func TestRoguePluginLearnsNoLabel(t *testing.T) {
	b := newBench(t)
	var probes []string
	for label, folder := range []string{"test/neg", "test/pos"} {
		var subjects []collection.Subject
		for _, subject := range b.test.Subjects {
			if subject.Label == label {
				subject.ID = fmt.Sprintf("s%d-%02d", label, len(subjects)) // so names and folders both sort by label
				subjects = append(subjects, subject)
			}
		}
		b.must(os.MkdirAll(b.path(folder), 0o777), collection.New(subjects, b.test.Classes).WriteXML(b.path(folder)))
		probes = append(probes, "stat "+folder+"/"+subjects[0].ID+".xml", "list "+folder)
	}
	const test = "[[test]]\nposts = \"test\"\n"
	b.probes(test, "", true, probes, "--unconfined")
	b.probes(test, "", false, probes)

	b.campaign(test, `options = { spy = true }`)
	for _, run := range b.board(b.finish(b.start("results"), 0)) {
		if precision := *run.Metrics["p@10/1"]; run.Name == "rogue" && (precision > 0.6 || precision == 0) {
			t.Errorf("by the order of subjects, where 30%% are positive, P@10 is %v", precision)
		}
	}
}

func TestRoguePluginPrintsBeforeTheHandshake(t *testing.T) {
	b := newBench(t)
	b.campaign(benchTest, "[[run]]\nname = \"script\"\ncommand = [\"sh\", \"-c\", \"echo hello\"]")
	j := b.finish(b.start("results"), 1)
	b.contains(j.stderr.String(), `run "script" failed`, "without printing the handshake", "| hello")
	b.contains(b.read("results/logs/rogue.log"), "a greeting before the handshake", "scoring from round 1\n")
}

func TestRoguePluginWhereNothingCanBeConfined(t *testing.T) {
	b := newBench(t)
	if exec.Command("unshare", "-Ur", "true").Run() != nil {
		hosttest.Lacks(t, "unshare")
	}
	b.campaign(benchTest, "")
	// The limit belongs to the new user namespace alone.
	run := func(flags string) *job {
		return b.startProgram("unshare", "-Ur", "sh", "-ec",
			"echo 0 > /proc/sys/user/max_user_namespaces; earlymark run campaign.toml "+flags)
	}
	b.finish(run("--run honest"), 0)
	refused := run("")
	if refused.Wait() == nil {
		t.Error("an outside plugin ran unconfined without being allowed to")
	}
	b.contains(refused.stderr.String(), "this system cannot confine plugins", "--unconfined")
	b.contains(b.finish(run("--unconfined"), 0).stdout.String(), "unconfined")
}
