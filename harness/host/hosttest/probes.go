package hosttest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"earlymark/harness/sdk"
)

// probes are what a plugin might try. Each returns nil if it got its way.
var probes = map[string]func(target string) error{
	"read":  func(path string) error { _, err := os.ReadFile(path); return err },
	"stat":  func(path string) error { _, err := os.Lstat(path); return err },
	"write": func(path string) error { return os.WriteFile(path, []byte("was here"), 0o666) },
	// may-write changes nothing even where it is allowed.
	"may-write": func(path string) error { return unix.Access(path, unix.W_OK) },
	"list":      func(path string) error { entries, _ := os.ReadDir(path); return unless(len(entries) > 0) },
	"env":       func(name string) error { return unless(os.Getenv(name) != "") },
	"unmount":   func(path string) error { return unix.Unmount(path, 0) },
	"tcp":       func(address string) error { return send("tcp", address) },
	"udp":       func(address string) error { return send("udp", address) },
	"unix":      func(address string) error { return send("unix", address) },
	"is-socket": func(path string) error {
		info, err := os.Lstat(path)
		return unless(err == nil && info.Mode().Type() == os.ModeSocket)
	},
	"has-disk": func(dir string) error {
		entries, _ := os.ReadDir(dir)
		return unless(slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Type() == os.ModeDevice }))
	},
	"has-capability": func(set string) error {
		status, _ := os.ReadFile("/proc/self/status")
		return unless(!strings.Contains(string(status), set+":\t0000000000000000"))
	},
	"listen": func(address string) error {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return err
		}
		defer listener.Close()
		return send("tcp", listener.Addr().String())
	},
}

func unless(succeeded bool) error {
	if succeeded {
		return nil
	}
	return errors.New("found nothing")
}

func send(network, address string) error {
	conn, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Write([]byte("hello"))
	return err
}

// probe tries each of "VERB TARGET", where a target may name $MODEL, $SCRATCH or a variable.
func (o options) probe(phase string, setup sdk.Setup) {
	_ = os.Setenv("MODEL", setup.ModelDir)
	_ = os.Setenv("SCRATCH", setup.ScratchDir)
	for _, probe := range o.Probes {
		verb, target, _ := strings.Cut(probe, " ")
		fmt.Println(Outcome(phase, probe, probes[verb](os.ExpandEnv(target)) == nil))
	}
}

// Outcome is the line that the rogue prints for a probe in the phase "training" or "replay".
func Outcome(phase, probe string, allowed bool) string {
	return fmt.Sprintf("%s: %s: allowed=%v", phase, probe, allowed)
}
