package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"earlymark/harness/textfile"
	"earlymark/simulator/plan"
	"earlymark/simulator/store"
)

// A Status says whether a step's output is stored.
type Status struct {
	*plan.Step
	Stored bool
	// Why says what changed since the step was last done. It is empty for one that never was.
	Why string
	// After, if not nil, is the training that must come first.
	After *plan.Step
	// Time is how long a missing step should take, going by its run's earlier work, or 0 if there is none.
	Time time.Duration
}

// Survey lists the steps behind some goals whose outputs get stored, each once and after those that it
// needs. It starts no plugin.
func (e *Executor) Survey(goals []*plan.Step) (statuses []Status) {
	seen := map[*plan.Step]bool{}
	var visit func(step *plan.Step)
	visit = func(step *plan.Step) {
		if step == nil || seen[step] {
			return
		}
		seen[step] = true
		visit(step.Model)
		status, missing := Status{Step: step}, errMissing
		if model, err := e.modelOf(step); err != nil {
			status.After = step.Model
		} else if _, missing = e.look(step, model); missing == nil {
			status.Stored = true
		}
		if !status.Stored {
			for _, need := range step.Needs {
				visit(need)
			}
		}
		if !status.Stored && step.Plugin != nil {
			status.Why, status.Time = missing.Error(), e.forecast(step)
			if errors.Is(missing, errMissing) {
				status.Why = e.changes(step)
			}
		}
		if status.Stored || step.Plugin != nil {
			statuses = append(statuses, status)
		}
	}
	for _, goal := range goals {
		visit(goal)
	}
	return statuses
}

// modelOf gives a step's model, if that takes no work.
func (e *Executor) modelOf(step *plan.Step) (plan.Output, error) {
	if step.Model != nil && step.Model.Makes != "" {
		return e.look(step.Model, plan.Output{})
	}
	model, err := e.Outputs(context.Background(), step.Model)
	return model[0], err
}

// history lists what a step was when it was last done under its name, the latest first.
func (e *Executor) history(step *plan.Step) (refs []store.Reference) {
	for _, key := range e.ledger.Runs[step.Run.Name][step.Name] {
		if ref, err := e.Store.Reference(key); err == nil {
			refs = append(refs, ref)
		}
	}
	return refs
}

// changes compares a step's inputs with those that it last had.
func (e *Executor) changes(step *plan.Step) string {
	earlier := e.history(step)
	if earlier == nil {
		return ""
	}
	changes := step.Inputs.Changes(earlier[0].Inputs)
	if len(changes) > 1 { // the model's own step says why
		changes = slices.DeleteFunc(changes, func(change string) bool { return change == "the model changed" })
	}
	if len(changes) > 3 {
		changes = append(changes[:3], fmt.Sprint("and ", len(changes)-3, " more"))
	}
	return cmp.Or(strings.Join(changes, ", "), "what was stored is gone")
}

// Announce surveys some goals that are about to be worked on, and tells the user what is reused and
// why the rest is not.
func (e *Executor) Announce(goals []*plan.Step) []Status {
	statuses, told := e.Survey(goals), map[string]bool{}
	counts, reasons := map[bool]map[plan.Product]int{true: {}, false: {}}, map[string][]string{}
	for _, s := range statuses {
		counts[s.Stored][s.Makes]++
		if !s.Stored {
			e.cores.expect(s.Step)
			if names := s.Plugin.View.Withheld; names != nil && !told[s.Plugin.View.Dir] {
				told[s.Plugin.View.Dir] = true
				e.Display.Notef("beside the campaign, run %q sees code and not %s; if it reads any, list that under files", s.Run.Name, textfile.Some(names))
			}
		}
		if s.Why != "" && (s.After == nil || s.Why != "the model changed") && !slices.Contains(reasons[s.Why], s.Run.Name) {
			reasons[s.Why] = append(reasons[s.Why], s.Run.Name)
		}
	}
	e.Display.Linef("reused: %s; to make: %s", amount(counts[true]), amount(counts[false]))
	for _, why := range slices.Sorted(maps.Keys(reasons)) {
		e.Display.Linef("redone for %s: %s", textfile.Some(reasons[why]), why)
	}
	return statuses
}

func amount(counts map[plan.Product]int) string {
	var parts []string
	for _, product := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, textfile.Count(counts[product], string(product)))
	}
	return cmp.Or(strings.Join(parts, " and "), "nothing")
}

// Claim enters the plan's keys in the campaign's ledger, which keeps their outputs from the garbage
// collector and lets a later command say what changed.
func (e *Executor) Claim() error {
	keys := map[string]map[string]string{}
	for _, run := range e.Needed() {
		if run.Err == nil {
			keys[run.Name] = map[string]string{}
			for name, step := range run.Steps {
				keys[run.Name][name] = step.Key
			}
		}
	}
	return e.Store.UpdateLedger(e.Campaign.Path, e.Campaign.Names, keys, !e.Cluster)
}
