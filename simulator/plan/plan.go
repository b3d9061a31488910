// Package plan compiles a campaign to a graph of keyed steps.
//
// The graph is data, and the only place that knows what depends on what: running here or on a
// cluster, saying why something is redone, and collecting garbage all read it. A step's key is made of
// its own inputs and no others, so runs that differ only in schedule share a model and a trace.
// Bad input stops a campaign here, before any work; a plugin that fails takes only its own run with it.
package plan

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"earlymark/harness/host"
	"earlymark/harness/view"
	"earlymark/simulator/campaign"
	"earlymark/simulator/progress"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Options are how a campaign is carried out, beside what its file says.
type Options struct {
	// Out is the results folder, and Private any other that no plugin may see.
	Out     string
	Private []string
	// Bundled gives the command of each bundled plugin, by name.
	Bundled map[string][]string
	Display *progress.Display
	// Jobs is how many plugins may work at a time; 0 means one for each core.
	Jobs int
	// Unconfined runs outside plugins with all the user's rights.
	Unconfined bool
	// Debug, if not nil, is where the debuggers of outside plugins talk to the user.
	Debug *host.Console
	// LogPosts leaves the posts that plugins print in their logs.
	LogPosts bool
	// Shards splits each replay by subject, where the plugin's subjects are independent.
	Shards int
	// Sample, if not 0, keeps this many subjects of each set.
	Sample int
	// Prepared says that the plugins have their downloads, so that a machine without a network will do.
	Prepared bool
}

// A Plan is a campaign whose data is loaded and whose plugins have described themselves.
type Plan struct {
	Options
	Campaign *campaign.Campaign
	Store    *store.Store
	Data     *Data
	// Boards have no runs yet. They are the test sets' and then, if there is one, the validation board.
	Boards []result.Board
	// Runs are the chosen ones, in the campaign's order.
	Runs []*Run

	site   *view.Site
	needed map[string]*Run // the chosen runs and those that they combine
	steps  map[string]*Step
	asked  sync.Map // of func() (host.Description, error)
}

// Compile loads a campaign's data and checks its runs against their plugins. An error is bad input.
func Compile(ctx context.Context, c *campaign.Campaign, options Options) (p *Plan, err error) {
	if len(c.Runs) == 0 {
		return nil, c.Errorf("has no [[run]]")
	}
	p = &Plan{Options: options, Campaign: c, needed: map[string]*Run{}, steps: map[string]*Step{}}
	p.Jobs = cmp.Or(p.Jobs, runtime.GOMAXPROCS(0))
	if p.Data, err = Load(c, p.Sample, p.Display); err != nil {
		return nil, err
	}
	if p.Store, err = store.Create(p.Out); err != nil {
		return nil, err
	}
	var plugins []view.Request
	for _, run := range c.All {
		if len(run.Command) > 0 {
			plugins = append(plugins, view.Request{Command: run.Command, Dir: cmp.Or(run.Dir, c.Dir), OwnDir: run.Dir != ""})
		}
	}
	p.site = view.NewSite(filepath.Join(c.Dir, filepath.Base(c.Path)), p.Data.Paths, append([]string{p.Out}, p.Private...), plugins)
	for _, run := range c.Runs {
		p.Runs = append(p.Runs, p.need(run.Name))
	}
	if err := p.describe(ctx); err != nil {
		return nil, err
	}
	for _, test := range p.Data.Tests {
		p.Boards = append(p.Boards, test.Board(c))
	}
	splits, err := p.Data.splits(c)
	if err != nil {
		return nil, err
	}
	if held := splits[0].held; held != nil && c.Task.CheckTruth(held.Truth()) == nil {
		b := held.Board(c)
		b.Name, b.Validation = result.ValidationName, true
		for slices.ContainsFunc(c.Tests, func(test campaign.Set) bool { return test.Name == b.Name }) {
			b.Name += "-holdout"
		}
		p.Boards = append(p.Boards, b)
	}
	p.noteSeeds(splits)
	for _, run := range p.Runs {
		for _, s := range splits {
			r, err := p.replicate(run, s)
			if err != nil {
				return nil, c.Errorf("run %q: %w", run.Name, err)
			}
			run.Replicates = append(run.Replicates, r)
		}
	}
	return p, nil
}

// noteSeeds says where seeds do less than it may seem.
func (p *Plan) noteSeeds(splits []*split) {
	crossesSeeds := func(run *Run) bool {
		return slices.ContainsFunc(run.Axes, func(axis result.Axis) bool { return axis.Name == "seed" })
	}
	if i := slices.IndexFunc(p.Runs, crossesSeeds); i >= 0 && len(splits) == 1 && p.Data.Train != nil && splits[0].held != p.Data.Validation {
		p.Display.Notef("run %q: a crossed seed goes to the plugin alone, and the split does not vary; "+
			"seeds = […] at the top repeats that too", p.Runs[i].Name)
	}
	if len(splits) > 1 && p.Data.Train != nil && p.Campaign.Holdout > 0 {
		p.Display.Notef("each seed holds out other subjects, so the validation board has only the first; with folds = 5 it has all")
	}
}

// need gives the run of a name, and sees to it that those which it combines are planned too.
func (p *Plan) need(name string) *Run {
	if p.needed[name] == nil {
		given := p.Campaign.All[slices.IndexFunc(p.Campaign.All, func(run campaign.Run) bool { return run.Name == name })]
		run := &Run{Run: given, Steps: map[string]*Step{}, Tasks: map[Task]*Step{}, done: map[*split]*Replicate{}}
		p.needed[name] = run
		for _, member := range given.Combine {
			run.Members = append(run.Members, p.need(member))
		}
	}
	return p.needed[name]
}

// Needed lists the chosen runs and those that they combine, in the campaign's order.
func (p *Plan) Needed() (runs []*Run) {
	for _, run := range p.Campaign.All {
		if p.needed[run.Name] != nil {
			runs = append(runs, p.needed[run.Name])
		}
	}
	return runs
}

// Goals lists the steps that put the runs on the boards that are wanted.
func (p *Plan) Goals(wanted func(result.Board) bool) (goals []*Step) {
	for _, run := range p.Runs {
		for _, r := range run.Replicates {
			for i, answer := range r.Answers {
				if wanted(p.Boards[i]) {
					goals = append(goals, answer.Schedule, answer.Trace)
				}
			}
		}
	}
	return goals
}

// Declarations gives each of the campaign's runs, chosen or not, a digest of what the campaign says of it
// and of the subjects that it learns from. Stored results under another are out of date.
func (p *Plan) Declarations() map[string]string {
	c := p.Campaign
	common := []any{c.AllSeeds(), c.Folds, c.Holdout, c.TuneOnTrain, p.Data.groups}
	for _, set := range []*Set{p.Data.Train, p.Data.Validation} {
		if set != nil {
			common = append(common, set.digest, set.Truth().Labels)
		}
	}
	shared, digests := store.Key(common...), map[string]string{}
	var digest func(name string) string
	digest = func(name string) string {
		if digests[name] == "" {
			run := c.All[slices.Index(c.Names, name)]
			parts := []any{shared, run.Text}
			for _, member := range run.Combine {
				parts = append(parts, digest(member))
			}
			digests[name] = store.Key(parts...)[:12]
		}
		return digests[name]
	}
	for _, name := range c.Names {
		digest(name)
	}
	return digests
}
