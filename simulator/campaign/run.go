package campaign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"earlymark/harness/combine"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/textfile"
	"earlymark/harness/tune"
	"earlymark/simulator/result"
)

// A Run is one system to evaluate.
type Run struct {
	Name, Team string
	// Plugin names a bundled plugin, and Command starts another. With Trained, both may be empty.
	Plugin  string
	Command []string
	Options sdk.Options
	// Dir, if set, is the plugin's own folder, where it starts. Files are further paths that it may read.
	Dir   string
	Files []string
	// Combine names the runs that this one is made of, in place of a plugin.
	Combine []string
	Method  combine.Method
	// Seed is nil where the campaign's applies.
	Seed *int64
	// Trained is a model folder to use in place of training.
	Trained string
	// TrainSubjects, if not 0, is how many subjects to train on.
	TrainSubjects int
	// Horizon, if not 0, is the last post on which the run may alert, and TrainPosts the last that it trains on.
	Horizon, TrainPosts int
	// Undersample, if not 0, is the share of positives to reach by dropping negative subjects.
	Undersample float64

	Schedule schedule.Spec
	// Tune names the measure to tune for, among Kinds if there are any and over Grid.
	Tune  string
	Kinds []string
	Grid  tune.Grid

	Timeout time.Duration
	Memory  int64
	Network bool
	// Cache gives the plugin a folder that lasts between runs.
	Cache bool
	// Env names the variables that the plugin gets besides the harmless ones. The values of Secrets are
	// no part of any key.
	Env, Secrets []string

	// Text spells out all that the file says of the run.
	Text string
	// Axes are the crossed values that the run stands for, and group is the name it was crossed from.
	Axes  []result.Axis
	group string
}

// maxRuns is the limit on a campaign's runs, once crossed.
const maxRuns = 2000

func (c *Campaign) readRuns(tables []map[string]any, order crossOrder) error {
	for i, table := range tables {
		s := newSection(table)
		name := s.text("name", "")
		if name == "" {
			return fmt.Errorf("[[run]] number %d needs a name", i+1)
		}
		variants, err := cross(s, order[i], maxRuns-len(c.Runs))
		if err != nil {
			return fmt.Errorf("run %q: %w", name, err)
		}
		for _, v := range variants {
			run, err := c.readRun(newSection(v.table))
			run.Name, run.group, run.Axes = name+v.suffix, name, v.axes
			run.Text = fmt.Sprint(v.table)
			if err != nil {
				return fmt.Errorf("run %q: %w", run.Name, err)
			}
			if slices.Contains(c.Names, run.Name) {
				return fmt.Errorf("two runs are named %q; give each a name of its own", run.Name)
			}
			c.Runs, c.Names = append(c.Runs, run), append(c.Names, run.Name)
		}
	}
	c.All = c.Runs
	for _, run := range c.Runs {
		if err := c.checkMembers(run, nil); err != nil {
			return fmt.Errorf("run %q: %w", run.Name, err)
		}
	}
	return nil
}

