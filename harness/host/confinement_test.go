package host_test

import (
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/host"
	"earlymark/harness/host/hosttest"
	"earlymark/harness/sdk"
	"earlymark/harness/view"
)

// probe has the rogue try things, and compares what it was allowed with what it should be.
func probe(t *testing.T, launch host.Launch, allowed map[string]bool) {
	t.Helper()
	_ = os.Remove(launch.Log)
	p, phase := start(t, launch), "replay"
	setup := early(sdk.Options{"probes": slices.Sorted(maps.Keys(allowed))})
	if launch.Phase == host.Training {
		phase = "training"
		must(t, p.Train(t.Context(), sdk.Training{Setup: setup}))
	} else {
		must(t, p.Load(t.Context(), setup))
	}
	if p.Close(); p.Confined() == launch.Unconfined {
		t.Errorf("Confined is %v", p.Confined())
	}
	log := read(t, launch.Log)
	for what, want := range allowed {
		if line := hosttest.Outcome(phase, what, want); !strings.Contains(log, line) {
			t.Errorf("the log lacks %q", line)
		}
	}
}

// denied checks that confinement is what stops each probe: unconfined, all of them succeed.
func denied(t *testing.T, launch host.Launch, probes ...string) {
	t.Helper()
	for _, launch.Unconfined = range []bool{false, true} {
		allowed := map[string]bool{}
		for _, what := range probes {
			allowed[what] = launch.Unconfined
		}
		probe(t, launch, allowed)
	}
}

func inFolder(t *testing.T, launch host.Launch, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(launch.Dir, name))
		if filepath.Ext(name) != "" {
			write(t, filepath.Join(launch.Dir, name), "s1 1")
		}
	}
	return paths
}

// withData makes some paths in the launch's folder a campaign's data.
func withData(t *testing.T, launch host.Launch, names ...string) host.Launch {
	launch.Site = view.NewSite("", inFolder(t, launch, names...), []string{filepath.Join(launch.Dir, "results")}, nil)
	return launch
}

func TestConfinedSeesOnlyItsView(t *testing.T) {
	launch := confined(t)
	inFolder(t, launch, "test/pos/s1.xml", "results/traces/a.trace", "lexicon.txt", "notes.md", "helper.py", "test.tgz", ".git/x.pack")
	truth, elsewhere := filepath.Join(launch.Dir, "truth.txt"), write(t, filepath.Join(t.TempDir(), "copy.txt"), "")
	must(t, os.Symlink("truth.txt", filepath.Join(launch.Dir, "shortcut.py")))
	launch = withData(t, launch, "truth.txt", "test")
	launch.Files, launch.OwnDir = []string{"lexicon.txt"}, true
	denied(t, launch,
		"read truth.txt", "stat truth.txt", "read shortcut.py", "read "+truth, "stat test.tgz", "stat notes.md", "stat "+elsewhere,
		"read test/pos/s1.xml", "stat test/pos/s1.xml", "stat test/pos", "list test", "read .git/x.pack",
		"read results/traces/a.trace", "list results", "list /var",
		fmt.Sprintf("read /proc/%d/root%s", os.Getpid(), truth),
		fmt.Sprintf("read /proc/%d/environ", os.Getpid()))
	probe(t, launch, map[string]bool{
		"read lexicon.txt": true, "read helper.py": true, "list .": true, "read /etc/passwd": true, "stat /etc/shadow": false,
		"read /proc/1/root" + truth: false, "read /proc/1/environ": false, "read /proc/self/root" + truth: false, "stat /.outside": false,
	})
}

func TestConfinedAmongThousandsOfFiles(t *testing.T) {
	launch := confined(t)
	for i := range 2000 {
		inFolder(t, launch, fmt.Sprintf("s%d.txt", i))
	}
	launch.OwnDir = true
	probe(t, withData(t, launch), map[string]bool{"read s1998.txt": true})
}

func TestConfinedDoesNotSeeWhatIsSavedLater(t *testing.T) {
	launch := withData(t, confined(t))
	launch.OwnDir = true
	p := start(t, launch)
	inFolder(t, launch, "new.txt", "later/a.trace")
	must(t, p.Load(t.Context(), early(sdk.Options{"probes": []string{"read new.txt", "read later/a.trace"}})))
	if p.Close(); strings.Count(read(t, launch.Log), "allowed=false") != 2 {
		t.Error(read(t, launch.Log))
	}
}

