package store

import (
	"slices"
	"strings"
	"time"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/trace"
)

// A Board is a test set, the rules of scoring on it, and the runs that answered it. It holds no
// measures: those are computed from the traces whenever it is shown.
type Board struct {
	Name string   `json:"name"`
	Task sdk.Task `json:"task"`
	// Truth has no Classes if the test set is unlabelled; such a board cannot be ranked.
	Truth collection.Truth `json:"truth"`
	// Posts is the digest of the test posts, or empty where only the truth is known.
	Posts  string         `json:"posts,omitempty"`
	Params metrics.Params `json:"params"`
	RankBy string         `json:"rank_by"`
	// Seed drives resampling.
	Seed int64 `json:"seed"`
	// Saved is when the board was last stored.
	Saved time.Time `json:"saved,omitzero"`
	Runs  []Run     `json:"-"`
}

// Measures lists the measures of the board's task.
func (b Board) Measures() []metrics.Measure {
	if b.Task == sdk.Classify {
		return metrics.Classify()
	}
	return b.Params.Early()
}

// DefaultRankBy names the measure that ranks a task unless the user picks another.
func DefaultRankBy(task sdk.Task) string {
	if task == sdk.Classify {
		return "weighted_f1"
	}
	return "flatency"
}

// A Run is one system's result on one board.
type Run struct {
	Name string `json:"name"`
	Team string `json:"team,omitempty"`
	// Error says why the run failed. A failed run has no trace.
	Error string `json:"error,omitempty"`
	// TraceKey names the trace in the store.
	TraceKey string `json:"trace,omitempty"`
	// Trace is not Finished for a team that is still playing or has stopped early.
	Trace *trace.Trace `json:"-"`
	// Schedule is nil where the run sent decisions or classes of its own.
	Schedule *schedule.Schedule `json:"schedule,omitempty"`
	// Axes are the values that a crossed run stands for, in the campaign's order.
	Axes []Axis `json:"axes,omitempty"`
	// Training and Replay are what the model and the trace cost when they were made; runs that
	// share them show the same cost.
	Training   Cost       `json:"training,omitzero"`
	Replay     Cost       `json:"replay,omitzero"`
	Provenance Provenance `json:"provenance"`
}

// An Axis is one of the settings that a campaign crosses, such as "options.concat" = "concat1".
type Axis struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Cost is what a plugin's process used. For a team that plays over HTTP, Wall is its elapsed time.
type Cost struct {
	Wall       float64 `json:"wall_seconds"`
	CPU        float64 `json:"cpu_seconds"`
	PeakMemory int64   `json:"peak_memory_bytes"`
	// Unconfined marks an outside plugin that ran without confinement, and so could have cheated.
	Unconfined bool `json:"unconfined,omitempty"`
}

// Alerts gives the round of the run's alert on each subject, or 0.
func (r Run) Alerts() []int {
	if r.Schedule != nil {
		return r.Schedule.Alerts(r.Trace)
	}
	return r.Trace.Alerts()
}

// Predictions gives each text's class as an index into classes, which are the truth's followed by
// any others that the run knows. Names match in any letter case.
func (r Run) Predictions(truth collection.Truth) (predicted []int, classes []string) {
	classes = slices.Clone(truth.Classes)
	index := make([]int, len(r.Trace.Classes))
	for i, name := range r.Trace.Classes {
		index[i] = slices.IndexFunc(classes, func(known string) bool { return strings.EqualFold(known, name) })
		if index[i] < 0 {
			index[i], classes = len(classes), append(classes, name)
		}
	}
	predicted = r.Trace.Predictions()
	for i, class := range predicted {
		predicted[i] = index[class]
	}
	return predicted, classes
}
