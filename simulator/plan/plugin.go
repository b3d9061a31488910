package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"earlymark/harness/collection"
	"earlymark/harness/host"
	"earlymark/harness/option"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/view"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// A plugin is a command under one config, with what it says of itself and all that it can see.
type plugin struct {
	host.Description
	launch host.Launch
	config sdk.Config
}

// configKey stands for the config in a key, where an option of 1.0 is not one of 1.
func (pl *plugin) configKey() string {
	return store.Key(pl.config.Task, pl.config.Trained, option.Values(pl.config.Options))
}

// describe has the runs' plugins describe themselves and download. Views are taken only once all
// downloads are over, since one may add to another's.
func (p *Plan) describe(ctx context.Context) error {
	for _, pass := range []func(context.Context, *Run) error{p.prepare, p.complete} {
		var group errgroup.Group
		group.SetLimit(p.Jobs)
		runs := p.Needed()
		refusals := make([]error, len(runs))
		for i, run := range runs {
			group.Go(func() error {
				if run.Err != nil {
					return nil
				}
				if err := pass(ctx, run); errors.As(err, new(startError)) {
					run.Err = err
				} else if err != nil {
					refusals[i] = p.Campaign.Errorf("run %q: %w", run.Name, err)
				}
				return nil
			})
		}
		if err := cmp.Or(group.Wait(), context.Cause(ctx), cmp.Or(refusals...)); err != nil {
			return err
		}
	}
	return nil
}

// A startError is a plugin's own failure, as opposed to bad input.
type startError struct{ error }

func failedToStart(err error) error {
	if err == nil || errors.As(err, new(*host.ConfigError)) || errors.As(err, new(view.RefusalError)) || errors.Is(err, host.ErrCannotConfine) {
		return err
	}
	return startError{fmt.Errorf("failed to start: %w", err)}
}

func (p *Plan) prepare(ctx context.Context, run *Run) error {
	if run.Classes = p.Data.classes(p.Campaign); run.Members != nil {
		return nil
	}
	pl := &plugin{config: sdk.Config{Task: sdk.Task(p.Campaign.Task.Name), Options: run.Options}}
	if run.scorer = pl; run.Trained != "" {
		if err := p.adopt(run); err != nil {
			return err
		}
	}
	if run.Classes == nil {
		return errors.New("nothing names the classes; add a [train] set, or classes = […] to the campaign")
	}
	if task := p.Campaign.Task; task.Negative != nil {
		if err := task.CheckTruth(collection.Truth{Classes: run.Classes}); err != nil {
			return err
		}
	}
	outside := len(run.Command) > 0
	pl.launch = host.Launch{
		Args: run.Command, Dir: cmp.Or(run.Dir, p.Campaign.Dir), OwnDir: run.Dir != "", Files: run.Files, Site: p.site,
		Bundled: !outside, Unconfined: p.Unconfined && outside, Network: run.Network, Env: run.Env, Secrets: run.Secrets,
		Memory: run.Memory, Timeout: run.Timeout, Log: p.Store.LogPath(run.Name), LogPosts: p.LogPosts, Cache: run.Cache, Debug: p.Debug,
	}
	for name := range pl.config.Options {
		if _, given := run.Options[name]; !given {
			pl.launch.Inherited = append(pl.launch.Inherited, name)
		}
	}
	if !outside {
		if pl.launch.Args = p.Bundled[strings.ToLower(run.Plugin)]; pl.launch.Args == nil {
			return fmt.Errorf("no bundled plugin is named %q (they are: %s); start your own with command = […]",
				run.Plugin, strings.Join(slices.Sorted(maps.Keys(p.Bundled)), ", "))
		}
	}
	if err := p.download(ctx, run, pl); err != nil || !pl.Trains || run.Trained != "" {
		return failedToStart(err)
	}
	options := maps.Clone(pl.config.Options)
	maps.DeleteFunc(options, func(name string, _ any) bool { return slices.Contains(pl.ScoringOptions, name) })
	if run.trainer = pl; len(options) == len(pl.config.Options) {
		return nil
	}
	run.trainer = &plugin{launch: pl.launch, config: sdk.Config{Task: pl.config.Task, Options: options}}
	return failedToStart(p.download(ctx, run, run.trainer))
}

// download asks a plugin what it is, and lets it prepare.
func (p *Plan) download(ctx context.Context, run *Run, pl *plugin) error {
	if err := p.ask(ctx, pl, "before"); err != nil || !pl.Prepares || p.Prepared {
		return err
	}
	_, err := p.once(pl, "prepare", func() (_ host.Description, err error) {
		launch := pl.launch
		launch.Phase = host.Preparing
		process, err := host.Start(ctx, launch)
		if err == nil {
			task := p.Display.Start(run.Name + ": preparing")
			err = process.Prepare(ctx, pl.config, task.Update)
			process.Close()
			task.End(err)
		}
		return pl.Description, err
	})
	return err
}

