package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/schedule"
	"earlymark/harness/trace"
	"earlymark/harness/tune"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// planSchedule gives the run its schedule, or the search that finds it.
func (p *Plan) planSchedule(run *Run, declared schedule.Spec, grid tune.Grid) (err error) {
	if !p.Campaign.Task.Rounds {
		return nil
	}
	if usual := p.Campaign.Task.Schedule; usual != nil && !strings.EqualFold(declared.Kind, "plugin") {
		declared, grid = *usual, nil
	}
	var tuned *result.Tuning
	if m := run.manifest; m != nil && m.Schedule != nil {
		if declared = (schedule.Spec{Kind: m.Schedule.Kind.Name, Values: m.Schedule.Values}); run.Schedule.Values == nil {
			tuned = m.Provenance.Tuning
		}
	}
	kind := cmp.Or(run.Schedule.Kind, declared.Kind)
	if kind == "" && run.Kinds == nil {
		return errors.New(`the plugin declares no schedule; give one, such as schedule = { kind = "constant", threshold = 0.5 }`)
	}
	if run.Tune != "" {
		run.search = &tune.Search{Space: tune.Space{Kinds: run.Kinds, Fixed: run.Schedule.Values, Grid: run.Grid, Declared: grid}}
		if run.Kinds == nil {
			run.search.Space.Kinds = []string{kind}
		}
		run.search.Measure, err = p.Campaign.Task.Goal(p.Campaign.Params, run.Tune)
		return cmp.Or(err, run.search.Space.Check())
	}
	values := schedule.Values{}
	if run.Schedule.Kind == "" || len(run.Schedule.Values) == 0 && strings.EqualFold(run.Schedule.Kind, declared.Kind) {
		maps.Copy(values, declared.Values)
	}
	maps.Copy(values, run.Schedule.Values)
	fixed, err := schedule.New(kind, values)
	if err == nil {
		run.fixed = given(store.Key(fixed), Output{Schedule: &fixed, Tuning: tuned}, nil)
	}
	return err
}

func (run *Run) searchInputs(set *Set) Inputs {
	inputs := Inputs{"space": fmt.Sprint(run.search.Space), "measure": run.search.Measure.Name, "labels": store.Key(set.Truth().Labels)}
	if !slices.Equal(set.Classes, collection.Binary()) { // the labels are only indexes
		inputs["classes"] = store.Key(set.Classes)
	}
	return inputs
}

// tune finds the run's best schedule on its scores for a set.
func (p *Plan) tune(run *Run, s *split, scores *Step, set *Set) *Step {
	return p.add(run, s, &Step{
		Name: "tuning", Inputs: run.searchInputs(set), Needs: []*Step{scores},
		Do: func(ctx context.Context, job Job) (Output, error) {
			found, err := p.best(ctx, run, job.Needs[0].Trace, set.Truth())
			if err != nil {
				return Output{}, err
			}
			if note := found.EdgeNote(); note != "" && s.first {
				job.Notef("is tuned, but %s", note)
			}
			tuning := &result.Tuning{Measure: run.search.Measure.Name, On: set.Name, Schedules: found.Schedules}
			if !math.IsNaN(found.Value) {
				tuning.Value = &found.Value
			}
			return Output{Schedule: &found.Best, Tuning: tuning}, nil
		},
	})
}

// tuneApart gives the validation scores their alerts: those of each part come from the schedule that
// is best on the other parts. The best schedule's own figure on the subjects that chose it would flatter it.
func (p *Plan) tuneApart(run *Run, s *split, scores *Step, parts []part) *Step {
	return p.add(run, s, &Step{
		Name: "tuning for validation", Inputs: run.searchInputs(s.held).with(Inputs{"parts": fmt.Sprint(s.seed)}), Needs: []*Step{scores},
		Do: func(ctx context.Context, job Job) (Output, error) {
			out, scored := job.Needs[0], job.Needs[0].Trace
			out.Trace, out.TraceKey = new(*scored), ""
			out.Trace.Subjects = slices.Clone(scored.Subjects)
			for _, part := range parts {
				rest := s.held.Truth()
				rest.IDs, rest.Labels = pick(rest.IDs, part.rest), pick(rest.Labels, part.rest)
				found, err := p.best(ctx, run, scored.Pick(part.rest), rest)
				if err != nil {
					return Output{}, err
				}
				alerts := p.Campaign.Task.Decide(scored, &found.Best, nil).Alerts
				for _, i := range part.held {
					out.Trace.Subjects[i].Alert = alerts[i]
				}
				out.Tuning = &result.Tuning{Measure: run.search.Measure.Name, On: "the other parts", Schedules: found.Schedules}
			}
			return out, nil
		},
	})
}

func (p *Plan) best(ctx context.Context, run *Run, t *trace.Trace, truth collection.Truth) (tune.Result, error) {
	if !t.Finished {
		return tune.Result{}, errors.New("the replay to tune on is unfinished")
	}
	return p.Campaign.Task.Aim(*run.search, t, truth).Run(ctx)
}

func pick[T any](all []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}
