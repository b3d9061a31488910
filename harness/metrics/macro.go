package metrics

var (
	macroF1        = macro("f1", "F1", "F1", MacroF1)
	macroPrecision = macro("precision", "P", "precision", func(totals []ClassTotal) float64 { return mean(totals, ClassTotal.precision) })
	macroRecall    = macro("recall", "R", "recall", func(totals []ClassTotal) float64 { return mean(totals, ClassTotal.recall) })
)

func macro(name, title, words string, of func([]ClassTotal) float64) Measure {
	return Measure{
		Name: "macro_" + name, Title: "Macro " + title,
		Definition: "The plain mean of the " + words + " of the classes that are in the gold labels or the predictions.",
		Source:     "scikit-learn's " + name + "_score",
		Class:      of,
	}
}

// MacroF1 gives a rare class as much weight as a common one.
func MacroF1(totals []ClassTotal) float64 { return mean(totals, ClassTotal.f1) }

func mean(totals []ClassTotal, of func(ClassTotal) float64) float64 {
	sum, classes := 0.0, 0
	for _, class := range totals {
		if class.Support+class.Predicted > 0 {
			sum += of(class)
			classes++
		}
	}
	return sum / float64(classes)
}
