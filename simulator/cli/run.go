package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"earlymark/harness/host"
	"earlymark/runs"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/execute"
	"earlymark/simulator/plan"
	"earlymark/simulator/result"
)

func (cmd *command) run() action {
	cmd.Long = cmd.Short + ".\n\nModels and traces are kept in the results folder, so the same command does only what is\n" +
		"missing, and resumes after an interruption."
	cmd.Example = "  earlymark run campaign.toml\n  earlymark run campaign.toml --run bow --rank-by erde50 --format markdown"
	how, flags := &cmd.running, cmd.Flags()
	words := func(list *[]string) func(string) error {
		return func(text string) error { *list = append(*list, strings.Fields(text)...); return nil }
	}
	flags.StringVar(&cmd.pick.Board, "board", "", "print only the board with this `name`, such as validation")
	flags.IntVar(&how.Sample, "sample", 0, "make a trial on `N` subjects of each set, and store no board")
	flags.BoolVar(&how.SoFar, "so-far", false, "start no work, and rank interrupted replays as far as they got")
	flags.BoolVar(&how.Slurm, "slurm", false, "train and replay in Slurm jobs, over a shared file system")
	flags.Func("sbatch", "pass these `arguments` on to sbatch, as in --sbatch \"-p gpu --gres=gpu:1\"", words(&how.Sbatch))
	flags.Func("sbatch-train", "further sbatch `arguments` for the training jobs alone", words(&how.SbatchTrain))
	debug := flags.Bool("debug", false, "let breakpoint() stop in outside plugins, one at a time and without time limits")
	cmd.addWork()
	cmd.addBoards()
	cmd.addRules(&cmd.scoring.Rules)
	cmd.MarkFlagsMutuallyExclusive("debug", "slurm")
	return cmd.onCampaign(func(c *campaign.Campaign) error {
		if *debug { // progress comes as lines, since bars would draw over the prompt
			how.Debug, how.Jobs, how.Progress = host.NewConsole(cmd.InOrStdin(), cmd.stderr), 1, cmd.stderr
		}
		return cmd.runCampaign(c)
	})
}

func (cmd *command) runCampaign(c *campaign.Campaign) error {
	params, err := cmd.scoring.Rules.Apply(c.Params)
	if err != nil {
		return err
	}
	if e := cmd.scoring.Rules.Edition; e != nil {
		if err := e.Fits(c.Task); err != nil {
			return c.Errorf("%w", err)
		}
		c.RankBy = e.RankBy
	}
	c.Params = params.Including(c.RankBy)
	how, board := cmd.running, cmd.pick.Board
	if _, err := c.Test(board); err != nil && board != "" && board != result.ValidationName {
		return errors.New("--board must name a test set, or be validation")
	}
	if err := cmd.ranking.Check(cmd.layout, c.Boards()...); err != nil { // before hours of work
		return err
	}
	results, unstored := simulator.Run(cmd.Context(), c, how)
	if results == nil {
		return unstored
	}
	failed := results.Failed()
	results.Boards = results.Shown(board, c.Folds > 0)
	for i, b := range results.Boards { // being new, they have no earlier order to be compared with
		results.Boards[i].RankBy = cmp.Or(cmd.ranking.RankBy, b.RankBy)
	}
	err = cmp.Or(unstored, cmd.print(results))
	if how.Sample == 0 && !how.SoFar && unstored == nil && slices.ContainsFunc(results.Boards, result.Board.Labelled) {
		fmt.Fprintf(cmd.stderr, "\nFor figures and details: earlymark report %s\n", shellWord(how.Out))
	}
	return cmp.Or(err, failure(failed))
}

func (cmd *command) demo() action {
	cmd.Example = "  earlymark demo\n  earlymark demo --campaign > campaign.toml"
	source := cmd.Flags().Bool("campaign", false, "print the demo's campaign file, as a start for your own")
	cmd.addRunning()
	cmd.addBoards()
	return func([]string) error {
		if *source {
			_, err := fmt.Fprint(cmd.stdout, runs.Demo)
			return err
		}
		c, err := campaign.Parse("demo.toml", runs.Demo)
		if err != nil {
			return err
		}
		return cmd.runCampaign(c)
	}
}

