package metrics

var accuracy = Measure{
	Name: "accuracy", Title: "Accuracy",
	Definition: "The share of texts or subjects given their gold label.",
	Source:     "scikit-learn's accuracy_score",
	Class:      Accuracy,
}

// Accuracy is the share of right predictions.
func Accuracy(totals []ClassTotal) float64 {
	right, texts := 0.0, 0.0
	for _, class := range totals {
		right += class.Right
		texts += class.Support
	}
	return ratio(right, texts)
}
