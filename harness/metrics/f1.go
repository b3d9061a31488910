package metrics

var f1 = Measure{
	Name: "f1", Title: "F1",
	Definition: "The harmonic mean of precision and recall; 0 without true positives.",
	Source:     "eRisk 2019 scorer",
	Decision:   F1,
}

// F1 is the harmonic mean of precision and recall. It is one division of counts, so that runs
// which tie on paper tie in floating point too.
func F1(out Outcomes) float64 { return out.f1() }

func (o *Outcomes) f1() float64 {
	hits := len(o.Delays)
	return ratio(float64(2*hits), float64(2*hits+o.Misses)+o.weigh(o.FalseAlarms))
}
