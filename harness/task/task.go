// Package task defines the kinds of evaluation: what the labels are, what a run answers, how the
// answers become decisions, and what measures them.
//
// Other packages ask a task for the property that they need, and never which task it is. A new kind
// is then one file here, and a line in [All].
package task

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/table"
	"earlymark/harness/trace"
)

// All lists the tasks. The first is the default.
var All = []Task{Early, Classify, EarlyClasses}

// A Task is one of [All]. It is stored, printed and told to plugins as its name.
type Task struct{ *Kind }

// A Kind is the definition of a task.
type Kind struct {
	Name string
	// Title is the name as in a heading.
	Title string
	// Rounds says that subjects are histories, replayed a post at a time. Such a task has alerts,
	// schedules, tuning and [metrics.Params]. Without rounds, a subject is one text.
	Rounds bool
	// Classes are the labels where the task fixes them, and nil where each collection names its own.
	Classes []string
	// Labels says how a collection's labels are read.
	Labels collection.Labels
	// CheckTruth refuses labels on which the measures mean nothing.
	CheckTruth func(collection.Truth) error
	// ScorePerClass says that a post gets a score for each class, and not just one.
	ScorePerClass bool
	// Negative finds the class that is not at risk, where an alert names one of the others. It is nil elsewhere.
	Negative func(classes []string) int
	// Schedule, if set, takes the place of any that a plugin declares for its scores, since those are not what it reads.
	Schedule *schedule.Spec
	// Decide turns a run's answers into decisions about the known classes. The schedule is nil where
	// the run decides for itself.
	Decide func(t *trace.Trace, s *schedule.Schedule, known []string) Decisions

	Measures func(metrics.Params) []metrics.Measure
	// RankBy names the measure that ranks a board unless the user picks another.
	RankBy string

	// Read reads a submitted file, and Write writes one that reads back to the same measures.
	Read  func(path string, columns table.Columns, truth collection.Truth) (*trace.Trace, error)
	Write func(w io.Writer, separator rune, ids []string, t *trace.Trace, d Decisions) error
	// Separator is the usual one in a submitted file.
	Separator rune
}

// Decisions are what a run concluded about each subject.
type Decisions struct {
	// Alerts holds the round of each subject's alert, or 0. It is nil in a task without rounds.
	Alerts []int
	// Predicted holds each subject's class, as an index into Classes. It is nil in a task with one score a post.
	Predicted []int
	// Classes are the known ones, followed by any others that the run gives.
	Classes []string
}

// Names gives each subject's class by name, or nil where there are none.
func (d Decisions) Names() (names []string) {
	for _, class := range d.Predicted {
		names = append(names, d.Classes[class])
	}
	return names
}

// Find picks a task by its name, in any letter case.
func Find(name string) (Task, error) {
	for _, t := range All {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
	}
	return Task{}, fmt.Errorf("must be %s, not %q", strings.Join(Names(), " or "), name)
}

// Names lists the names of [All].
func Names() (names []string) {
	for _, t := range All {
		names = append(names, t.Name)
	}
	return names
}

// Measures lists the measures of all tasks, each once, with AUC at one checkpoint.
func Measures(params metrics.Params) (all []metrics.Measure) {
	for _, t := range All {
		for _, m := range metrics.Offering(t.Measures(params), "auc/100") {
			if _, err := metrics.Find(all, m.Name); err != nil {
				all = append(all, m)
			}
		}
	}
	return all
}

// Goal finds a measure that a schedule can be tuned for.
func (t Task) Goal(params metrics.Params, name string) (metrics.Measure, error) {
	all := metrics.Offering(t.Measures(params.Including(name)), name)
	return metrics.Find(slices.DeleteFunc(all, func(m metrics.Measure) bool { return m.Ranking != nil }), name)
}

// Scored gives the classes that a trace of the task has scores for: all of them, or nil for one score a post.
func (t Task) Scored(classes []string) []string {
	if t.ScorePerClass {
		return classes
	}
	return nil
}

func (t Task) String() string { return t.Name }

// MarshalText gives the task's name.
func (t Task) MarshalText() ([]byte, error) { return []byte(t.Name), nil }

// UnmarshalText finds the task by its name.
func (t *Task) UnmarshalText(name []byte) error {
	found, err := Find(string(name))
	if err == nil {
		*t = found
	}
	return err
}
