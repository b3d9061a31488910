package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"earlymark/harness/collection"
	"earlymark/simulator/leaderboard"
)

// A Case is what a run made of one subject.
type Case struct {
	// Subject is an index into the truth.
	Subject int
	// Name is what the subject is called in a figure. It is a letter unless ids were asked for, since
	// an id beside an outcome discloses the subject's label.
	Name string
	// Outcome reads like "false alarm at post 7".
	Outcome string
	// Round is that of the alert or, without one, where the run came nearest to it. It is 0 if there
	// is neither an alert nor a score.
	Round int

	alerted bool
	// rounds and signal go together; threshold does too, or is nil.
	rounds, signal, threshold []float64
	// peak is the most by which the signal passed the threshold or, without one, its highest value.
	peak float64
}

// casesOfAKind is how many misses, and how many false alarms, stand for the rest.
const casesOfAKind = 3

// Cases gives what a run made of some subjects. If none are named, it picks among the run's mistakes
// of each kind the narrowest, the middle and the widest.
func (s Scene) Cases(r leaderboard.Row, subjects []int) (cases []Case) {
	caseOf := s.classCases(r)
	if s.Task.Rounds {
		caseOf = s.earlyCases(r)
	}
	for _, subject := range subjects {
		cases = append(cases, caseOf(subject))
	}
	if subjects == nil {
		cases = s.mistakes(r, caseOf)
	}
	for i, c := range cases {
		cases[i].Name = fmt.Sprintf("Case %c", 'A'+i)
		if s.IDs || subjects != nil {
			cases[i].Name = s.Truth.IDs[c.Subject]
		}
	}
	return cases
}

func (s Scene) mistakes(r leaderboard.Row, caseOf func(subject int) Case) (cases []Case) {
	const mostKinds = 4
	labels, classes := s.Truth.Labels, s.Truth.Classes
	if s.Task.Rounds {
		labels, classes = s.AtRisk(), collection.Binary()
	}
	for label := range slices.Backward(classes[:min(len(classes), mostKinds)]) {
		var kind []Case
		for subject, answer := range r.Answers {
			if s.Task.Rounds {
				answer = min(answer, 1)
			}
			if labels[subject] == label && answer != label {
				kind = append(kind, caseOf(subject))
			}
		}
		cases = append(cases, spread(kind)...)
	}
	return cases
}

// spread picks from mistakes of one kind, among those with scores if there are any.
func spread(mistakes []Case) []Case {
	unscored := func(c Case) bool { return len(c.signal) == 0 }
	if scored := slices.DeleteFunc(slices.Clone(mistakes), unscored); len(scored) > 0 {
		mistakes = scored
	}
	slices.SortStableFunc(mistakes, func(a, b Case) int {
		if a.alerted {
			return cmp.Compare(a.peak, b.peak)
		}
		return cmp.Compare(b.peak, a.peak)
	})
	if n := len(mistakes); n > casesOfAKind {
		return []Case{mistakes[0], mistakes[n/2], mistakes[n-1]}
	}
	return mistakes
}

func (s Scene) classCases(r leaderboard.Row) func(subject int) Case {
	return func(subject int) Case {
		return Case{
			Subject: subject, Round: 1, alerted: true, peak: slices.Max(r.Trace.Subjects[subject].Scores),
			Outcome: fmt.Sprintf("gold %s, predicted %s", s.Truth.Classes[s.Truth.Labels[subject]], r.Classes[r.Answers[subject]]),
		}
	}
}

func (s Scene) earlyCases(r leaderboard.Row) func(subject int) Case {
	r.Trace = s.Task.Risk(r.Trace)
	last, longest, atRisk := s.lastRound(r), 0, s.AtRisk()
	for _, h := range r.Trace.Subjects {
		longest = max(longest, len(h.Scores))
	}
	everyRound := counting(longest)
	var signals [][]float64
	var threshold []float64
	if ruled(r) {
		signals, threshold = r.Schedule.Signal(r.Trace), thresholds(r.Schedule, longest)
	}
	return func(subject int) Case {
		h, alert := r.Trace.Subjects[subject], r.Answers[subject]
		c := Case{Subject: subject, Round: alert, alerted: alert > 0, peak: math.Inf(-1)}
		c.rounds, c.signal = everyRound[:len(h.Scores)], h.Scores
		if h.At != nil {
			c.rounds = make([]float64, len(h.At))
			for i, round := range h.At {
				c.rounds[i] = float64(round)
			}
		}
		if signals != nil {
			c.signal = signals[subject]
		}
		counted, _ := slices.BinarySearch(c.rounds, float64(last+1))
		c.rounds, c.signal = c.rounds[:counted], c.signal[:counted]
		if threshold != nil {
			c.threshold = threshold[:counted]
		}
		for i, height := range c.signal {
			if threshold != nil {
				height -= threshold[i]
			}
			if height > c.peak {
				c.peak, c.Round = height, cmp.Or(alert, int(c.rounds[i]))
			}
		}
		switch positive := atRisk[subject] == 1; {
		case c.alerted && positive:
			c.Outcome = fmt.Sprint("found at post ", alert)
		case c.alerted:
			c.Outcome = fmt.Sprint("false alarm at post ", alert)
		case !positive:
			c.Outcome = "rightly no alert"
		case ruled(r) && counted > 0 && counted <= r.Schedule.Wait():
			c.Outcome = "missed: ends within the wait"
		default:
			c.Outcome = "missed"
		}
		return c
	}
}
