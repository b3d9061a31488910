package metrics

func flatency(delay *delayPenalty) Measure {
	return Measure{
		Name: "flatency", Title: "Flatency",
		Definition: "Latency-weighted F1: F1 times speed.",
		Source:     "eRisk 2019 scorer",
		Decision:   func(out Outcomes) float64 { return out.f1() * delay.speed(&out) },
	}
}
