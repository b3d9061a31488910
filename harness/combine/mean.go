package combine

var mean = Method{
	Name:       "mean",
	Definition: "The mean of the members' scores, which should be on one scale, such as probabilities.",
	Version:    1,
	threshold:  half,
	newRule:    func(*Combiner) rule { return meanScores },
}

func meanScores(scores []float64, answers []answer) []float64 {
	for k := range answers[0].scores {
		mean := 0.0
		for _, a := range answers {
			mean += a.scores[k] / float64(len(answers)) // divided first, so that large scores do not overflow
		}
		scores = append(scores, mean)
	}
	return scores
}
