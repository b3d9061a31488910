package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/simulator/runner"
	"earlymark/simulator/slurm"
	"earlymark/simulator/store"
)

// cluster holds the flags that send a campaign's work to Slurm.
type cluster struct {
	slurm            bool
	sbatch, training []string
}

func (r *running) registerShards(cmd *cobra.Command) {
	cmd.Flags().IntVar(&r.Shards, "shards", 1, "split each replay into `N` parts by subject, where the plugin allows it")
}

func (r *running) registerCluster(cmd *cobra.Command) {
	r.registerShards(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&r.cluster.slurm, "slurm", false, "train and replay in Slurm jobs, over a shared file system")
	flags.StringArrayVar(&r.cluster.sbatch, "sbatch", nil, "pass these `arguments` on to sbatch, as in --sbatch \"-p gpu --gres=gpu:1\"")
	flags.StringArrayVar(&r.cluster.training, "sbatch-train", nil, "further sbatch `arguments` for the training jobs alone")
}

// settle checks the flags, before any work is done.
func (c *cluster) settle(options *runner.Options) error {
	if options.Shards < 1 || options.Shards > runner.MaxShards {
		return fmt.Errorf("--shards must be a number from 1 to %d", runner.MaxShards)
	}
	if !c.slurm && len(c.sbatch)+len(c.training) > 0 {
		return errors.New("arguments for sbatch need --slurm")
	}
	for _, args := range []*[]string{&c.sbatch, &c.training} {
		*args = strings.Fields(strings.Join(*args, " "))
		if err := slurm.CheckArguments(*args); err != nil {
			return fmt.Errorf("--sbatch: %w", err)
		}
	}
	if options.Cluster = c.slurm; c.slurm {
		return slurm.CheckEnvironment()
	}
	return nil
}

// sendToSlurm has Slurm do what the store lacks, which leaves merging, tuning and ranking for here.
func sendToSlurm(ctx context.Context, r *runner.Runner, how *running) error {
	lines, err := newTaskLines(r, how)
	if err != nil {
		return err
	}
	queue := slurm.Queue{
		Name: "earlymark-" + store.Key(lines.campaign, lines.out)[:8],
		Logs: filepath.Join(lines.out, "logs", "slurm"), Display: r.Display,
	}
	if err := queue.Drain(ctx); err != nil {
		return err
	}
	tasks := r.Tasks(ctx)
	jobs, trainings := make([]*slurm.Task, len(tasks)), map[string]*slurm.Task{}
	for i, task := range tasks {
		jobs[i] = &slurm.Task{
			Label: fmt.Sprintf("run %q: %v", task.Run.Name, task), Command: lines.of(task),
			Sbatch: how.cluster.sbatch, After: trainings[task.Run.System()],
		}
		if task.Set == nil {
			jobs[i].Sbatch, trainings[task.Run.System()] = slices.Concat(how.cluster.sbatch, how.cluster.training), jobs[i]
		}
	}
	if err := queue.Run(ctx, jobs); err != nil {
		return err
	}
	failures := make([]error, len(jobs))
	for i, job := range jobs {
		failures[i] = job.Failure
	}
	r.Accept(ctx, tasks, failures)
	return nil
}
