package task

import (
	"io"
	"slices"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/submission"
	"earlymark/harness/trace"
)

// Classify is the classification of single texts, as in TRAC. A text gets a score for each class, and
// the highest wins.
var Classify = Task{&Kind{
	Name:          "classify",
	Title:         "Classification",
	Labels:        collection.Labels{Classify: true},
	CheckTruth:    func(collection.Truth) error { return nil },
	ScorePerClass: true,
	Decide:        highestScore,
	Measures:      func(metrics.Params) []metrics.Measure { return metrics.Classify() },
	RankBy:        "weighted_f1",
	Read:          submission.ReadLabels,
	Write: func(w io.Writer, separator rune, ids []string, t *trace.Trace, _ Decisions) error {
		return submission.WriteLabels(w, separator, ids, t)
	},
	Separator: ',',
}}

// highestScore matches the run's classes with the known ones in any letter case.
func highestScore(t *trace.Trace, _ *schedule.Schedule, known []string) Decisions {
	d := Decisions{Predicted: t.Predictions(), Classes: slices.Clone(known)}
	index := make([]int, len(t.Classes))
	for i, name := range t.Classes {
		index[i] = slices.IndexFunc(d.Classes, func(class string) bool { return strings.EqualFold(class, name) })
		if index[i] < 0 {
			index[i], d.Classes = len(d.Classes), append(d.Classes, name)
		}
	}
	for i, class := range d.Predicted {
		d.Predicted[i] = index[class]
	}
	return d
}
