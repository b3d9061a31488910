package metrics

var accuracy = Measure{
	Name: "accuracy", Title: "Accuracy",
	Definition: "The share of texts given their gold label.",
	Source:     "scikit-learn's accuracy_score",
	Class:      Accuracy,
}

// Accuracy is the share of right predictions.
func Accuracy(c Confusion) float64 {
	right, texts := 0, 0
	for class := range c {
		right += c[class][class]
		texts += c.Support(class)
	}
	return ratio(right, texts)
}
