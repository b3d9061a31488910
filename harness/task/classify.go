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

func highestScore(t *trace.Trace, _ *schedule.Schedule, known []string) Decisions {
	return among(known, t.Classes, t.Predictions())
}

// among matches a run's own classes with the known ones in any letter case.
func among(known, own []string, predicted []int) Decisions {
	d := Decisions{Predicted: predicted, Classes: slices.Clone(known)}
	index := make([]int, len(own))
	for i, name := range own {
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
