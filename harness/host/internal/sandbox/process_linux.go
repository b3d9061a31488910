package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func supervisorCommand(rules *Rules) (*exec.Cmd, error) {
	// This path holds even after the binary is replaced or deleted.
	cmd := &exec.Cmd{Path: "/proc/self/exe", SysProcAttr: &syscall.SysProcAttr{Setpgid: true}}
	if rules != nil {
		isolate(cmd.SysProcAttr, rules.Network)
	}
	return cmd, nil
}

// adopt makes the supervisor the parent of every orphan below it, and gives the command's attributes.
func adopt() *syscall.SysProcAttr {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	// When memory runs out between two samples, the kernel should take the plugin and not the host.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

func descendants(pid int) (found []int) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, thread.Name()))
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil {
				found = append(append(found, child), descendants(child)...)
			}
		}
	}
	return found
}

// Ticks is the processor time of some processes so far, in hundredths of a second.
func Ticks(pids ...int) (total int64) {
	for _, pid := range pids {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		// After the name come the state, ten other fields, and four times: its own and its dead children's.
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 15 {
			for _, field := range fields[11:15] {
				ticks, _ := strconv.ParseInt(field, 10, 64)
				total += ticks
			}
		}
	}
	return total
}

func defaultMemory() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info)
	return int64(info.Totalram) * int64(info.Unit) / 5 * 4
}

// memory gives the bytes that the command's processes have resident, and those that they hold and
// the kernel cannot take back: all but mapped files, and what lies in the box's own tmpfs.
func (b *Box) memory() (resident, held int64) {
	pids := descendants(b.Pid)
	var anonymous, shared, highest int64
	for _, pid := range pids {
		sizes := readSizes(pid, "status")
		// Unlike ru_maxrss, this mark starts afresh at exec, so it owes nothing to the parent.
		highest = max(highest, sizes["VmHWM"])
		resident += sizes["VmRSS"]
		anonymous += sizes["RssAnon"]
		shared = max(shared, sizes["RssShmem"])
	}
	var tmpfs unix.Statfs_t
	if b.Confined && unix.Statfs(b.root+b.private, &tmpfs) == nil {
		shared = max(shared, int64(tmpfs.Blocks-tmpfs.Bfree)*int64(tmpfs.Bsize))
	}
	if anonymous+shared > b.MemoryLimit && len(pids) > 1 {
		// Forked workers share pages. Counting each once is slow, so it is done only when it matters.
		for _, pid := range pids {
			if sizes := readSizes(pid, "smaps_rollup"); sizes["Pss_Anon"] > 0 {
				anonymous -= sizes["Anonymous"] - sizes["Pss_Anon"]
			}
		}
	}
	return max(resident, highest), anonymous + shared
}

// readSizes reads the lines such as "VmRSS: 12 kB" of a file in /proc, as bytes.
func readSizes(pid int, name string) map[string]int64 {
	text, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), name))
	sizes := map[string]int64{}
	for line := range strings.Lines(string(text)) {
		if line, ok := strings.CutSuffix(line, " kB\n"); ok {
			key, value, _ := strings.Cut(line, ":")
			kib, _ := strconv.ParseInt(strings.TrimSpace(value), 10, 64)
			sizes[key] = kib << 10
		}
	}
	return sizes
}
