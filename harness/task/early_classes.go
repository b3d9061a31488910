package task

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/submission"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
)

// EarlyClasses is early detection with several classes, as in MentalRiskES. One class is not at risk,
// and an alert names one of the others. Each post gets a score for each class.
var EarlyClasses = Task{&Kind{
	Name:          "early-classes",
	Title:         "Early detection with several classes",
	Rounds:        true,
	Labels:        collection.Labels{Named: true},
	CheckTruth:    checkNegative,
	ScorePerClass: true,
	Negative:      negative,
	// It is above 0, so that equal scores raise no alert.
	Schedule: &schedule.Spec{Kind: "constant", Values: schedule.Values{"threshold": 1e-9}},
	Decide: func(t *trace.Trace, s *schedule.Schedule, known []string) Decisions {
		return classesAt(t, Early.Decide(lead(t, negative), s, nil).Alerts, known, negative)
	},
	Measures: func(p metrics.Params) []metrics.Measure { return append(metrics.OfClasses(), p.Decision()...) },
	RankBy:   "macro_f1",
	Read: func(path string, columns table.Columns, truth collection.Truth) (*trace.Trace, error) {
		return submission.ReadClassLog(path, columns, truth, negative(truth.Classes))
	},
	Write: func(w io.Writer, separator rune, ids []string, t *trace.Trace, d Decisions) error {
		return submission.WriteClassLog(w, separator, ids, t, d.Alerts, d.Names())
	},
	Separator: '\t',
}}

var negativeNames = []string{"none", "control", "negative", "0"}

func isNegative(class string) bool { return slices.Contains(negativeNames, strings.ToLower(class)) }

func negative(classes []string) int { return slices.IndexFunc(classes, isNegative) }

func checkNegative(truth collection.Truth) error {
	atRisk := slices.DeleteFunc(slices.Clone(truth.Classes), isNegative)
	if len(atRisk) == 0 || len(atRisk) != len(truth.Classes)-1 {
		return fmt.Errorf("the classes are %s, but there must be some at risk and just one that is not; name that one %s",
			textfile.Some(truth.Classes), strings.Join(negativeNames, " or "))
	}
	return nil
}
