package metrics

var macroF1 = Measure{
	Name: "macro_f1", Title: "Macro F1",
	Definition: "The plain mean of the F1 of the classes that are in the gold labels or the predictions.",
	Source:     "scikit-learn's f1_score",
	Class:      MacroF1,
}

// MacroF1 gives a rare class as much weight as a common one.
func MacroF1(totals []ClassTotal) float64 {
	sum, classes := 0.0, 0
	for _, class := range totals {
		if class.Support+class.Predicted > 0 {
			sum += class.f1()
			classes++
		}
	}
	return sum / float64(classes)
}