// checkMembers refuses a combination of runs that are not there, or that lead back to it.
func (c *Campaign) checkMembers(run Run, above []string) error {
	for i, name := range run.Combine {
		at := slices.Index(c.Names, name)
		switch {
		case at < 0:
			return fmt.Errorf("combine: there is no run %q (there are: %s)", name, textfile.Some(c.Names))
		case slices.Contains(above, name) || name == run.Name || slices.Contains(run.Combine[:i], name):
			return fmt.Errorf("combine: %q would be in it twice, or be a part of itself", name)
		}
		if err := c.checkMembers(c.All[at], append(slices.Clip(above), run.Name)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Campaign) readRun(s *section) (Run, error) {
	run := Run{
		Name: s.text("name", ""), Team: s.text("team", ""),
		Plugin: s.text("plugin", ""), Command: s.texts("command"), Options: s.table("options"),
		Trained:       c.resolve(s, s.text("trained", "")),
		TrainSubjects: int(s.whole("train_subjects", 0)), Undersample: s.share("undersample", 0),
		Horizon: int(s.whole("horizon", 0)), TrainPosts: int(s.whole("train_posts", 0)),
		Tune: s.text("tune", ""), Kinds: s.texts("kinds"), Grid: readGrid(s),
		Timeout: one(s, "timeout", 0, asDuration, `a time in quotes, such as "30s" or "5m"`),
		Memory:  one(s, "memory", 0, asBytes, `a size in quotes, such as "8GB"`),
		Network: s.flag("network"), Env: s.texts("env"), Secrets: s.texts("secrets"),
		Dir: c.resolve(s, s.text("dir", "")), Files: s.texts("files"), Combine: s.texts("combine"), Cache: s.flag("cache"),
	}
	for i, path := range run.Files {
		run.Files[i], _ = filepath.Abs(c.resolve(s, path)) // it fails only without a working folder
	}
	if method := s.text("method", combine.Methods[0].Name); run.Combine != nil {
		var err error
		if run.Method, err = combine.Find(method); err != nil {
			s.failf("%w", err)
		}
		for _, key := range []string{"plugin", "command", "options", "trained", "train_subjects", "train_posts", "horizon", "undersample", "seed", "dir", "files", "env", "secrets", "network", "timeout", "memory"} {
			if s.has(key) {
				s.failf("is made of other runs, so %s would do nothing; remove it", key)
			}
		}
	} else if s.has("method") {
		s.failf(`method is for a run with combine = ["…"]`)
	}
	if s.has("seed") {
		run.Seed = new(s.whole("seed", 0))
	}
	for i, word := range run.Command {
		run.Command[i] = expand(s, word)
	}
	if spec := s.table("schedule"); spec != nil {
		var err error
		if run.Schedule, err = schedule.ParseSpec(newSection(spec).values); err != nil {
			s.failf("%w", err)
		}
	}
	s.has("cross")
	if err := s.done(); err != nil {
		return run, err
	}
	if err := cmp.Or(c.checkSystem(run), c.checkTuning(run)); err != nil || run.Tune == "" {
		return run, err
	}
	c.Params = c.Params.Including(run.Tune)
	measure, err := c.Task.Goal(c.Params, run.Tune)
	if err != nil {
		return run, fmt.Errorf("tune must be a measure of decisions: %w", err)
	}
	run.Tune = measure.Name
	return run, nil
}

func (c *Campaign) checkSystem(run Run) error {
	_, err := json.Marshal(run.Options)
	switch {
	case run.Plugin != "" && len(run.Command) > 0:
		return errors.New("has both plugin and command; remove one")
	case run.Plugin == "" && len(run.Command) == 0 && run.Trained == "" && len(run.Combine) == 0:
		return errors.New(`needs plugin = "…" for a bundled plugin, command = ["…"] for your own, or combine = ["…"]`)
	case len(run.Command) == 0 && (run.Dir != "" || run.Files != nil):
		return errors.New(`dir and files are for a plugin of your own, with command = ["…"]`)
	case len(run.Command) == 0 && run.Cache:
		return errors.New(`cache is for a plugin of your own, with command = ["…"]`)
	case run.Dir != "" && !isFolder(run.Dir):
		return fmt.Errorf("dir: there is no folder %s", run.Dir)
	case slices.ContainsFunc(run.Secrets, func(name string) bool { return slices.Contains(run.Env, name) }):
		return errors.New("has a variable under both env and secrets; remove one")
	case len(run.Command) > 0 && run.Command[0] == "":
		return errors.New("the command's first word must name a program")
	case err != nil:
		return errors.New("the options' numbers must be finite")
	case run.TrainSubjects < 0 || run.TrainSubjects == 1:
		return errors.New("train_subjects must be at least 2")
	case run.Trained != "" && (run.TrainSubjects > 0 || run.Undersample > 0 || run.TrainPosts > 0):
		return errors.New("is trained already, so train_subjects, train_posts and undersample would do nothing; remove them")
	case run.Horizon < 0 || run.TrainPosts < 0:
		return errors.New("horizon and train_posts must be numbers of posts")
	case run.Horizon+run.TrainPosts > 0 && !c.Task.Rounds:
		return errors.New("horizon and train_posts are for early detection; remove them")
	case run.Undersample > 0 && !c.Task.Rounds:
		return errors.New("undersample is for early detection; remove it")
	case (run.Undersample > 0 || run.Combine != nil) && c.Task.Negative != nil:
		return fmt.Errorf("the task %s has neither undersample nor combine; remove it", c.Task)
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (c *Campaign) checkTuning(run Run) error {
	switch {
	case !c.Task.Rounds && (run.Tune != "" || run.Schedule.Values != nil):
		return errors.New("schedule and tune are for early detection; a classifier's highest score wins")
	case run.Tune == "" && (run.Grid != nil || run.Kinds != nil):
		return errors.New(`grid and kinds need a measure to tune for, such as tune = "erde50"`)
	case run.Kinds != nil && run.Schedule.Kind != "":
		return errors.New("has both kinds and a schedule's kind; remove one")
	case run.Tune == "":
		return nil
	case run.Combine != nil && c.TuneOnTrain:
		return errors.New(`a combination cannot be tuned with tune_on = "train"; use folds = 5`)
	case c.Trains == nil && (c.Validation == nil || c.TuneOnTrain):
		return errors.New("tuning never uses a test set; add a [validation] or [train] set")
	case c.Validation == nil && c.Holdout == 0 && c.Folds == 0 && !c.TuneOnTrain:
		return errors.New(`with holdout = 0 there is nothing to tune on; add a [validation] set, or tune_on = "train"`)
	}
	return nil
}

func readGrid(s *section) tune.Grid {
	table := s.table("grid")
	if table == nil {
		return nil
	}
	grid, g := tune.Grid{}, newSection(table)
	for name, value := range g.values {
		if text, ok := value.(string); ok {
			var err error
			if grid[name], err = tune.ParseValues(text); err != nil {
				s.failf("grid: %s: %w", name, err)
			}
		} else if grid[name], ok = listOf(asNumber)(value); !ok {
			s.failf(`grid: %s must be a list of numbers, or a range such as "0.2:1:0.05"`, name)
		}
	}
	return grid
}

func asDuration(value any) (time.Duration, bool) {
	text, _ := value.(string)
	duration, err := time.ParseDuration(text)
	return duration, err == nil && duration > 0
}

func asBytes(value any) (int64, bool) {
	text, _ := value.(string)
	size, err := humanize.ParseBytes(text)
	return int64(size), err == nil && size >= 1<<20 && size <= math.MaxInt64
}
