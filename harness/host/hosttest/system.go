package hosttest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"earlymark/harness/host"
)

// Lacks skips a test for want of something, except where the variable CI is set: there it fails.
func Lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("this test needs " + what)
	}
	t.Skip("this test needs " + what)
}

// NeedConfinement skips a test where the system cannot confine a plugin.
func NeedConfinement(t testing.TB) {
	t.Helper()
	if _, err := host.Start(t.Context(), host.Launch{Args: []string{"true"}}); errors.Is(err, host.ErrCannotConfine) {
		Lacks(t, "confinement: "+err.Error())
	}
}

// Python is an interpreter that has the Python SDK's requirements and scikit-learn.
func Python(t testing.TB) string {
	t.Helper()
	python := os.Getenv("EARLYMARK_PYTHON")
	if python == "" {
		Lacks(t, "EARLYMARK_PYTHON, a Python with grpcio, protobuf and scikit-learn")
	}
	return python
}

// AsOrdinaryUser runs the matching tests of this binary again without root's rights. Where the
// user is not root, they have just run that way.
func AsOrdinaryUser(t *testing.T, pattern string) {
	if os.Geteuid() != 0 {
		t.Skip("all tests already run as an ordinary user")
	}
	const nobody = 65534
	home, err := os.MkdirTemp("/tmp", "earlymark-user-") // t.TempDir lies in a folder that only root may enter
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(home)
	binary, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		Lacks(t, "Linux")
	}
	cmd := exec.Command(filepath.Join(home, "tests"), "-test.v", "-test.run", pattern)
	syscall.ForkLock.RLock() // a child forked meanwhile would hold the file open for writing
	err = errors.Join(os.WriteFile(cmd.Path, binary, 0o755), os.Chown(home, nobody, nobody))
	syscall.ForkLock.RUnlock()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=/usr/bin:/bin", "CI=" + os.Getenv("CI")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "=== RUN") {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Logf("%d passed, %d skipped", strings.Count(string(output), "--- PASS"), strings.Count(string(output), "--- SKIP"))
}

// Marker is an argument by which a test finds the processes that it started.
func Marker() string { return fmt.Sprintf("marker-%d-%d", os.Getpid(), time.Now().UnixNano()) }

// Marked lists the running processes that have the marker among their arguments.
func Marked(marker string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if args, _ := os.ReadFile(path); strings.Contains(string(args), "\x00"+marker+"\x00") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// Await fails the test unless the condition comes to hold.
func Await(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until " + what)
		}
	}
}
