package runner

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"strings"

	"earlymark/harness/metrics"
	"earlymark/harness/replay"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/harness/tune"
	"earlymark/simulator/result"
)

// planSchedule settles the run's schedule, or the space to find it in.
func (r *Runner) planSchedule(run *Run) error {
	if r.Campaign.Task == task.Classify {
		return nil
	}
	declared := schedule.Spec{Kind: run.Description.Schedule.Kind, Values: run.Description.Schedule.Values}
	if m := run.manifest; m != nil && m.Schedule != nil {
		declared = schedule.Spec{Kind: m.Schedule.Kind.Name, Values: m.Schedule.Values}
	}
	given := run.Schedule
	kind := cmp.Or(given.Kind, declared.Kind)
	if kind == "" && run.Kinds == nil {
		return errors.New(`the plugin declares no schedule; give one, such as schedule = { kind = "constant", threshold = 0.5 }`)
	}
	if run.Tune != "" {
		run.space = &tune.Space{Kinds: run.Kinds, Fixed: given.Values, Grid: run.Grid, Declared: run.Description.Grid}
		if run.Kinds == nil {
			run.space.Kinds = []string{kind}
		}
		return run.space.Check()
	}
	values := schedule.Values{}
	if given.Kind == "" || len(given.Values) == 0 && strings.EqualFold(given.Kind, declared.Kind) {
		maps.Copy(values, declared.Values)
	}
	maps.Copy(values, given.Values)
	fixed, err := schedule.New(kind, values)
	run.fixed = &fixed
	return err
}

// schedule returns the run's schedule, and tunes it if the run asks for that.
func (r *Runner) schedule(ctx context.Context, run *Run) (*schedule.Schedule, *result.Tuning, error) {
	if run.space == nil {
		if m := run.manifest; m != nil && run.Schedule.Values == nil {
			return run.fixed, m.Provenance.Tuning, nil
		}
		return run.fixed, nil, nil
	}
	replayed, err := r.Trace(ctx, run, run.TuneOn, replay.Shard{})
	if err != nil {
		return nil, nil, err
	}
	measure, err := metrics.Find(r.Campaign.Params.Including(run.Tune).Decision(), run.Tune)
	if err != nil {
		return nil, nil, err
	}
	release, err := r.cores.take(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer release()
	search := tune.Search{Trace: replayed.Trace, Labels: run.TuneOn.Truth().Labels, Space: *run.space, Measure: measure}
	found, err := search.Run(ctx)
	if err != nil {
		return nil, nil, failed("in tuning", err)
	}
	if note := found.EdgeNote(); note != "" {
		r.Display.Notef("run %q: %s", run.Name, note)
	}
	tuning := &result.Tuning{Measure: measure.Name, On: run.TuneOn.Name, Schedules: found.Schedules}
	if !math.IsNaN(found.Value) {
		tuning.Value = &found.Value
	}
	return &found.Best, tuning, nil
}
