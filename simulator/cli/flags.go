package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"earlymark/harness/edition"
	"earlymark/harness/table"
	"earlymark/harness/task"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// values are those of the flags that several commands have.
type values struct {
	running simulator.Running
	only    []string
	scoring simulator.Scoring
	pick    simulator.Selection
	ranking simulator.Ranking
	layout  leaderboard.Layout

	published        []string
	publishedColumns table.Columns
	pivot            leaderboard.Pivot
	pivoted          bool
	// required names the flags that must not be empty.
	required []string
}

func (cmd *command) require(flags ...string) { cmd.required = append(cmd.required, flags...) }

// readFlags completes the values once the flags are parsed.
func (cmd *command) readFlags() error {
	for _, name := range cmd.required {
		if flag := cmd.Flag(name); flag.Value.String() == "" {
			return fmt.Errorf("--%s is missing: give %s", name, strings.ReplaceAll(flag.Usage, "`", ""))
		}
	}
	for _, name := range []string{"deadline", "prevalence", "shards"} { // to the library, 0 is none
		if cmd.Flags().Changed(name) && cmd.Flag(name).Value.String() == "0" {
			return fmt.Errorf("--%s must be above 0", name)
		}
	}
	if e := cmd.scoring.Rules.Edition; e != nil && !cmd.Flags().Changed("task") {
		cmd.scoring.Task = e.Task
	}
	if cmd.pivoted || cmd.pivot.Rows != nil || cmd.pivot.Columns != nil || cmd.pivot.Measures != nil {
		cmd.layout.Pivot = &cmd.pivot
	}
	cmd.ranking.Also = slices.Concat(cmd.layout.Measures, cmd.pivot.Measures)
	for _, path := range cmd.published {
		if err := cmd.ranking.ReadPublished(path, cmd.publishedColumns); err != nil {
			return err
		}
	}
	return nil
}

func (cmd *command) addFormat() {
	cmd.Flags().Var(&cmd.layout.Format, "format", render.List(render.Names(), "or"))
}

func (cmd *command) addColumns(columns *table.Columns, flag, of, example string) {
	cmd.Flags().Var(columns, flag, "the columns of "+of+", as `FIELD=HEADING,...` such as "+example)
}

// addInput adds the flags that say where the labels are, and which columns the files have.
func (cmd *command) addInput() {
	cmd.Flags().StringVar(&cmd.scoring.Truth, "truth", "", "the `file` of ids and gold labels")
	cmd.addColumns(&cmd.scoring.Columns, "input-columns", "the files given", "subject=nick")
	cmd.addColumns(&cmd.scoring.TruthColumns, "truth-columns", "the truth", "label=gold")
}

func (cmd *command) addTask() {
	cmd.Flags().TextVar(&cmd.scoring.Task, "task", task.All[0], "the `kind` of task: "+strings.Join(task.Names(), " or "))
	cmd.Flags().StringVar(&cmd.scoring.Label, "label", "", "the heading or number of the `column` that holds the gold labels")
}

func (cmd *command) addRules(rules *simulator.Rules) {
	number := func(value **float64) func(string) error {
		return func(text string) error {
			parsed, err := strconv.ParseFloat(text, 64)
			*value = &parsed
			return errors.Unwrap(err)
		}
	}
	cmd.Flags().Func("rules", "use the measures, constants and order of this `edition`, such as erisk-2026", func(name string) error {
		found, err := edition.Find(name)
		rules.Edition = &found
		return err
	})
	cmd.Flags().IntSliceVar(&rules.O, "o", nil, "ERDE's deadlines, in `posts` (eRisk: 5,50)")
	cmd.Flags().Func("p", "the `rate` at which the penalty for delay grows (eRisk: 0.0078)", number(&rules.P))
	cmd.Flags().Func("fp-cost", "ERDE's `cost` of a false positive (eRisk: the share of positives)", number(&rules.FalseAlarmCost))
	cmd.Flags().IntSliceVar(&rules.Checkpoints, "checkpoints", nil, "`rounds` after which rankings are measured (eRisk: 1,100,500,1000)")
}

