// Package trace holds what a run said: a score for each subject and round, and any alerts of its
// own. A model is paid for once; schedules, measures and statistics are functions of its trace.
//
// A trace has no names, labels or text. Its subjects are those of the collection, in order of id.
package trace

import (
	"math"
	"slices"
)

// A Trace is a run's answers on one collection.
type Trace struct {
	// Classes names the scores of a post. It is nil where a post has just one.
	Classes  []string
	Subjects []History
	// Rounds is the last round answered.
	Rounds int
	// Finished says that no round is to come.
	Finished bool
	Horizon  Horizon
}

// A History is a run's answers on one subject.
type History struct {
	// Scores holds [Trace.Width] numbers for each scored round.
	Scores []float64
	// At lists the scored rounds where a submitted log or a horizon left some out. Otherwise it is nil, and they
	// are 1, 2, 3 and so on.
	At []int
	// Alert is the round of the run's own first alert, or 0.
	Alert int
	// AtOnce marks an alert of round 1 to which the formula of eRisk's chunks gives a delay of 0.
	AtOnce bool
}

// A Step is the answer to one round.
type Step struct {
	Round int
	// Subjects are those scored, in rising order.
	Subjects []int
	// Scores holds [Trace.Width] numbers for each of Subjects.
	Scores []float64
	// Alerts are the subjects, scored or not, on which the run alerts.
	Alerts []int
}

// New returns a trace without rounds.
func New(subjects int, classes []string) *Trace {
	return &Trace{Classes: classes, Subjects: make([]History, subjects)}
}

// Width is the number of scores for each post.
func (t *Trace) Width() int { return max(1, len(t.Classes)) }

// Add appends a round later than those that the trace has. A subject's first alert is final.
func (t *Trace) Add(step Step) {
	width := t.Width()
	for i, subject := range step.Subjects {
		if h := &t.Subjects[subject]; width == 1 && h.At == nil && step.Round == len(h.Scores)+1 {
			h.Scores = append(h.Scores, step.Scores[i]) // as below, at a third of the cost
		} else {
			h.Add(step.Round, step.Scores[i*width:(i+1)*width]...)
		}
	}
	for _, subject := range step.Alerts {
		if h := &t.Subjects[subject]; h.Alert == 0 {
			h.Alert = step.Round
		}
	}
	t.Rounds = step.Round
}

// Add appends the scores of a round later than those that the history has.
func (h *History) Add(round int, scores ...float64) {
	if scored := len(h.Scores) / len(scores); h.At == nil && round != scored+1 {
		h.At = make([]int, scored)
		for i := range h.At {
			h.At[i] = i + 1
		}
	}
	if h.At != nil {
		h.At = append(h.At, round)
	}
	h.Scores = append(h.Scores, scores...)
}

// Round is the i-th scored round.
func (h History) Round(i int) int {
	if h.At != nil {
		return h.At[i]
	}
	return i + 1
}

// scoredBy counts the scored rounds up to a round.
func (h History) scoredBy(round, width int) int {
	if h.At == nil {
		return min(round, len(h.Scores)/width)
	}
	n, _ := slices.BinarySearch(h.At, round+1)
	return n
}

// After gives a subject's latest scores up to a round, or none.
func (t *Trace) After(subject, round int) []float64 {
	h, width := t.Subjects[subject], t.Width()
	n := h.scoredBy(round, width)
	return h.Scores[max(0, n-1)*width : n*width]
}

// ScoreAfter is the latest score up to a round, or NaN if there is none. It is for one score a post.
func (h History) ScoreAfter(round int) float64 {
	if n := h.scoredBy(round, 1); n > 0 {
		return h.Scores[n-1]
	}
	return math.NaN()
}

// ScoresAfter gives every subject's latest score up to a round. It is nil where the run has no
// ranking: beyond its last round or its horizon, before its first score, or with several scores a post.
func (t *Trace) ScoresAfter(round int) []float64 {
	if round > t.Rounds || t.Width() > 1 || !t.Horizon.Ranks(round) {
		return nil
	}
	scores, scored := make([]float64, len(t.Subjects)), false
	for i, h := range t.Subjects {
		scores[i] = h.ScoreAfter(round)
		scored = scored || !math.IsNaN(scores[i])
	}
	if !scored {
		return nil
	}
	return scores
}

// Alerts gives the round of the run's own alert on each subject, or 0.
func (t *Trace) Alerts() []int {
	alerts := make([]int, len(t.Subjects))
	for i, h := range t.Subjects {
		alerts[i] = h.Alert
	}
	return alerts
}

// Predictions gives each subject's class, as an index into Classes: the first with the highest of
// its last scores. Every subject must have some.
func (t *Trace) Predictions() []int {
	predicted := make([]int, len(t.Subjects))
	for i := range t.Subjects {
		last := t.After(i, t.Rounds)
		predicted[i] = slices.Index(last, slices.Max(last))
	}
	return predicted
}

// Steps cuts the trace back into the rounds in which something was said, and the last one.
func (t *Trace) Steps() []Step {
	byRound, sizes := make([]Step, t.Rounds+1), make([]int, t.Rounds+1)
	width := t.Width()
	for _, h := range t.Subjects {
		for i := range len(h.Scores) / width {
			sizes[h.Round(i)]++
		}
	}
	for round, n := range sizes { // growing the lists would take longer than filling them
		byRound[round] = Step{Subjects: slices.Grow([]int(nil), n), Scores: slices.Grow([]float64(nil), n*width)}
	}
	for subject, h := range t.Subjects {
		for i := range len(h.Scores) / width {
			step := &byRound[h.Round(i)]
			step.Subjects = append(step.Subjects, subject)
			step.Scores = append(step.Scores, h.Scores[i*width:(i+1)*width]...)
		}
		if h.Alert > 0 {
			byRound[h.Alert].Alerts = append(byRound[h.Alert].Alerts, subject)
		}
	}
	var steps []Step
	for round := 1; round <= t.Rounds; round++ {
		if step := byRound[round]; len(step.Subjects)+len(step.Alerts) > 0 || round == t.Rounds {
			step.Round = round
			steps = append(steps, step)
		}
	}
	return steps
}
