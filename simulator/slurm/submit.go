package slurm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"earlymark/harness/textfile"
)

// maxArray is below Slurm's default MaxArraySize.
const maxArray = 1000

var jobID = regexp.MustCompile(`(?m)^(\d+)(;.*)?$`)

// submit puts the tasks that wait for the same one, with the same arguments, in one array.
func (q Queue) submit(ctx context.Context, tasks []*Task) error {
	if strings.Contains(q.Logs, `\`) {
		return fmt.Errorf("%s: Slurm cannot write its logs to a path with a backslash", q.Logs)
	}
	if err := os.MkdirAll(q.Logs, 0o777); err != nil {
		return err
	}
	var arrays [][]*Task
	for _, t := range tasks {
		i := slices.IndexFunc(arrays, func(array []*Task) bool {
			return array[0].After == t.After && slices.Equal(array[0].Sbatch, t.Sbatch) && len(array) < maxArray
		})
		if i < 0 {
			i, arrays = len(arrays), append(arrays, nil)
		}
		arrays[i] = append(arrays[i], t)
	}
	var jobs []string
	for _, array := range arrays {
		output, err := call(ctx, script(array), "sbatch", q.arguments(array)...)
		if err != nil {
			return err
		}
		job := jobID.FindStringSubmatch(output)
		if job == nil {
			return fmt.Errorf("sbatch printed %q in place of a job's id", strings.TrimSpace(output))
		}
		for i, t := range array {
			t.id = fmt.Sprint(job[1], "_", i)
		}
		jobs = append(jobs, job[1])
	}
	q.Display.Notef("submitted %s to Slurm (job %s), with logs in %s", textfile.Count(len(tasks), "task"), strings.Join(jobs, ", "), q.Logs)
	return nil
}

func (q Queue) arguments(array []*Task) []string {
	args := slices.Concat([]string{"--export=ALL"}, array[0].Sbatch, []string{
		"--parsable", "--job-name=" + q.Name, fmt.Sprint("--array=0-", len(array)-1), "--open-mode=append",
		"--output=" + filepath.Join(strings.ReplaceAll(q.Logs, "%", "%%"), "%A_%a.log"),
	})
	if after := array[0].After; after != nil {
		args = append(args, "--dependency=afterok:"+after.id, "--kill-on-invalid-dep=yes")
	}
	return args
}

// script starts each log with its command, and keeps a task to its cores where Slurm does not.
func script(array []*Task) string {
	var text strings.Builder
	text.WriteString("#!/bin/sh\nexport GOMAXPROCS=\"${SLURM_CPUS_ON_NODE:-$GOMAXPROCS}\"\nset -x\ncase $SLURM_ARRAY_TASK_ID in\n")
	for i, t := range array {
		fmt.Fprintf(&text, "%d) exec %s ;;\n", i, t.Command)
	}
	return text.String() + "esac\nexit 1\n"
}

var (
	// reservedOptions are those that we set, or that would keep a job from us.
	reservedOptions = []string{
		"--array", "--cluster-constraint", "--clusters", "--dependency", "--error", "--job-name",
		"--output", "--quiet", "--test-only", "--uid", "--wait", "--wrap",
	}
	// reservedLetter finds their short forms, which may follow letters that take no value.
	reservedLetter = regexp.MustCompile(`^-[HOsv]*[adeJMoQW]`)
	// unwantedDefault finds the variables that would hide jobs, split their logs or make sbatch wait.
	unwantedDefault = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SBATCH_(ERROR|WAIT)=)`)
)

// Check refuses extra arguments for sbatch that would undo ours, and the variables that send jobs to
// another cluster. Ignoring those would run the jobs where the user did not mean them to run.
func Check(args []string) error {
	if i := slices.IndexFunc(args, reserved); i >= 0 {
		return fmt.Errorf("%s cannot be passed on to sbatch, since earlymark names, orders, logs and watches the jobs itself", args[i])
	}
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return fmt.Errorf("%s is not an option of sbatch; write it like --partition=gpu", args[0])
	}
	for _, name := range []string{"SBATCH_CLUSTERS", "SLURM_CLUSTERS", "SBATCH_CLUSTER_CONSTRAINT"} {
		if os.Getenv(name) != "" {
			return fmt.Errorf("%s would send the jobs to another cluster, where earlymark cannot watch them; "+
				"unset %[1]s, and start earlymark on the cluster that is to run them", name)
		}
	}
	return nil
}

// reserved allows for sbatch taking the start of a long option for the whole. After a colon, our
// own arguments would belong to another part of a heterogeneous job.
func reserved(arg string) bool {
	if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") {
		return slices.ContainsFunc(reservedOptions, func(option string) bool { return strings.HasPrefix(option, name) })
	}
	return arg == ":" || reservedLetter.MatchString(arg)
}
