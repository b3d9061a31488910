package schedule

import "earlymark/harness/trace"

var own = Kind{
	Name:       "plugin",
	Definition: "Alert when the plugin itself first does; an alert during wait is held until the wait is over.",
	signal: bySubject(func(Values) rule {
		return func(h trace.History, signal []float64, from int) {
			if h.Alert > 0 && h.Alert <= len(signal) {
				fill(signal[max(from, h.Alert-1):], 1)
			}
		}
	}),
	threshold: func(_ Values, thresholds []float64) { fill(thresholds, 1) },
}