func (cmd *command) plan() action {
	cmd.Example = "  earlymark plan campaign.toml"
	cmd.Flags().IntVar(&cmd.running.Sample, "sample", 0, "plan a trial on `N` subjects of each set")
	cmd.addWork()
	cmd.addFormat()
	return cmd.onCampaign(func(c *campaign.Campaign) error {
		steps, err := simulator.Plan(cmd.Context(), c, cmd.running)
		if steps == nil {
			return err
		}
		return cmp.Or(execute.WriteSurvey(cmd.stdout, cmd.layout.Format, steps), err)
	})
}

func (cmd *command) train() action {
	cmd.Long = cmd.Short + ".\n\nA run with trained = \"DIR\" replays it, on any machine and without the training set."
	cmd.Example = "  earlymark train campaign.toml --run bow/erde50 --to model"
	to := cmd.Flags().String("to", "", "the model `folder` to write")
	best := cmd.Flags().Bool("best", false, "take the run that is best on the validation board")
	cmd.require("to")
	return cmd.onCampaign(func(c *campaign.Campaign) error {
		fitted, err := simulator.Train(cmd.Context(), c, cmd.running, *to, *best)
		if err == nil && fitted.Schedule != nil {
			cmd.tell("wrote %s, with the schedule %v", *to, fitted.Schedule)
		} else if err == nil {
			cmd.tell("wrote %s", *to)
		}
		return err
	})
}

func (cmd *command) tasks() action {
	cmd.Long = "Print the commands of the tasks that are missing and can start now, one on a line.\n\n" +
		"A replay can start once its model is trained, so two passes do everything. Then `earlymark run`\n" +
		"with the same flags merges, tunes and ranks."
	cmd.Example = "  earlymark tasks campaign.toml --shards 8 | parallel"
	cmd.addWork()
	return cmd.onCampaign(func(c *campaign.Campaign) error {
		lines, err := simulator.Tasks(cmd.Context(), c, cmd.running)
		_, unwritten := fmt.Fprint(cmd.stdout, strings.Join(append(lines, ""), "\n"))
		return cmp.Or(err, unwritten)
	})
}

func (cmd *command) task() action {
	cmd.Long = cmd.Short + ".\n\nThis is what a Slurm job runs, and what `earlymark tasks` prints. It resumes, and does no harm\n" +
		"if it runs twice, even at once."
	cmd.Example = "  earlymark task campaign.toml --run bow --train\n  earlymark task campaign.toml --run bow --test test --shard 2/8"
	var task plan.Task
	flags := cmd.Flags()
	set := func(name string) func(string) error { return func(string) error { task.Set = name; return nil } }
	flags.BoolFunc("train", "train the run's model", set(plan.Training))
	flags.BoolFunc("tuning", "replay the set that the run is tuned on", set(plan.Tuning))
	flags.BoolFunc("validation", "replay the validation set, where the run is not tuned on it", set(plan.Validating))
	flags.StringVar(&task.Set, "test", "", "replay the test set of this `name`")
	flags.IntVar(&task.Fold, "fold", 0, "do so for the fold of this `number`")
	shard := flags.String("shard", "1/1", "replay only part `I/N` of the subjects")
	planned := flags.String("planned", "", "download nothing, and stop unless plugin and data have this `key`")
	flags.BoolVar(&cmd.running.Fresh, "fresh", false, "replay from the start, reusing no stored trace")
	cmd.MarkFlagsOneRequired("train", "tuning", "validation", "test")
	cmd.MarkFlagsMutuallyExclusive("train", "tuning", "validation", "test")
	cmd.MarkFlagsMutuallyExclusive("train", "shard")
	return cmd.onCampaign(func(c *campaign.Campaign) error {
		_, err := fmt.Sscanf(*shard+"\n", "%d/%d\n", &task.Shard, &task.Shards)
		if err != nil || task.Shard < 1 || task.Shard > task.Shards || task.Shards > plan.MaxShards {
			return fmt.Errorf("--shard must be like 2/8, from 1 and of at most %d, not %q", plan.MaxShards, *shard)
		}
		return simulator.Task(cmd.Context(), c, cmd.running, strings.Join(cmd.only, "\x00"), task, *planned)
	})
}
