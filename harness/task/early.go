package task

import (
	"io"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/submission"
	"earlymark/harness/trace"
)

// Early is early risk detection, as in eRisk. Each post gets one score, higher for more risk, and the
// first alert on a subject is final.
var Early = Task{&Kind{
	Name:    "early",
	Title:   "Early detection",
	Rounds:  true,
	Classes: collection.Binary(),
	CheckTruth: func(truth collection.Truth) error {
		if !truth.HasPositives() {
			return collection.ErrNoPositives
		}
		return nil
	},
	Decide: func(t *trace.Trace, s *schedule.Schedule, _ []string) Decisions {
		if s == nil {
			return Decisions{Alerts: t.Alerts()}
		}
		return Decisions{Alerts: s.Alerts(t)}
	},
	Measures: metrics.Params.Early,
	RankBy:   "flatency",
	Read:     submission.ReadLog,
	Write: func(w io.Writer, separator rune, ids []string, t *trace.Trace, d Decisions) error {
		return submission.WriteLog(w, separator, ids, t, d.Alerts)
	},
	Separator: '\t',
}}
