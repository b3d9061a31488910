package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/plan"
)

func (a *app) tasksCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "tasks CAMPAIGN.toml",
		Short: "Print the commands of the tasks that can start now, for any job engine",
		Long: "Print the commands of the tasks that are missing and can start now, one on a line.\n\n" +
			"A replay can start once its model is trained, so two passes do everything. Then `earlymark run`\nwith the same flags merges, tunes and ranks.",
		Example: "  earlymark tasks campaign.toml --shards 8 | parallel",
	}
	f.registerWork(cmd)
	return a.onCampaign(cmd, &f, func(c *campaign.Campaign) error {
		lines, err := simulator.Tasks(cmd.Context(), c, f.Running)
		_, unwritten := fmt.Fprint(a.stdout, strings.Join(append(lines, ""), "\n"))
		return cmp.Or(err, unwritten)
	})
}

func (a *app) taskCommand() *cobra.Command {
	var (
		f              runFlags
		task           plan.Task
		shard, planned string
	)
	cmd := &cobra.Command{
		Use:   "task CAMPAIGN.toml --run NAME (--train | --tuning | --validation | --test NAME)",
		Short: "Do one training, or replay one shard, into a shared results folder",
		Long: "Do one training, or replay one shard, into a shared results folder.\n\n" +
			"This is what a Slurm job runs, and what `earlymark tasks` prints. It resumes, and does no harm\nif it runs twice, even at once.",
		Example: "  earlymark task campaign.toml --run bow --train\n  earlymark task campaign.toml --run bow --test test --shard 2/8",
	}
	flags := cmd.Flags()
	set := func(name string) func(string) error { return func(string) error { task.Set = name; return nil } }
	flags.BoolFunc("train", "train the run's model", set(plan.Training))
	flags.BoolFunc("tuning", "replay the set that the run is tuned on", set(plan.Tuning))
	flags.BoolFunc("validation", "replay the validation set, where the run is not tuned on it", set(plan.Validating))
	flags.StringVar(&task.Set, "test", "", "replay the test set of this `name`")
	flags.IntVar(&task.Fold, "fold", 0, "do so for the fold of this `number`")
	flags.StringVar(&shard, "shard", "1/1", "replay only part `I/N` of the subjects")
	flags.StringVar(&planned, "planned", "", "download nothing, and stop unless plugin and data have this `key`")
	flags.BoolVar(&f.Fresh, "fresh", false, "replay from the start, reusing no stored trace")
	cmd.MarkFlagsOneRequired("train", "tuning", "validation", "test")
	cmd.MarkFlagsMutuallyExclusive("train", "tuning", "validation", "test")
	cmd.MarkFlagsMutuallyExclusive("train", "shard")
	return a.onCampaign(cmd, &f, func(c *campaign.Campaign) error {
		if _, err := fmt.Sscanf(shard+"\n", "%d/%d\n", &task.Shard, &task.Shards); err != nil || task.Shard < 1 || task.Shard > task.Shards || task.Shards > plan.MaxShards {
			return fmt.Errorf("--shard must be like 2/8, from 1 and of at most %d, not %q", plan.MaxShards, shard)
		}
		return simulator.Task(cmd.Context(), c, f.Running, strings.Join(f.only, "\x00"), task, planned)
	})
}
