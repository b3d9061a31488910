// Package campaign reads the TOML file that says what to evaluate on what.
//
// It is strict, because a campaign may run for hours: an unknown key, an unset variable or a value
// that cannot work is refused at once, by name.
package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/edition"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
)

// A Campaign is a checked campaign file, with its paths resolved and its crossed runs spelled out.
type Campaign struct {
	// Path names the file in messages, and Dir is where its paths start: its folder, unless it names another.
	Path, Dir string
	Task      task.Task
	Seed      int64
	// Seeds, if not nil, repeats everything under each. Seed is then the first.
	Seeds  []int64
	RankBy string
	Params metrics.Params
	// Classes names the classes where no training set does.
	Classes []string
	// Holdout is the share of training subjects kept for tuning; 0 with a validation set.
	Holdout float64
	// Folds, if not 0, is how many parts of the training subjects are held out in turn.
	Folds int
	// Overlap says what to do with subjects that are in two sets. Empty refuses all but chance repeats.
	Overlap string
	// TuneOnTrain tunes each run on the subjects that it trained on.
	TuneOnTrain bool

	Trains, Tests []Set
	Validation    *Set // nil if there is none
	// Runs are the chosen ones among All.
	Runs, All []Run
	// Names are those of all the file's runs, whichever are kept.
	Names []string
}

// The values of Overlap.
const (
	RefuseOverlap = "refuse"
	DropOverlap   = "drop"
	AllowOverlap  = "allow"
)

// The limits on seeds, on folds, and on a file's bytes.
const maxSeeds, maxFolds, maxFile = 100, 100, 1 << 20

// AllSeeds lists the seeds that the campaign runs under.
func (c *Campaign) AllSeeds() []int64 {
	if c.Seeds == nil {
		return []int64{c.Seed}
	}
	return c.Seeds
}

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
	c.readRules(top)
	c.Seed = top.whole("seed", 1)
	c.Dir = c.resolve(top, top.text("paths_from", "."))
	c.RankBy = top.text("rank_by", c.RankBy)
	c.Classes = top.texts("classes")
	c.Seeds, c.Folds = one(top, "seeds", nil, listOf(as[int64]), "a list of whole numbers"), int(top.whole("folds", 0))
	if top.has("overlap") {
		c.Overlap = top.choice("overlap", RefuseOverlap, DropOverlap, AllowOverlap)
	}
	c.Holdout = top.share("holdout", 0.2)
	c.TuneOnTrain = top.choice("tune_on", "validation", "train") == "train"
	rules, validation := top.table("metrics"), top.table("validation")
	trains, tests, runs := top.tables("train"), top.tables("test"), top.tables("run")
	if err := top.done(); err != nil {
		return err
	}
	top.within("[metrics]", rules, c.readParams)
	c.Trains, c.Tests = c.readSets(top, "[train]", "train", trains...), c.readSets(top, "[[test]]", "test", tests...)
	if validation != nil {
		c.Validation = &c.readSets(top, "[validation]", "validation", validation)[0]
	}
	if err := cmp.Or(top.err, c.checkSplits(top)); err != nil {
		return err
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

// checkSplits refuses two ways of saying what is held out, or under which seed.
func (c *Campaign) checkSplits(top *section) error {
	holdout := top.has("holdout") && c.Holdout > 0
	grouped := slices.ContainsFunc(c.Trains, func(set Set) bool { return set.Groups != "" })
	distinct := len(slices.Compact(slices.Sorted(slices.Values(c.Seeds))))
	switch {
	case top.has("seeds") && top.has("seed"):
		return errors.New("has both seed and seeds; remove one")
	case top.has("seeds") && (distinct == 0 || distinct > maxSeeds || distinct < len(c.Seeds)):
		return fmt.Errorf("seeds must list from 1 to %d different numbers", maxSeeds)
	case top.has("folds") && (c.Folds < 2 || c.Folds > maxFolds):
		return fmt.Errorf("folds must be from 2 to %d", maxFolds)
	case c.Folds > 0 && c.Trains == nil:
		return errors.New("folds divides the training subjects; add a [train] set")
	case c.Folds > 0 && (holdout || c.Validation != nil || c.TuneOnTrain):
		return errors.New(`folds takes the place of holdout, [validation] and tune_on = "train"; remove one or the other`)
	case grouped && c.Folds == 0:
		return errors.New("groups keeps related subjects in one fold; add folds = 5")
	case holdout && (c.Validation != nil || !c.Task.Rounds):
		return errors.New("holdout is for early detection without a [validation] set; remove it")
	}
	if c.Validation != nil || !c.Task.Rounds || c.Folds > 0 {
		c.Holdout = 0
	}
	c.Seed = c.AllSeeds()[0]
	return nil
}

// readRules takes from the edition what the campaign's other keys may then change.
func (c *Campaign) readRules(top *section) {
	rules := edition.Default(c.Task)
	if top.has("rules") {
		named, err := edition.Find(top.text("rules", ""))
		if err == nil && top.has("task") {
			err = named.Fits(c.Task)
		}
		if err == nil {
			rules = named
		} else {
			top.failf("%w", err)
		}
	}
	c.Task, c.RankBy, c.Params = rules.Task, rules.RankBy, rules.Params()
}

func (c *Campaign) readParams(s *section) {
	c.Params.O = s.wholes("o", c.Params.O)
	c.Params.P = s.number("p", c.Params.P)
	if s.has("false_positive_cost") {
		c.Params.FalseAlarmCost = new(s.number("false_positive_cost", 0))
	}
	c.Params.Checkpoints = s.wholes("checkpoints", c.Params.Checkpoints)
	s.err = cmp.Or(s.err, c.Params.Check())
}

// Board is an empty board under the campaign's rules.
func (c *Campaign) Board(name string, truth collection.Truth) result.Board {
	return result.Board{Name: name, Task: c.Task, Truth: truth, Params: c.Params, RankBy: c.RankBy, Seed: c.Seed, RulesOf: c.Path}
}

// Boards outlines what a run will show: a board for each test set, or else the validation board. They have
// no truth, and their runs only names and axes.
func (c *Campaign) Boards() (boards []result.Board) {
	tests := c.Tests
	if tests == nil {
		tests = []Set{{Name: result.ValidationName}}
	}
	for _, test := range tests {
		b := c.Board(test.Name, collection.Truth{})
		for _, run := range c.Runs {
			b.Runs = append(b.Runs, result.Entry{Name: run.Name, Axes: run.Axes})
		}
		boards = append(boards, b)
	}
	return boards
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
	c.Runs = slices.DeleteFunc(slices.Clone(c.Runs), func(run Run) bool {
		return !slices.Contains(names, run.Name) && !slices.Contains(names, run.group)
	})
	return nil
}
