package task

import (
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/trace"
	"earlymark/harness/tune"
)

// AtRisk gives the label that an alert is judged by: 1 for each subject who should get one, and else 0.
func (t Task) AtRisk(truth collection.Truth) []int {
	if t.Negative == nil {
		return truth.Labels
	}
	labels, negative := make([]int, len(truth.Labels)), t.Negative(truth.Classes)
	for i, label := range truth.Labels {
		if label != negative {
			labels[i] = 1
		}
	}
	return labels
}

// Risk gives the trace that a schedule reads, which has one score a post.
func (t Task) Risk(scored *trace.Trace) *trace.Trace {
	if t.Negative == nil {
		return scored
	}
	return lead(scored, t.Negative)
}

// Alerting gives the decisions of a run whose alerts have been replaced.
func (t Task) Alerting(scored *trace.Trace, alerts []int, known []string) Decisions {
	if t.Negative == nil {
		return Decisions{Alerts: alerts}
	}
	return classesAt(scored, alerts, known, t.Negative)
}

// Aim gives a search the scores and the labels to search on.
func (t Task) Aim(s tune.Search, scored *trace.Trace, truth collection.Truth) tune.Search {
	s.Trace, s.Labels = t.Risk(scored), t.AtRisk(truth)
	s.Totals = func(alerts []int) []metrics.ClassTotal {
		d := t.Alerting(scored, alerts, truth.Classes)
		return metrics.Confuse(truth.Labels, d.Predicted, len(d.Classes)).Totals()
	}
	return s
}

// lead scores each post by how far the highest class at risk lies above the negative one.
func lead(t *trace.Trace, negativeOf func([]string) int) *trace.Trace {
	risk, negative := *t, negativeOf(t.Classes)
	risk.Classes, risk.Subjects = nil, slices.Clone(t.Subjects)
	for i, h := range t.Subjects {
		leads := make([]float64, 0, len(h.Scores)/t.Width())
		for scores := range slices.Chunk(h.Scores, t.Width()) {
			leads = append(leads, scores[highestBut(scores, negative)]-scores[negative])
		}
		risk.Subjects[i].Scores = leads
	}
	return &risk
}

// classesAt gives an alerted subject the class at risk that is highest in the round of its alert.
func classesAt(t *trace.Trace, alerts []int, known []string, negativeOf func([]string) int) Decisions {
	own, negative := slices.Clone(t.Classes), negativeOf(t.Classes)
	if i := negativeOf(known); i >= 0 { // collections may call it by different names
		own[negative] = known[i]
	}
	predicted := slices.Repeat([]int{negative}, len(alerts))
	for subject, round := range alerts {
		if round > 0 {
			predicted[subject] = highestBut(t.After(subject, round), negative)
		}
	}
	d := among(known, own, predicted)
	d.Alerts = alerts
	return d
}

// highestBut takes the first of equals.
func highestBut(scores []float64, except int) int {
	best := -1
	for class, score := range scores {
		if class != except && (best < 0 || score > scores[best]) {
			best = class
		}
	}
	return best
}
