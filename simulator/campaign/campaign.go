// Package campaign reads the TOML file that says what to evaluate on what.
//
// It is strict, because a campaign may run for hours: an unknown key, an unset variable or a value
// that cannot work is refused at once, by name.
package campaign

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
)

// A Campaign is a checked campaign file, with its paths resolved and its crossed runs spelled out.
type Campaign struct {
	// Path names the file in messages, and Dir is the folder that it is in.
	Path, Dir string
	Task      task.Task
	Seed      int64
	RankBy    string
	Params    metrics.Params
	// Classes names the classes where no training set does.
	Classes []string
	// Holdout is the share of training subjects kept for tuning; 0 with a validation set.
	Holdout float64
	// TuneOnTrain tunes each run on the subjects that it trained on.
	TuneOnTrain bool

	Train, Validation *Set // nil if there is none
	Tests             []Set
	Runs              []Run
	// Names are those of all the file's runs, whichever are kept.
	Names []string
}

// maxFile is the limit on a campaign file, in bytes.
const maxFile = 1 << 20

// Read reads a campaign file.
func Read(path string) (*Campaign, error) {
	text, err := textfile.Read(path, maxFile, nil)
	if err != nil {
		return nil, err
	}
	return Parse(path, string(text))
}

// Parse reads a campaign's text as if it lay at path.
func Parse(path, text string) (*Campaign, error) {
	top, order, err := decode(path, text)
	if err != nil {
		return nil, err
	}
	c := &Campaign{Path: path, Dir: filepath.Dir(path)}
	if err := c.read(newSection(top), order); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Errorf makes an error about the campaign.
func (c *Campaign) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", c.Path, fmt.Errorf(format, args...))
}

func (c *Campaign) read(top *section, order crossOrder) error {
	c.Task, _ = task.Find(top.choice("task", task.Names()...)) // the choice is always one of them
	c.Seed = top.whole("seed", 1)
	c.RankBy = top.text("rank_by", c.Task.RankBy)
	c.Classes = top.texts("classes")
	holdoutGiven := top.has("holdout")
	c.Holdout = top.share("holdout", 0.2)
	c.TuneOnTrain = top.choice("tune_on", "validation", "train") == "train"
	rules, train, validation := top.table("metrics"), top.table("train"), top.table("validation")
	tests, runs := top.tables("test"), top.tables("run")
	if err := top.done(); err != nil {
		return err
	}
	if err := c.readParams(rules); err != nil {
		return fmt.Errorf("[metrics]: %w", err)
	}
	if err := c.readSets(train, validation, tests); err != nil {
		return err
	}
	if c.Validation != nil || !c.Task.Rounds {
		if holdoutGiven && c.Holdout > 0 {
			return errors.New("holdout is for early detection without a [validation] set; remove it")
		}
		c.Holdout = 0
	}
	if err := c.readRuns(runs, order); err != nil {
		return err
	}
	c.Params = c.Params.Including(c.RankBy)
	measure, err := metrics.Find(c.Board("", collection.Truth{}).Measures(), c.RankBy)
	if err != nil {
		return fmt.Errorf("rank_by: %w", err)
	}
	c.RankBy = measure.Name
	return nil
}

func (c *Campaign) readParams(table map[string]any) error {
	s := newSection(table)
	c.Params = metrics.Official()
	c.Params.O = s.wholes("o", c.Params.O)
	c.Params.P = s.number("p", c.Params.P)
	if s.has("false_positive_cost") {
		c.Params.FalseAlarmCost = new(s.number("false_positive_cost", 0))
	}
	c.Params.Checkpoints = s.wholes("checkpoints", c.Params.Checkpoints)
	return errors.Join(s.done(), c.Params.Check())
}

// Board is an empty board under the campaign's rules.
func (c *Campaign) Board(name string, truth collection.Truth) result.Board {
	return result.Board{Name: name, Task: c.Task, Truth: truth, Params: c.Params, RankBy: c.RankBy, Seed: c.Seed, RulesOf: c.Path}
}

// Keep drops all runs but those named. A name also stands for the runs crossed from it.
func (c *Campaign) Keep(names []string) error {
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		if !slices.ContainsFunc(c.Runs, func(run Run) bool { return run.Name == name || run.group == name }) {
			return c.Errorf("has no run %q (it has: %s)", name, textfile.Some(c.Names))
		}
	}
	c.Runs = slices.DeleteFunc(c.Runs, func(run Run) bool { return !slices.Contains(names, run.Name) && !slices.Contains(names, run.group) })
	return nil
}
