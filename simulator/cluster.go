package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"earlymark/simulator/campaign"
	"earlymark/simulator/execute"
	"earlymark/simulator/plan"
	"earlymark/simulator/render"
)

func (how Running) send(ctx context.Context, e *execute.Executor, goals []*plan.Step) error {
	if err := e.Claim(); err != nil {
		return err
	}
	command := func(step *plan.Step) string { return taskLine(e, step) }
	return e.Send(ctx, execute.Slurm{Command: command, Sbatch: how.Sbatch, Training: how.SbatchTrain}, goals)
}

// Tasks gives a line for sh for each missing step that can start now. The lines come with the failures of
// the runs that could not be planned.
func Tasks(ctx context.Context, c *campaign.Campaign, how Running) (lines []string, err error) {
	how.Cluster = true
	err = how.start(ctx, c, func(e *execute.Executor) error {
		for _, s := range e.Announce(e.Goals(all)) {
			if !s.Stored && s.After == nil {
				lines = append(lines, taskLine(e, s.Step))
			}
		}
		return cmp.Or(e.Claim(), failuresOf(e))
	})
	return lines, err
}

// taskLine works from any folder. Names are spelled as on a terminal, so that each task has one line.
func taskLine(e *execute.Executor, step *plan.Step) string {
	self, _ := os.Executable() // the plugins have been started with these paths
	campaign, _ := filepath.Abs(e.Campaign.Path)
	out, _ := filepath.Abs(e.Out)
	t := step.Task
	set := map[string]string{plan.Training: "--train", plan.Tuning: "--tuning", plan.Validating: "--validation"}[t.Set]
	words := []string{self, "task", campaign, "--out=" + out, "--run=" + render.Visible(step.Run.Name)}
	add := func(given bool, flag string) {
		if given {
			words = append(words, flag)
		}
	}
	add(true, cmp.Or(set, "--test="+render.Visible(t.Set)))
	add(t.Fold > 0, fmt.Sprint("--fold=", t.Fold))
	add(e.Fresh || e.Retrain, "--fresh")
	add(e.LogPosts, "--log-posts")
	add(e.Retrain && step.Makes == plan.Model, "--retrain")
	add(e.Campaign.Seeds != nil, fmt.Sprint("--seed=", t.Seed))
	add(t.Shards > 0, fmt.Sprintf("--shard=%d/%d", t.Shard, t.Shards))
	add(e.Unconfined, "--unconfined")
	add(true, "--planned="+step.Key[:12])
	for i, word := range words {
		words[i] = ShellWord(word)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellWord quotes a user's text for a command that they may paste.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Task does one step of a run for a command elsewhere. If planned is not empty, nothing is downloaded,
// and the step's key must begin with it.
func Task(ctx context.Context, c *campaign.Campaign, how Running, run string, task plan.Task, planned string) error {
	c.Runs = slices.DeleteFunc(slices.Clone(c.All), func(r campaign.Run) bool { return r.Name != run && render.Visible(r.Name) != run })
	if len(c.Runs) != 1 {
		return errors.New("a task must name one run in full")
	}
	how.Cluster, how.Prepared, how.Shards = true, planned != "", task.Shards
	task.Seed = c.Seed
	if task.Shards == 1 {
		task.Shard, task.Shards = 0, 0
	}
	if i := slices.IndexFunc(c.Tests, func(test campaign.Set) bool { return render.Visible(test.Name) == task.Set }); i >= 0 {
		task.Set = c.Tests[i].Name
	} else if task.Set == "" || task.Set[0] != 0 {
		_, err := c.Test(cmp.Or(task.Set, "\x00"))
		return err
	}
	return how.start(ctx, c, func(e *execute.Executor) error {
		r := e.Runs[0]
		step := r.Tasks[task]
		switch {
		case r.Err != nil:
			return failuresOf(e)
		case planned != "" && (step == nil || !strings.HasPrefix(step.Key, planned)):
			return c.Errorf("run %q is not what it was when the task was planned: the campaign, the data or the plugin's "+
				"files have changed since, or this machine has other programs, variables or downloads", r.Name)
		case step == nil && task.Set == plan.Training && task.Fold == 0:
			return nil // it needs no training
		case step == nil:
			return c.Errorf("run %q has no such task; `earlymark tasks` lists them, "+
				"and only a plugin whose subjects are independent has shards", r.Name)
		}
		if err := e.Task(ctx, step); err != nil {
			return runFailed(r.Name, err)
		}
		return nil
	})
}
