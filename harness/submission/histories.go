package submission

import (
	"encoding/json"
	"io"

	"earlymark/harness/trace"
)

// WriteHistories writes a line of JSON for each subject, for programs to read. It has the scored rounds,
// their scores and the round of the alert, which may be null; or a classifier's label and its scores.
// Where there are both alerts and labels, it has a list of scores for each class.
func WriteHistories(w io.Writer, ids []string, t *trace.Trace, alerts []int, labels []string) error {
	out := json.NewEncoder(w)
	var predicted []int
	if alerts == nil {
		predicted = t.Predictions()
	}
	for subject, h := range t.Subjects {
		line := map[string]any{"subject": ids[subject]}
		if alerts == nil {
			line["label"] = t.Classes[predicted[subject]]
			for class, score := range t.After(subject, t.Rounds) {
				line["score_"+t.Classes[class]] = score
			}
		} else {
			rounds := make([]int, len(h.Scores)/t.Width())
			for i := range rounds {
				rounds[i] = h.Round(i)
			}
			if line["round"], line["alert"] = rounds, nil; alerts[subject] > 0 {
				line["alert"] = alerts[subject]
			}
			if t.Classes == nil {
				line["score"] = append([]float64{}, h.Scores...)
			}
			for class, name := range t.Classes {
				scores := make([]float64, len(rounds))
				for i := range scores {
					scores[i] = h.Scores[i*t.Width()+class]
				}
				line["label"], line["score_"+name] = labels[subject], scores
			}
		}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
