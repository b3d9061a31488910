// Package result is what an evaluation leaves behind, as plain data: boards and their entries.
// It reads no file and computes no measure.
package result

import (
	"slices"
	"strings"
	"time"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/harness/trace"
)

// A Board is a test set, the rules of scoring on it, and the runs that answered it. It holds no
// measures: those are computed from the traces whenever it is shown.
type Board struct {
	Name string    `json:"name"`
	Task task.Task `json:"task"`
	// Truth has no Classes if the test set is unlabelled; such a board cannot be ranked.
	Truth collection.Truth `json:"truth"`
	// Posts is the digest of the test posts, or empty where only the truth is known.
	Posts  string         `json:"posts,omitempty"`
	Params metrics.Params `json:"params"`
	RankBy string         `json:"rank_by"`
	// Seed drives resampling.
	Seed int64 `json:"seed"`
	// RulesOf is the path of the campaign, or of the truth given to score, whose command set Params,
	// RankBy and Seed. It is empty if none did.
	RulesOf string `json:"rules_of,omitempty"`
	// Validation marks the board of the subjects that a campaign holds out from training.
	Validation bool `json:"validation,omitempty"`
	// Saved is when the board was last stored.
	Saved time.Time `json:"saved,omitzero"`

	Runs []Entry `json:"-"`
	// Earlier are the stored runs with results that have been replaced, or that their campaign no
	// longer has. They are numbered from the oldest, as in "bow@1".
	Earlier []Entry `json:"-"`
	// Dropped says that all the runs are of campaigns that no longer have this test set.
	Dropped bool `json:"-"`
	// Corrected says that a later board has this test set under other labels.
	Corrected bool `json:"-"`
}

// ValidationName is the name of the validation board.
const ValidationName = "validation"

// Labelled reports whether the board can be ranked.
func (b Board) Labelled() bool { return b.Truth.Classes != nil }

// SameTest reports whether two boards differ at most by corrected labels. Labels without a class in
// common answer another question.
func (b Board) SameTest(other Board) bool {
	shared := func(class string) bool { return slices.Contains(other.Truth.Classes, class) }
	return b.Name == other.Name && b.Task == other.Task && slices.Equal(b.Truth.IDs, other.Truth.IDs) &&
		(b.Posts == other.Posts || b.Posts == "" || other.Posts == "") &&
		(!b.Labelled() || !other.Labelled() || slices.ContainsFunc(b.Truth.Classes, shared))
}

// Failed reports whether any run on the board has failed.
func (b Board) Failed() bool {
	return slices.ContainsFunc(b.Runs, func(e Entry) bool { return e.Error != "" })
}

// Measures lists the measures of the board's task, with the one that ranks it.
func (b Board) Measures() []metrics.Measure {
	return metrics.Offering(b.Task.Measures(b.Params), b.RankBy)
}

// Decide gives the decisions of an entry that has not failed.
func (b Board) Decide(e Entry) task.Decisions {
	return b.Task.Decide(e.Trace, e.Schedule, b.Truth.Classes)
}

// An Entry is one run's result on one board.
type Entry struct {
	Name string `json:"name"`
	Team string `json:"team,omitempty"`
	// Origin is the path of the campaign or of the submitted file, which tells namesakes apart. On a
	// stored board it starts from the results folder, so that both can move together. It is empty
	// for a run played against a server, and where it was not recorded.
	Origin string `json:"origin,omitempty"`
	// Declared stands for what the campaign said of the run when it was made.
	Declared string `json:"declared,omitempty"`
	// Saved is when this version of the run was last stored.
	Saved time.Time `json:"saved,omitzero"`
	// Error says why the run failed. A failed run has no trace.
	Error string `json:"error,omitempty"`
	// Withdrawn makes a failed entry stand for no run at all, so that only the earlier versions are left.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// TraceKey names the trace in the store.
	TraceKey string `json:"trace,omitempty"`
	// Trace is not Finished for a team that is still playing or has stopped early.
	Trace *trace.Trace `json:"-"`
	// Partial says that the trace was unfinished when it was stored, and so has not just lost its end.
	Partial bool `json:"partial,omitempty"`
	// Schedule is nil where the run sent decisions or classes of its own.
	Schedule *schedule.Schedule `json:"schedule,omitempty"`
	// Axes are the values that a crossed run stands for, in the campaign's order.
	Axes []Axis `json:"axes,omitempty"`
	// Training and Replay are what the model and the trace cost when they were made; runs that
	// share them show the same cost.
	Training   Cost       `json:"training,omitzero"`
	Replay     Cost       `json:"replay,omitzero"`
	Provenance Provenance `json:"provenance"`
	// TrainedOn is the number of subjects that the run was trained on, or 0 where that is not known.
	TrainedOn int `json:"trained_on,omitempty"`
	// Overlap is how many of the board's subjects the run was trained or tuned on, where the user allowed that.
	Overlap int `json:"overlap,omitempty"`
	// Seed is the campaign's seed for this entry, which its plugin's need not be.
	Seed int64 `json:"seed,omitempty"`
	// Repeats are the run under the campaign's further seeds. The entry itself is under the first.
	Repeats []Entry `json:"repeats,omitempty"`
}

// All lists the run under each of its seeds.
func (e Entry) All() []Entry {
	first := e
	first.Repeats = nil
	return append([]Entry{first}, e.Repeats...)
}

// Replicated makes one entry of a run under several seeds. If any has failed, so has the run.
func Replicated(entries []Entry) Entry {
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Error != "" }); i >= 0 {
		return entries[i]
	}
	if len(entries) > 1 {
		entries[0].Repeats = entries[1:]
	}
	return entries[0]
}

// Stem is a run's name without the slash and the value that each axis adds.
func (e Entry) Stem() string {
	parts := strings.Split(e.Name, "/")
	kept := len(parts)
	for _, a := range e.Axes {
		kept -= 1 + strings.Count(a.Value, "/")
	}
	return strings.Join(parts[:max(1, kept)], "/")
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
	// Cached says that the plugin took work from a cache, so that the cost is too low.
	Cached bool `json:"cached,omitempty"`
	// ScoredPosts counts the scores that the plugin computed.
	ScoredPosts int `json:"scored_posts,omitempty"`
}

// Plus is the cost of one piece of work after another.
func (c Cost) Plus(d Cost) Cost {
	return Cost{
		Wall: c.Wall + d.Wall, CPU: c.CPU + d.CPU, PeakMemory: max(c.PeakMemory, d.PeakMemory),
		Unconfined: c.Unconfined || d.Unconfined, Cached: c.Cached || d.Cached, ScoredPosts: c.ScoredPosts + d.ScoredPosts,
	}
}

// Per is the mean of n pieces of work, given their sum. The peak of memory stays the highest.
func (c Cost) Per(n int) Cost {
	c.Wall, c.CPU, c.ScoredPosts = c.Wall/float64(n), c.CPU/float64(n), c.ScoredPosts/n
	return c
}