// complete takes the plugins' final views, and checks the run against their descriptions.
func (p *Plan) complete(ctx context.Context, run *Run) error {
	if run.Members != nil {
		return p.planSchedule(run, run.Method.Schedule(len(run.Members)), nil)
	}
	for _, pl := range []*plugin{run.scorer, run.trainer} {
		if pl == nil {
			continue
		}
		if !pl.Prepares || p.Prepared {
			continue
		}
		if err := p.ask(ctx, pl, "after"); err != nil {
			return failedToStart(err)
		}
	}
	d := run.scorer.Description
	if p.Shards > 1 && !d.Independent {
		p.Display.Notef("run %q is replayed whole, since its plugin does not declare its subjects independent", run.Name)
	}
	return cmp.Or(run.checkTrained(), p.planSchedule(run, schedule.Spec{Kind: d.Schedule.Kind, Values: d.Schedule.Values}, d.Grid))
}

// ask gives a plugin its description, and the view that goes with that. A description follows from
// the view like any result, so a repeat need not wait for a plugin to import its libraries.
func (p *Plan) ask(ctx context.Context, pl *plugin, when string) (err error) {
	pl.Description, err = p.once(pl, when, func() (host.Description, error) {
		launch, err := pl.launch.Scan(pl.config, nil)
		if err != nil {
			return host.Description{}, err
		}
		key := store.Key(keyVersion, launch.View.Parts, launch.View.Dir, pl.configKey(), launch.Secrets)
		lasts := !launch.Bundled && !launch.Unconfined
		if d, err := store.ReadDescription[host.Description](p.Store, key); err == nil && lasts {
			return d, nil
		}
		d, err := launch.Describe(ctx, pl.config)
		if err == nil && lasts && launch.View.Changed() == "" {
			_ = p.Store.PutDescription(key, d) // without it, the plugin is asked again
		}
		return d, err
	})
	if err == nil {
		pl.launch, err = pl.launch.Scan(pl.config, &pl.Description)
	}
	return err
}

// once does something for all runs that have the same plugin and options.
func (p *Plan) once(pl *plugin, what string, do func() (host.Description, error)) (host.Description, error) {
	l := pl.launch
	key := store.Key(what, pl.configKey(), l.Args, l.Dir, l.OwnDir, l.Files, l.Env, l.Secrets, l.Timeout, l.Memory)
	first, _ := p.asked.LoadOrStore(key, sync.OnceValues(do))
	return first.(func() (host.Description, error))()
}

// setup gives what one of a run's plugins is told, and the inputs that stand for the plugin so set up.
// It is the one definition of a system's identity.
func (run *Run) setup(pl *plugin, seed int64) (sdk.Setup, Inputs) {
	setup := sdk.Setup{Config: pl.config, Classes: run.Classes}
	inputs := Inputs{"plugin": pl.Name, "version": pl.Version, "task": string(setup.Task), "the list of classes": fmt.Sprintf("%q", setup.Classes)}
	if !pl.IgnoresSeed {
		setup.Seed = run.seed(seed)
		inputs["seed"] = fmt.Sprint(setup.Seed)
	}
	for _, options := range []map[string]any{pl.Options, pl.config.Options} {
		for name, value := range options {
			text, _ := option.Marshal(value) // the plugin has been sent it
			inputs["option "+name] = string(text)
		}
	}
	if l := pl.launch; !l.Bundled {
		inputs["confinement"] = fmt.Sprint("unconfined ", l.Unconfined, ", network ", l.Network)
		inputs["the list of secrets"] = strings.Join(l.Secrets, " ")
	}
	return setup, inputs.with(pl.launch.View.Parts)
}

func (run *Run) seed(campaigns int64) int64 {
	switch {
	case run.Seed != nil:
		return *run.Seed
	case run.manifest != nil:
		return run.manifest.Provenance.Seed
	}
	return campaigns
}

func (run *Run) provenance(pl *plugin, seed int64) result.Provenance {
	p := result.NewProvenance(result.FromReplay)
	p.Plugin, p.Version, p.Seed, p.Options = pl.Name, pl.Version, run.seed(seed), pl.Options
	p.Cache = run.Cache
	if parts := pl.launch.View.Parts; len(parts) > 0 {
		p.Files = store.Key(parts)
	}
	return p
}

// assign makes a step one for the plugin. A plugin that downloads is taken for a heavy one.
func (pl *plugin) assign(step *Step, phase host.Phase) {
	step.Plugin, step.Lane = new(pl.launch), step.Inputs.Key()
	step.Plugin.Phase = phase
	if pl.Trains {
		step.Weight = 1
	}
	if pl.Prepares {
		step.Weight, step.Lane = 2, store.Key(pl.launch.Args, pl.configKey(), step.Task.Shard)
	}
}

// Live gives what it takes to score posts that come from elsewhere: a step without work of its own,
// whose key and model identify the system, and the setup to load.
func (r *Replicate) Live() (*Step, sdk.Setup) {
	setup, inputs := r.Run.setup(r.Run.scorer, r.Seed)
	step := &Step{Run: r.Run, Inputs: inputs, Key: inputs.Key(), Model: r.Model}
	r.Run.scorer.assign(step, host.Replaying)
	return step, setup
}