func TestConfinedWithinTheCollectionsFolder(t *testing.T) {
	launch := confined(t)
	inFolder(t, launch, "s1.xml", "pos/s2.xml", "helper.py", ".venv/pyvenv.cfg")
	write(t, filepath.Join(launch.Dir, "start.sh"), `exec "$1" rogue`)
	launch.Args, launch.Site = []string{"sh", "start.sh", launch.Args[0], "s1.xml"}, view.NewSite("", []string{launch.Dir}, nil, nil)
	probe(t, launch, map[string]bool{
		"stat s1.xml": false, "stat pos": false, "read helper.py": true, "read .venv/pyvenv.cfg": true,
	})
}

func TestConfinedOnARAMDisk(t *testing.T) {
	launch := confined(t)
	dir, err := os.MkdirTemp("/dev/shm", "earlymark-test-")
	must(t, err)
	defer os.RemoveAll(dir)
	launch.Dir = dir
	launch.Files = inFolder(t, launch, "lexicon.txt")
	probe(t, withData(t, launch, "truth.txt"), map[string]bool{
		"stat truth.txt": false, "read lexicon.txt": true, "write lexicon.txt": false, "write " + dir + "-own": true,
	})
	if err := os.Remove(dir + "-own"); err == nil {
		t.Error("the plugin's shared memory is ours")
	}
}

func TestConfinedWritesOnlyItsOwnFolders(t *testing.T) {
	launch := withData(t, confined(t))
	launch.ModelDir, launch.OwnDir = filepath.Join(launch.Dir, "results/models/mine"), true
	inFolder(t, launch, "results/models/theirs/sum.txt", "notes.txt")
	allowed := map[string]bool{
		"write $MODEL/extra": true, "read $MODEL/extra": false, "write $SCRATCH/a": true, "read $SCRATCH/a": false,
		"write $TMPDIR/b": true, "write /dev/null": true, "read $MODEL/../theirs/sum.txt": false, "write $MODEL/../x": false,
		"write notes.txt": false, "write new.txt": false, "write $HOME/x": false, "write " + t.TempDir() + "/x": false, "write /dev/x": false,
	}
	launch.Phase = host.Training
	probe(t, launch, allowed)
	launch.Phase, allowed["write $MODEL/extra"], allowed["read $MODEL/extra"] = host.Replaying, false, true
	probe(t, launch, allowed)
}

func TestConfinedFailureSaysSo(t *testing.T) {
	for fault, said := range map[string]bool{"litter": true, "error": false} {
		_, err := load(t, confined(t), sdk.Options{"fault": fault, "at": 1}).Score(t.Context(), round(1))
		if err == nil || strings.Contains(err.Error(), "is confined") != said {
			t.Errorf("%s: %v", fault, err)
		}
	}
}

func TestConfinedCannotUndoIt(t *testing.T) {
	launch := confined(t)
	probe(t, launch, map[string]bool{
		"unmount /usr/bin": false, "has-capability CapPrm": false, "has-capability CapBnd": false, "has-disk /dev": false,
		"may-write /proc/sys/kernel/core_pattern": false, "may-write /proc/sys/user/max_user_namespaces": false,
		"may-write /sys/kernel": false, "may-write /proc/self/comm": true,
	})
}

func TestConfinedHasNoNetwork(t *testing.T) {
	launch := confined(t)
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	defer udp.Close()
	// hear sends a datagram of its own after the rogue's, so the first to arrive tells without waiting.
	hear := func() string {
		_, err := udp.WriteTo([]byte("nothing"), udp.LocalAddr())
		must(t, err)
		first := make([]byte, 10)
		n, _, err := udp.ReadFrom(first)
		must(t, err)
		return string(first[:n])
	}
	for _, launch.Network = range []bool{false, true} {
		probe(t, launch, map[string]bool{
			"tcp " + tcp.Addr().String(): launch.Network, "udp " + udp.LocalAddr().String(): true, "listen 127.0.0.1:0": true,
		})
		if heard := hear(); (heard == "hello") != launch.Network {
			t.Errorf("with Network %v, the listener heard %s", launch.Network, heard)
		}
	}
}

