package plan

import (
	"cmp"
	"fmt"
	"maps"

	"earlymark/harness/sdk"
	"earlymark/simulator/store"
)

// adopt takes from a trained folder what the run does not say itself.
func (p *Plan) adopt(run *Run) error {
	m, err := store.ReadManifest(run.Trained)
	if err != nil {
		return err
	}
	if m.Task != p.Campaign.Task {
		return fmt.Errorf("%s was trained for the task %q", run.Trained, m.Task)
	}
	digest, _, err := store.Digest(run.Trained)
	if err != nil {
		return err
	}
	if len(run.Command) == 0 {
		run.Plugin = cmp.Or(run.Plugin, m.Provenance.Plugin)
	}
	options := sdk.Options{}
	maps.Copy(options, m.Provenance.Options)
	maps.Copy(options, run.Options)
	run.scorer.config.Options, run.scorer.config.Trained = options, true
	run.Horizon = cmp.Or(run.Horizon, m.Horizon)
	run.manifest, run.Classes = &m, m.Classes
	run.trained = given(digest, Output{Dir: run.Trained, Digest: digest, Training: m.Cost}, nil)
	return nil
}

// checkTrained refuses a run that asks for another model than its trained folder holds.
func (run *Run) checkTrained() error {
	if run.manifest == nil {
		return nil
	}
	then, now := run.manifest.Provenance, run.provenance(run.scorer, 0)
	if then.Plugin != now.Plugin {
		return fmt.Errorf("%s was trained by the plugin %q, not %q", run.Trained, then.Plugin, now.Plugin)
	}
	for _, name := range run.scorer.TrainingOptions {
		// To a key, 3.0 is 3, which is how a manifest may have it.
		if _, given := run.Options[name]; given && store.Key(then.Options[name]) != store.Key(now.Options[name]) {
			return fmt.Errorf("%s is trained already, so another value for the option %q would do nothing; remove it, or train again", run.Trained, name)
		}
	}
	if !run.scorer.Trains {
		run.trained = nil
	}
	return nil
}
