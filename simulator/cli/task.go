package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/replay"
	"earlymark/simulator/campaign"
	"earlymark/simulator/runner"
)

// assignment holds the flags that say which task to do.
type assignment struct {
	train, tuning        bool
	test, shard, planned string
}

func (a *app) taskCommand() *cobra.Command {
	var (
		how   running
		given assignment
	)
	cmd := &cobra.Command{
		Use:   "task CAMPAIGN.toml --run NAME (--train | --tuning | --test NAME)",
		Short: "Do one training, or replay one shard, into a shared results folder",
		Long: "Do one training, or replay one shard, into a shared results folder.\n\n" +
			"This is what a Slurm job runs, and what `earlymark tasks` prints. It resumes, and does no harm\nif it runs twice, even at once.",
		Example: "  earlymark task campaign.toml --run bow --train\n  earlymark task campaign.toml --run bow --test test --shard 2/8",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := how.read(args[0])
			if err != nil {
				return err
			}
			// Only this run's plugin is started, though its name may stand for crossed runs too.
			c.Runs = slices.DeleteFunc(c.Runs, func(run campaign.Run) bool { return !slices.Contains(how.only, run.Name) })
			if len(c.Runs) != 1 {
				return errors.New("--run must name one run in full")
			}
			shard, err := parseShard(given.shard)
			if err != nil {
				return err
			}
			how.Cluster, how.Prepared = true, given.planned != ""
			var failure string
			err = a.withRunner(cmd.Context(), c, &how, func(r *runner.Runner) error {
				task, err := given.task(r, shard)
				if err != nil {
					return err
				}
				if err := r.Do(cmd.Context(), task); err != nil {
					failure = fmt.Sprintf("run %q %v", task.Run.Name, err)
				}
				return nil
			})
			return a.failIf(failure, err)
		},
	}
	how.register(cmd)
	how.registerChoice(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&given.train, "train", false, "train the run's model")
	flags.BoolVar(&given.tuning, "tuning", false, "replay the set that the run is tuned on")
	flags.StringVar(&given.test, "test", "", "replay the test set of this `name`")
	flags.StringVar(&given.shard, "shard", "1/1", "replay only part `I/N` of the subjects")
	flags.StringVar(&given.planned, "planned", "", "download nothing, and stop unless plugin and data have this `key`")
	flags.BoolVar(&how.Fresh, "fresh", false, "replay from the start, reusing no stored trace")
	cmd.MarkFlagsOneRequired("train", "tuning", "test")
	cmd.MarkFlagsMutuallyExclusive("train", "tuning", "test")
	cmd.MarkFlagsMutuallyExclusive("train", "shard")
	return cmd
}

func parseShard(text string) (replay.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	number, _ := strconv.Atoi(before)
	count, _ := strconv.Atoi(after)
	if number < 1 || number > count || count > runner.MaxShards {
		return replay.Shard{}, fmt.Errorf("--shard must be like 2/8, from 1 and of at most %d, not %q", runner.MaxShards, text)
	}
	return replay.Shard{Index: number - 1, Count: count}, nil
}

func (given assignment) task(r *runner.Runner, shard replay.Shard) (runner.Task, error) {
	task := runner.Task{Run: r.Runs[0], Shard: shard}
	switch {
	case given.train || task.Run.Err != nil:
	case given.tuning:
		if task.Set = task.Run.TuneOn; task.Set == nil {
			return task, r.Campaign.Errorf("run %q is not tuned", task.Run.Name)
		}
	default:
		i, err := r.Campaign.Test(given.test)
		if err != nil {
			return task, err
		}
		task.Set = r.Data.Tests[i]
	}
	if given.planned != "" && task.Run.Err == nil && given.planned != task.Key() {
		return task, r.Campaign.Errorf("run %q is not what it was when the task was planned: the campaign, the data or the plugin's "+
			"files have changed since, or this machine has other programs, variables or downloads", task.Run.Name)
	}
	return task, nil
}
