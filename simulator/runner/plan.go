package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"earlymark/harness/host"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/tune"
	"earlymark/simulator/campaign"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// A Run is a campaign's run together with what its plugin says of itself.
type Run struct {
	campaign.Run
	Description host.Description
	// Err is why the plugin could not describe itself. Every step of the run returns it.
	Err error
	// TrainOn is what the run trains on, and TuneOn what it is tuned on. Either may be nil.
	TrainOn, TuneOn *Set

	args  []string
	setup sdk.Setup
	// files is the digest of the plugin's files, and system the key of all that makes its scores
	// but a model and the test posts.
	files, system string
	manifest      *store.Manifest // of the trained folder
	// Either fixed or space is set, except for classification.
	fixed *schedule.Schedule
	space *tune.Space
}

// plan returns an error for bad input, and a run with an Err for a plugin's own failure.
func (r *Runner) plan(ctx context.Context, given campaign.Run) (*Run, error) {
	run := &Run{Run: given, args: given.Command}
	run.setup = sdk.Setup{
		Config: sdk.Config{Task: sdk.Task(r.Campaign.Task.Name), Options: run.Options},
		Seed:   r.Campaign.Seed, Classes: r.Data.classes(r.Campaign),
	}
	if run.Trained != "" {
		if err := r.adopt(run); err != nil {
			return nil, err
		}
	}
	if run.Seed != nil {
		run.setup.Seed = *run.Seed
	}
	if run.setup.Classes == nil {
		return nil, errors.New("nothing names the classes; add a [train] set, or classes = […] to the campaign")
	}
	if len(run.args) == 0 {
		if run.args = r.Bundled[strings.ToLower(run.Plugin)]; run.args == nil {
			return nil, fmt.Errorf("no bundled plugin is named %q (they are: %s); start your own with command = […]",
				run.Plugin, strings.Join(slices.Sorted(maps.Keys(r.Bundled)), ", "))
		}
	}
	d, err := r.describe(ctx, run)
	if _, refused := errors.AsType[*host.ConfigError](err); refused || errors.Is(err, host.ErrCannotConfine) {
		return nil, err
	}
	if run.Description, run.files = d.Description, d.files; err != nil {
		run.Err = failed("to start", err)
		return run, nil
	}
	if err := run.checkTrained(); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.planData(run), r.planSchedule(run)); err != nil {
		return nil, err
	}
	run.system = r.systemKey(run)
	return run, nil
}

// adopt takes from a trained folder what the run does not say itself.
func (r *Runner) adopt(run *Run) error {
	m, err := store.ReadManifest(run.Trained)
	if err != nil {
		return err
	}
	if m.Task != r.Campaign.Task {
		return fmt.Errorf("%s was trained for the task %q", run.Trained, m.Task)
	}
	if len(run.Command) == 0 {
		run.Plugin = cmp.Or(run.Plugin, m.Provenance.Plugin)
	}
	options := sdk.Options{}
	maps.Copy(options, m.Provenance.Options)
	maps.Copy(options, run.Options)
	run.manifest, run.setup.Options, run.setup.Seed, run.setup.Classes = &m, options, m.Provenance.Seed, m.Classes
	run.setup.Trained = true
	return nil
}

// checkTrained refuses a run that asks for another model than its trained folder holds.
func (run *Run) checkTrained() error {
	if run.manifest == nil {
		return nil
	}
	then, now := run.manifest.Provenance, run.provenance()
	if then.Plugin != now.Plugin {
		return fmt.Errorf("%s was trained by the plugin %q, not %q", run.Trained, then.Plugin, now.Plugin)
	}
	for _, name := range run.Description.TrainingOptions {
		if _, given := run.Options[name]; given && !reflect.DeepEqual(then.Options[name], now.Options[name]) {
			return fmt.Errorf("%s is trained already, so another value for the option %q would do nothing; remove it, or train again", run.Trained, name)
		}
	}
	return nil
}

func (r *Runner) planData(run *Run) error {
	train := r.Data.Train
	if train != nil && (run.TrainSubjects > 0 || run.Undersample > 0) {
		part := train.Collection
		if run.TrainSubjects > 0 {
			part = part.Sample(run.TrainSubjects, run.setup.Seed)
		}
		if run.Undersample > 0 {
			part = part.Undersample(run.Undersample, run.setup.Seed)
		}
		train = newSet(train.Name, part)
	}
	if run.Description.Trains && run.manifest == nil {
		if run.TrainOn = train; train == nil {
			return fmt.Errorf("%s needs training; add a [train] set, or trained = \"DIR\"", run.Description.Name)
		}
	}
	if run.Tune != "" {
		if run.TuneOn = r.Data.Validation; r.Campaign.TuneOnTrain {
			run.TuneOn = train
		}
		if !run.TuneOn.Truth().HasPositives() {
			return fmt.Errorf("the %s set has no positive subject to tune on; train on more, or add a [validation] set", run.TuneOn.Name)
		}
	}
	return nil
}

func (run *Run) provenance() result.Provenance {
	p := result.NewProvenance(result.FromReplay)
	p.Plugin, p.Version, p.Seed, p.Files = run.Description.Name, run.Description.Version, run.setup.Seed, run.files
	p.Options, _ = run.Description.Options.(map[string]any)
	return p
}