// addStored adds the flags that pick stored runs and change how they are scored.
func (cmd *command) addStored() {
	cmd.addRules(&cmd.ranking.Rules)
	cmd.Flags().StringVar(&cmd.pick.Board, "board", "", "use only the board with this `name`")
	cmd.Flags().BoolVar(&cmd.pick.Earlier, "earlier", false, "add the earlier versions of runs, as bow@1, and of boards")
	cmd.Flags().IntVar(&cmd.ranking.Deadline, "deadline", 0, "count only the alerts within this many `posts`")
	cmd.Flags().Float64Var(&cmd.ranking.Prevalence, "prevalence", 0, "weigh the negatives so that positives are this `share`, such as 0.02")
}

func (cmd *command) addRanking() {
	cmd.Flags().StringVar(&cmd.ranking.RankBy, "rank-by", "", "rank by this `measure`, such as f1, erde50 or ndcg@10/100")
	cmd.Flags().StringArrayVar(&cmd.published, "published", nil, "list the published results in this `file` among the runs (repeatable)")
	cmd.addColumns(&cmd.publishedColumns, "published-columns", "the published tables", "run=System")
	cmd.Flags().BoolVar(&cmd.ranking.NoStatistics, "no-statistics", false, "leave out intervals and tests")
}

// addBoards adds the flags that say how boards are ranked and printed.
func (cmd *command) addBoards() {
	cmd.addRanking()
	cmd.addFormat()
	cmd.Flags().BoolVar(&cmd.layout.Details, "details", false, "add the paired tests, rank stability and every confusion matrix")
	cmd.Flags().StringSliceVar(&cmd.layout.Tables, "table", nil, "show only these `tables`: "+strings.Join(leaderboard.TableNames, ", "))
	cmd.Flags().StringSliceVar(&cmd.layout.Measures, "measures", nil, "show only these `measures`, in this order")
	cmd.Flags().BoolVar(&cmd.pivoted, "pivot", false, "show crossed runs as a pivot table")
	cmd.Flags().StringSliceVar(&cmd.pivot.Rows, "rows", nil, "the `axes` down the side of the pivot table")
	cmd.Flags().StringSliceVar(&cmd.pivot.Columns, "columns", nil, "the `axes` across the top of the pivot table")
	cmd.Flags().StringSliceVar(&cmd.pivot.Measures, "cells", nil, "the `measures` in the pivot table")
}

// addRunning adds the flags of every command that starts a campaign's plugins.
func (cmd *command) addRunning() {
	cmd.running.Progress = cmd.terminal
	cmd.Flags().StringVar(&cmd.running.Out, "out", "results", "the results `folder`")
	cmd.Flags().IntVarP(&cmd.running.Jobs, "jobs", "j", 0, "how many plugins work at a time (default one for each core)")
	cmd.require("out")
}

// addWork adds the flags that say what is to be done, and in how many pieces.
func (cmd *command) addWork() {
	cmd.Flags().IntVar(&cmd.running.Shards, "shards", 1, "split each replay into `N` parts by subject, where the plugin allows it")
	cmd.Flags().BoolVar(&cmd.running.Fresh, "fresh", false, "replay everything, reusing no stored trace")
}

// onCampaign makes the action of a command whose argument is a campaign, which it reads as the flags amend it.
func (cmd *command) onCampaign(do func(*campaign.Campaign) error) action {
	cmd.addRunning()
	cmd.Flags().StringArrayVar(&cmd.only, "run", nil, "only the run of this `name`; may be repeated")
	seed := cmd.Flags().Int64("seed", 0, "use this in place of the campaign's seed or seeds")
	cmd.Flags().BoolVar(&cmd.running.Unconfined, "unconfined", false, "run outside plugins with all your rights; the board marks them")
	cmd.Flags().BoolVar(&cmd.running.LogPosts, "log-posts", false, "keep the posts that plugins print in their logs")
	cmd.Flags().BoolVar(&cmd.running.Retrain, "retrain", false, "train and replay everything, reusing no stored model")
	return func(args []string) error {
		c, err := campaign.Read(args[0])
		if err == nil && cmd.Name() != "task" { // it takes one run, by its very name
			err = c.Keep(cmd.only)
		}
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("seed") {
			c.Seed, c.Seeds = *seed, []int64{*seed}
		}
		return do(c)
	}
}
