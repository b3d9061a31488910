package cli

import (
	"fmt"
	"math"
	"sync"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// An entry is a command: what declares it, how many arguments it takes, and its lines in the help.
type entry struct {
	declare     func(*command) action
	least, most int
	use, short  string
}

const many = math.MaxInt

var commands = []entry{
	{(*command).demo, 0, 0, "demo", "Run a generated campaign from start to finish, offline, in seconds"},
	{(*command).run, 1, 1, "run CAMPAIGN.toml", "Train, tune, replay and rank the runs of a campaign"},
	{(*command).plan, 1, 1, "plan CAMPAIGN.toml", "Show a campaign's steps: what is stored, why the rest is not, and the posts to score"},
	{(*command).check, 1, 1, "check CAMPAIGN.toml --expect FILE", "Test that a campaign's measures are still those of a committed file"},
	{(*command).train, 1, 1, "train CAMPAIGN.toml --to DIR", "Write a run's model folder, with its tuned schedule"},
	{(*command).tasks, 1, 1, "tasks CAMPAIGN.toml", "Print the commands of the tasks that can start now, for any job engine"},
	{(*command).task, 1, 1, "task CAMPAIGN.toml --run NAME (--train | --tuning | --validation | --test NAME)",
		"Do one training, or replay one shard, into a shared results folder"},

	{(*command).score, 0, many, "score --truth FILE LOG...", "Rank submitted files"},
	{(*command).tune, 1, many, "tune --truth FILE LOG", "Find the best schedule for a log of scores"},
	{(*command).measures, 0, 0, "measures", "Print the definition and source of each measure"},
	{(*command).inspect, 1, many, "inspect POSTS... | CAMPAIGN.toml", "Show how a collection is read: its columns, subjects, posts and split"},
	{(*command).synth, 0, 0, "synth --out DIR", "Write a made-up collection of any size"},

	{(*command).board, 1, many, "board DIR...", "Rank stored runs again, under the official rules or others"},
	{(*command).compare, 3, many, "compare DIR... RUN_A RUN_B", "Test whether two stored runs really differ"},
	{(*command).report, 1, many, "report DIR...", "Write a page to look at, and its figures as SVG and PDF"},
	{(*command).overview, 1, many, "overview DIR...", "Print an overview paper's tables by team: participation, decisions and rankings"},
	{(*command).packages, 1, many, "packages DIR...", "Write a folder for each team with its own results"},
	{(*command).export, 1, 2, "export DIR {RUN | --truth}", "Print a stored run as a decision log or a classifier's labels, or print the truth"},
	{(*command).gc, 1, 1, "gc DIR", "Remove the models and traces that nothing uses"},

	{(*command).serve, 1, 1, "serve CAMPAIGN.toml --teams FILE", "Serve a test set over the eRisk REST protocol"},
	{(*command).submit, 1, 1, "submit CAMPAIGN.toml --server URL", "Play a campaign's runs against an eRisk server"},
	{(*command).plugin, 0, 0, "plugin", "Start a plugin of your own, or check one"},
}

// A command is being declared, and later does its action.
type command struct {
	*cobra.Command
	*app
	values
}

// An action does a command, given its arguments.
type action func(args []string) error

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "earlymark",
		Short:         "Replay a test collection to classifiers and rank them as eRisk and TRAC do",
		Example:       "  earlymark demo\n  earlymark run campaign.toml",
		Version:       result.Build(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	for _, e := range commands {
		root.AddCommand(a.build(e))
	}
	return root
}

func (a *app) build(e entry) *cobra.Command {
	cmd := &command{Command: &cobra.Command{Use: e.use, Short: e.short}, app: a}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) < e.least || len(args) > e.most {
			return cmd.misused()
		}
		return nil
	}
	do := e.declare(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error { return cmd.readFlags() }
	cmd.RunE = func(_ *cobra.Command, args []string) error { return do(args) }
	for flag, words := range flagWords() {
		if flag == "format" && cmd.Name() == "export" {
			words = []string{"tsv", "csv"}
		} else if flag == "table" && cmd.Name() == "overview" {
			words = leaderboard.OverviewTables
		}
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // if it has the flag
	}
	return cmd.Command
}

func (cmd *command) misused() error {
	return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
}

// flagWords has, for the shell to complete, the values of those flags that take one of a few words.
var flagWords = sync.OnceValue(func() map[string][]string {
	measures := lo.Map(task.Measures(metrics.Official()), func(m metrics.Measure, _ int) string { return m.Name })
	return map[string][]string{
		"rank-by": measures, "metric": measures, "cells": measures, "measures": measures,
		"kind": lo.Map(schedule.Kinds(), func(kind *schedule.Kind, _ int) string { return kind.Name }),
		"task": task.Names(), "lang": {"go", "python"}, "format": render.Names(), "table": leaderboard.TableNames,
	}
})
