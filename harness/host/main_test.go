package host_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/harness/host"
	"earlymark/harness/host/hosttest"
	"earlymark/harness/sdk"
)

// The tests stay out of the user's home, and find themselves as a plugin by the handshake's variable.
func TestMain(m *testing.M) {
	host.Init()
	switch {
	case os.Getenv("EARLYMARK_PLUGIN") == "":
		home, _ := os.MkdirTemp("", "earlymark-home-")
		defer os.RemoveAll(home)
		for name, value := range map[string]string{"HOME": home, "XDG_CACHE_HOME": "", "HF_HOME": "", "HF_HUB_CACHE": ""} {
			_ = os.Setenv(name, value)
		}
		m.Run()
	case plugins[os.Args[1]] != nil:
		sdk.Serve(plugins[os.Args[1]])
	default:
		hosttest.Main()
	}
}

// plugins are those besides the rogue, by their first argument.
var plugins = map[string]sdk.Plugin{"trivial": trivial{}, "downloader": downloader{}, "stopper": stopper{}}

func TestAsOrdinaryUser(t *testing.T) {
	hosttest.AsOrdinaryUser(t, "^Test(Confined|Limit|NoOrphan|Fault)")
}

// rogue is an unconfined launch, which every system can make.
func rogue(t testing.TB) host.Launch {
	self, err := os.Executable()
	must(t, err)
	dir := t.TempDir()
	return host.Launch{
		Args: []string{self, hosttest.Marker()}, Dir: dir, Phase: host.Replaying, Unconfined: true,
		Log: filepath.Join(dir, "results", "logs", "rogue.log"),
	}
}

// bothWays runs a test with and without confinement.
func bothWays(t *testing.T, test func(*testing.T, host.Launch)) {
	t.Run("unconfined", func(t *testing.T) { test(t, rogue(t)) })
	t.Run("confined", func(t *testing.T) { test(t, confined(t)) })
}

func confined(t testing.TB) host.Launch {
	hosttest.NeedConfinement(t)
	launch := rogue(t)
	launch.Unconfined = false
	return launch
}

func start(t testing.TB, launch host.Launch) *host.Process {
	t.Helper()
	p, err := host.Start(t.Context(), launch)
	must(t, err)
	t.Cleanup(func() { p.Close() })
	return p
}

func load(t testing.TB, launch host.Launch, options sdk.Options) *host.Process {
	t.Helper()
	p := start(t, launch)
	must(t, p.Load(t.Context(), early(options)))
	return p
}

func early(options sdk.Options) sdk.Setup {
	return sdk.Setup{Config: sdk.Config{Task: sdk.Early, Options: options}, Classes: []string{"0", "1"}}
}

func round(number int) sdk.Round {
	r := sdk.Round{Number: number}
	for subject := range 4 {
		r.Posts = append(r.Posts, sdk.Post{Subject: subject, Text: fmt.Sprintf("my secret is number %d of %d", subject, number)})
	}
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o777))
	return path
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "rpc error") {
			t.Errorf("the error is\n%v\nwhich should say %q, and nothing of gRPC", err, part)
		}
	}
}
