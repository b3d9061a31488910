package submission

import (
	"encoding/json"
	"io"

	"earlymark/harness/trace"
)

// WriteHistories writes a line of JSON for each subject, for programs to read. It has the scored rounds,
// their scores and the round of the alert, which may be null; or a classifier's label and its scores.
func WriteHistories(w io.Writer, ids []string, t *trace.Trace, alerts []int) error {
	out := json.NewEncoder(w)
	var predicted []int
	if t.Classes != nil {
		predicted = t.Predictions()
	}
	for subject, h := range t.Subjects {
		line := map[string]any{"subject": ids[subject]}
		if t.Classes != nil {
			line["label"] = t.Classes[predicted[subject]]
			for class, score := range t.After(subject, t.Rounds) {
				line["score_"+t.Classes[class]] = score
			}
		} else {
			rounds := make([]int, len(h.Scores))
			for i := range rounds {
				rounds[i] = h.Round(i)
			}
			if line["round"], line["score"], line["alert"] = rounds, append([]float64{}, h.Scores...), nil; alerts[subject] > 0 {
				line["alert"] = alerts[subject]
			}
		}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
