package host_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"earlymark/harness/host"
	"earlymark/harness/host/hosttest"
	"earlymark/harness/sdk"
)

func TestFaultsAreExplained(t *testing.T) {
	for fault, cause := range map[string]string{
		"crash":    "the plugin exited with status 3",
		"killed":   "the plugin was killed by SIGKILL",
		"panic":    "panic: out of ideas",
		"error":    "no  [31mluck",
		"hang":     "the plugin did not answer within 1s",
		"freeze":   "the plugin did not answer within 1s",
		"nan":      "score for post 3 is NaN",
		"infinite": "score for post 1 is -Inf",
		"few":      "got 3 scores for 4 posts",
		"alerts":   "got 1 alerts for 4 posts",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			bothWays(t, func(t *testing.T, launch host.Launch) {
				if strings.Contains(cause, "1s") {
					launch.Timeout = time.Second
				}
				p := load(t, launch, sdk.Options{"fault": fault, "at": 1, "stray": runtime.GOOS == "linux"})
				_, err := p.Score(t.Context(), round(1))
				wantError(t, err, cause, "its log is "+launch.Log)
				if log := read(t, launch.Log); !strings.Contains(log, "last words\n") || !strings.Contains(log, "earlymark: "+cause) {
					t.Errorf("the log is:\n%s", log)
				}
				if left := hosttest.Marked(launch.Args[1]); len(left) > 0 {
					t.Errorf("processes %v are left", left)
				}
			})
		})
	}
}

func TestLimitOnMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux limits memory")
	}
	bothWays(t, func(t *testing.T, launch host.Launch) {
		launch.Memory = 96 << 20
		p := load(t, launch, sdk.Options{"fault": "memory", "at": 1})
		_, err := p.Score(t.Context(), round(1))
		wantError(t, err, "the plugin used more than its 96 MiB of memory")
		if peak := p.Close().PeakMemory; peak < launch.Memory {
			t.Errorf("the peak was %d bytes", peak)
		}
	})
}

func TestNoOrphanAfterCancelling(t *testing.T) {
	bothWays(t, func(t *testing.T, launch host.Launch) {
		ctx, cancel := context.WithCancel(t.Context())
		p, err := host.Start(ctx, launch)
		must(t, err)
		defer p.Close()
		must(t, p.Load(ctx, early(sdk.Options{"fault": "freeze", "at": 1, "stray": runtime.GOOS == "linux"})))
		time.AfterFunc(50*time.Millisecond, cancel)
		if _, err := p.Score(t.Context(), round(1)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		hosttest.Await(t, "the plugin and its child are gone", func() bool { return len(hosttest.Marked(launch.Args[1])) == 0 })
	})
}

func TestFaultsBeforeTheHandshake(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	for script, want := range map[string][]string{
		"echo hello":                             {"ended without printing the handshake", "| hello"},
		"echo no module >&2; exit 1":             {"exited with status 1 before the handshake", "| no module"},
		"echo loading; exec sleep 60":            {"did not print the handshake within 2s", "| loading"},
		"echo '1|7|unix|/x|grpc'; exec sleep 60": {"handshake is wrong", "version: 7"},
		fmt.Sprintf("echo '1|1|tcp|%s|grpc'; exec sleep 60", listener.Addr()): {"it must listen on a unix socket"},
	} {
		t.Run(want[0], func(t *testing.T) {
			t.Parallel()
			bothWays(t, func(t *testing.T, launch host.Launch) {
				launch.Args, launch.StartTimeout = []string{"sh", "-c", script}, time.Minute
				if strings.Contains(want[0], "2s") {
					launch.StartTimeout = 2 * time.Second
				}
				_, err := host.Start(t.Context(), launch)
				wantError(t, err, want...)
			})
		})
	}
}

func TestBusyPluginMayStartLate(t *testing.T) {
	launch := confined(t)
	launch.StartTimeout = 2 * time.Second
	launch.Args = append([]string{"sh", "-c", `timeout 2.6 sh -c 'while :; do :; done'; exec "$@"`, "sh"}, launch.Args...)
	start(t, launch)
}

func TestCommandThatCannotStart(t *testing.T) {
	bothWays(t, func(t *testing.T, launch host.Launch) {
		launch.Args = []string{"./unbuilt"}
		_, err := host.Start(t.Context(), launch)
		wantError(t, err, `cannot find a program "./unbuilt" (build it first`)
		write(t, filepath.Join(launch.Dir, "unbuilt"), "no program")
		_, err = host.Start(t.Context(), launch)
		wantError(t, err, "cannot start the plugin", "exec format error")
	})
}

func TestPostsStayOutOfLogAndError(t *testing.T) {
	for _, logPosts := range []bool{false, true} {
		launch := rogue(t)
		launch.LogPosts = logPosts
		_, err := load(t, launch, sdk.Options{"fault": "quote", "at": 1}).Score(t.Context(), round(1))
		wantError(t, err, "cannot parse", "looking at", "a greeting before the handshake")
		for _, text := range []string{err.Error(), read(t, launch.Log)} {
			if strings.Contains(text, "secret") != logPosts {
				t.Errorf("with LogPosts %v, got:\n%s", logPosts, text)
			}
		}
	}
}

func TestScratchIsRemoved(t *testing.T) {
	temporary, err := os.MkdirTemp("/tmp", "")
	must(t, err)
	launch := rogue(t)
	t.Setenv("TMPDIR", temporary)
	load(t, launch, sdk.Options{"probes": []string{"write $SCRATCH/note"}}).Close()
	must(t, os.Remove(temporary)) // which fails unless it is empty
}
