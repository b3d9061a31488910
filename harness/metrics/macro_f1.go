package metrics

var macroF1 = Measure{
	Name: "macro_f1", Title: "Macro F1",
	Definition: "The plain mean of the F1 of the classes that are in the gold labels or the predictions.",
	Source:     "scikit-learn's f1_score",
	Class:      MacroF1,
}

// MacroF1 gives a rare class as much weight as a common one.
func MacroF1(c Confusion) float64 {
	sum, classes := 0.0, 0
	for class := range c {
		if c.Support(class)+c.Predicted(class) > 0 {
			sum += c.F1(class)
			classes++
		}
	}
	return sum / float64(classes)
}
