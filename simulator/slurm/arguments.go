package slurm

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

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
