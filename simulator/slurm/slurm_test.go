package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/simulator/progress"
)

// These tests stand scripts in for Slurm's programs, for what a real one cannot be made to do at
// will. The command's tests use a real one.

type fixture struct {
	*testing.T
	Queue
	dir   string
	notes strings.Builder
}

// newFixture takes the scripts for sbatch and squeue, in which $n counts the calls from 1.
func newFixture(t *testing.T, sbatch, squeue string) *fixture {
	f := &fixture{T: t, dir: t.TempDir()}
	f.Queue = Queue{Name: "work", Logs: filepath.Join(f.dir, "100%"), Display: progress.New(&f.notes)}
	for name, body := range map[string]string{"sbatch": "cat >>scripts; " + sbatch, "squeue": squeue, "scancel": ""} {
		script := fmt.Sprintf("#!/bin/sh\ncd '%s'\necho \"$@\" >>%s.calls\nn=$(($(wc -l <%[2]s.calls)))\n%s\n", f.dir, name, body)
		if err := os.WriteFile(filepath.Join(f.dir, name), []byte(script), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", f.dir+":"+os.Getenv("PATH"))
	return f
}

func (f *fixture) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(text)
}

func (f *fixture) has(value any, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(value), part) {
			f.Errorf("%q is not in: %v", part, value)
		}
	}
}

func TestTasksGoOutAsArraysAndComeBackWithTheirEnds(t *testing.T) {
	t.Setenv("SQUEUE_PARTITION", "other")
	f := newFixture(t, `echo "a greeting"; echo "1$n;cluster"`, `[ -z "$SQUEUE_PARTITION" ] || exit 0
case $n in
1) echo "controller is away" >&2; exit 1 ;;
2) printf '11_0 COMPLETED\n12_0 PREEMPTED\n12_1 RUNNING\n12_2 PENDING\n9_0 FAILED\n' ;;
*) printf '12_0 COMPLETED\n12_1 TIMEOUT\n'; echo "out of time" >'100%/12_1.log' ;;
esac`)
	tasks := []*Task{{Command: "train", Sbatch: []string{"-p", "gpu"}}}
	for i := range 3 {
		tasks = append(tasks, &Task{Label: fmt.Sprint("shard ", i), Command: fmt.Sprint("replay ", i), After: tasks[0]})
	}
	if err := f.Queue.Run(t.Context(), tasks); err != nil || tasks[0].Failure != nil || tasks[1].Failure != nil {
		t.Fatal(err, tasks[0].Failure, tasks[1].Failure)
	}
	f.has(f.read("sbatch.calls"), "-p gpu --parsable --job-name=work --array=0-0", "--array=0-2", "100%%/%A_%a.log --dependency=afterok:11_0")
	f.has(f.read("scripts"), "0) exec train ;;", "2) exec replay 2 ;;")
	f.has(tasks[2].Failure, "12_1 ended as TIMEOUT", "12_1.log", "| out of time")
	f.has(tasks[3].Failure, "12_2 left the queue")
	f.has(f.notes.String(), "controller is away", "shard 1 ended as TIMEOUT")
}

func TestAnArrayStaysBelowSlurmsLimit(t *testing.T) {
	f := newFixture(t, "echo $n", "")
	var tasks []*Task
	for range 1003 {
		tasks = append(tasks, &Task{})
	}
	if err := f.Queue.Run(t.Context(), tasks); err != nil || tasks[1002].id != "2_2" {
		t.Fatal(err, tasks[1002].id)
	}
	f.has(f.read("sbatch.calls"), "--array=0-999 ", "--array=0-2 ")
}

func TestARefusedArrayCancelsTheOthers(t *testing.T) {
	f := newFixture(t, `[ $n = 1 ] || { echo "invalid partition" >&2; exit 1; }; echo 7`, "")
	f.has(f.Queue.Run(t.Context(), []*Task{{}, {Sbatch: []string{"-p", "none"}}}), "sbatch failed: invalid partition")
	f.has(f.read("scancel.calls"), "--name=work --user=")
}

func TestDrainWaitsForAnEarlierCommandsJobs(t *testing.T) {
	f := newFixture(t, "", `if [ $n -lt 3 ]; then echo 5_0 RUNNING; else echo 5_0 COMPLETED; fi`)
	if err := f.Drain(t.Context()); err != nil || strings.Count(f.read("squeue.calls"), "\n") != 3 || f.read("scancel.calls") != "" {
		t.Error(err, f.read("squeue.calls"))
	}
}

func TestAnInterruptCancels(t *testing.T) {
	f := newFixture(t, "echo 5", "echo 5_0 RUNNING")
	ctx, stop := context.WithCancel(t.Context())
	if err := f.wait(ctx, func(map[string]string) int { stop(); return 1 }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	f.has(f.read("scancel.calls"), "--name=work")
}

func TestCheckArguments(t *testing.T) {
	for args, fine := range map[string]bool{
		"-p gpu --gres=gpu:1 --time 4:00:00 --wait-all-nodes=1 -A lab": true,
		"--array=0-3": false, "-p gpu -o x.log": false, "--job-name mine": false, "--wait": false, "partition=gpu": false,
		"--cluster=other": false, "--cluster other": false, "--clusters=a,b": false, "-Mother": false, "-vM other": false,
		"--cluster-constraint=big": false, "--cluster-c=big": false, "--dep=afterok:1": false, "--arr=1-3": false, "--job=mine": false,
		"--out x.log": false, "--test": false, "--quiet": false, "-OQ": false, "--uid=7": false, "-p gpu : -p cpu": false, "-p gpu --": false,
		"--part=gpu --acc lab --qos=long --exclusive --over -Adata -pdebug -vO --nice=-5 --wait-all=1 -wnode1": true,
	} {
		if err := Check(strings.Fields(args)); (err == nil) != fine {
			t.Errorf("%s: got %v", args, err)
		}
	}
}

func TestVariablesThatRerouteJobsAreRefused(t *testing.T) {
	for _, name := range []string{"SBATCH_CLUSTERS", "SLURM_CLUSTERS", "SBATCH_CLUSTER_CONSTRAINT"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("SBATCH_PARTITION", "gpu")
			if err := Check(nil); err != nil {
				t.Error(err)
			}
			t.Setenv(name, "other")
			if err := Check(nil); err == nil || !strings.Contains(err.Error(), "unset "+name) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestSbatchKeepsTheUsersDefaultsExceptThoseThatUndoOurs(t *testing.T) {
	for _, name := range []string{"SBATCH_WAIT", "SBATCH_ERROR", "SBATCH_WAIT_ALL_NODES", "SBATCH_ACCOUNT"} {
		t.Setenv(name, "1")
	}
	f := newFixture(t, "env | grep ^SBATCH_ | sort >seen; echo 1", "")
	if err := f.Queue.Run(t.Context(), []*Task{{}}); err != nil || f.read("seen") != "SBATCH_ACCOUNT=1\nSBATCH_WAIT_ALL_NODES=1\n" {
		t.Error(err, f.read("seen"))
	}
}
