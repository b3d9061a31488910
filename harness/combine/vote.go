package combine

import "gonum.org/v1/gonum/floats"

var vote = Method{
	Name:       "vote",
	Definition: "The share of the members that have alerted so far or, in classification, that give each class.",
	Version:    1,
	UsesAlerts: true,
	threshold:  func(members int) float64 { return float64(members/2+1) / float64(members) }, // more than half
	newRule:    func(*Combiner) rule { return voteShares },
}

func voteShares(scores []float64, answers []answer) []float64 {
	width := len(answers[0].scores)
	scores = append(scores, make([]float64, width)...)
	votes := scores[len(scores)-width:]
	for _, a := range answers {
		if width > 1 || a.alerted {
			votes[floats.MaxIdx(a.scores)]++
		}
	}
	for k := range votes {
		votes[k] /= float64(len(answers))
	}
	return scores
}
