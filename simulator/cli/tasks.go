package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/simulator/runner"
)

func (a *app) tasksCommand() *cobra.Command {
	var how running
	cmd := &cobra.Command{
		Use:   "tasks CAMPAIGN.toml",
		Short: "Print the commands of the tasks that can start now, for any job engine",
		Long: "Print the commands of the tasks that are missing and can start now, one on a line.\n\n" +
			"A replay can start once its model is trained, so two passes do everything. Then `earlymark run`\nwith the same flags merges, tunes and ranks.",
		Example: "  earlymark tasks campaign.toml --shards 8 | parallel",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := how.read(args[0])
			if err == nil {
				err = how.cluster.settle(&how.Options)
			}
			if err != nil {
				return err
			}
			var commands, failures strings.Builder
			err = a.withRunner(cmd.Context(), c, &how, func(r *runner.Runner) error {
				lines, err := newTaskLines(r, &how)
				for _, task := range r.Tasks(cmd.Context()) {
					if task.Set == nil || r.HasModel(task.Run) {
						fmt.Fprintln(&commands, lines.of(task))
					}
				}
				for _, run := range r.Runs {
					if run.Err != nil {
						fmt.Fprintf(&failures, "run %q %v\n", run.Name, run.Err)
					}
				}
				return err
			})
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(a.stdout, commands.String())
			return a.failIf(failures.String(), err)
		},
	}
	how.register(cmd)
	how.registerChoice(cmd)
	how.registerShards(cmd)
	return cmd
}

// taskLines words tasks as commands that work from any folder.
type taskLines struct {
	self, campaign, out string
	flags               []string
}

func newTaskLines(r *runner.Runner, how *running) (l taskLines, err error) {
	var errs [3]error
	l.self, errs[0] = os.Executable()
	l.campaign, errs[1] = filepath.Abs(r.Campaign.Path)
	l.out, errs[2] = filepath.Abs(r.Out)
	if how.changed("seed") {
		l.flags = append(l.flags, fmt.Sprint("--seed=", how.seed))
	}
	for flag, given := range map[string]bool{"--fresh": r.Fresh, "--unconfined": r.Unconfined, "--log-posts": r.LogPosts} {
		if given {
			l.flags = append(l.flags, flag)
		}
	}
	slices.Sort(l.flags)
	return l, errors.Join(errs[:]...)
}

func (l taskLines) of(task runner.Task) string {
	words := []string{l.self, "task", l.campaign, "--out=" + l.out, "--run=" + task.Run.Name}
	switch task.Set {
	case nil:
		words = append(words, "--train")
	case task.Run.TuneOn:
		words = append(words, "--tuning")
	default:
		words = append(words, "--test="+task.Set.Name)
	}
	if !task.Shard.Whole() {
		words = append(words, fmt.Sprintf("--shard=%d/%d", task.Shard.Index+1, task.Shard.Count))
	}
	words = slices.Concat(words, l.flags, []string{"--planned=" + task.Key()})
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}