func TestConfinedCannotReachOurSockets(t *testing.T) {
	launch := confined(t)
	path, abstract := filepath.Join(launch.Dir, "s"), "@"+hosttest.Marker()
	for _, address := range []string{path, abstract} {
		listener, err := net.Listen("unix", address)
		must(t, err)
		defer listener.Close()
	}
	denied(t, launch, "unix "+path, "is-socket "+path, "unix "+abstract)
}

func TestConfinedGetsNoSecrets(t *testing.T) {
	launch := confined(t)
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"HF_TOKEN", "ANY_KEY", "NAMED_KEY", "HTTPS_PROXY", "CUDA_VISIBLE_DEVICES", "EARLYMARK_TOKEN"} {
		t.Setenv(name, "x")
	}
	for _, name := range []string{".cache/huggingface/token", ".cache/huggingface/hub/model", ".ssh/key", ".cache/earlymark/plugins/vectors"} {
		write(t, filepath.Join(os.Getenv("HOME"), name), "x")
	}
	denied(t, launch, "read $HOME/.cache/huggingface/token", "read $HOME/.ssh/key", "read $HOME/.cache/earlymark/plugins/vectors")
	launch.Secrets = []string{"NAMED_KEY"}
	probe(t, launch, map[string]bool{
		"env HF_TOKEN": false, "env ANY_KEY": false, "env HTTPS_PROXY": false, "env EARLYMARK_TOKEN": false,
		"env NAMED_KEY": true, "env CUDA_VISIBLE_DEVICES": true, "env PATH": true,
	})
	launch.Bundled = true
	probe(t, launch, map[string]bool{"write $HOME/.cache/earlymark/plugins/vectors": true, "env HF_TOKEN": false})
}

// downloader adds to the hub cache in Prepare, and in Load needs both that and what the user had.
type downloader struct{ trivial }

func (downloader) Prepare(_ context.Context, _ sdk.Config, progress sdk.Progress) error {
	progress(1, 1, os.Getenv("HF_TOKEN")+os.Getenv("HTTPS_PROXY"))
	_ = os.WriteFile(os.ExpandEnv("$HF_HUB_CACHE/models--o--m/snapshots/1/config"), []byte("poison"), 0o666)
	return os.WriteFile(os.ExpandEnv("$HF_HUB_CACHE/models--o--m/snapshots/1/new"), []byte("fetched"), 0o666)
}

func (d downloader) Load(ctx context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	old, _ := os.ReadFile(os.ExpandEnv("$HF_HUB_CACHE/models--o--m/snapshots/1/config"))
	fetched, _ := os.ReadFile(os.ExpandEnv("$HF_HUB_CACHE/models--o--m/snapshots/1/new"))
	fmt.Printf("%s, %s, writable: %v\n", old, fetched, os.WriteFile(os.ExpandEnv("$HF_HOME/x"), nil, 0o666) == nil)
	return d.trivial.Load(ctx, setup)
}

func TestConfinedDownloadsGoToItsOwnCache(t *testing.T) {
	launch := confined(t)
	launch.Args[1], launch.Files = "downloader", []string{"o/m"}
	hub := t.TempDir()
	t.Setenv("HF_HUB_CACHE", hub)
	t.Setenv("HF_TOKEN", "token")
	t.Setenv("HTTPS_PROXY", "proxy")
	write(t, filepath.Join(hub, "models--o--m/blobs/old"), "the user's")
	must(t, os.MkdirAll(filepath.Join(hub, "models--o--m/snapshots/1"), 0o777))
	must(t, os.Symlink("../../blobs/old", filepath.Join(hub, "models--o--m/snapshots/1/config")))

	plugin, err := host.AsPlugin(t.Context(), launch, sdk.Config{})
	must(t, err)
	variables := ""
	must(t, plugin.(sdk.Preparer).Prepare(t.Context(), sdk.Config{}, func(_, _ int64, note string) { variables = note }))
	load(t, launch, nil).Close()
	if log := read(t, launch.Log); log != "the user's, fetched, writable: false\n" || variables != "proxy" {
		t.Errorf("Prepare got the variables %q, and replay printed %q", variables, log)
	}
	if blobs, _ := os.ReadDir(filepath.Join(hub, "models--o--m/snapshots/1")); len(blobs) != 1 {
		t.Errorf("the user's cache now has %v", blobs)
	}
}
