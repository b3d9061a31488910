package submission

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
)

// ReadLabels reads a classifier's id,label rows, as a trace that gives the chosen class the score 1.
func ReadLabels(path string, columns table.Columns, truth collection.Truth) (*trace.Trace, error) {
	given, err := collection.ReadAnswers(path, columns, truth.Classes)
	if err != nil {
		return nil, err
	}
	ids := newJoin(truth)
	t := trace.New(len(truth.IDs), given.Classes)
	t.Rounds, t.Finished = 1, true
	for n, id := range given.IDs {
		if i, known := ids.find(id); known {
			scores := make([]float64, len(given.Classes))
			scores[given.Labels[n]] = 1
			t.Subjects[i].Scores = scores
		}
	}
	if err := ids.check(path); err != nil {
		return nil, err
	}
	foreign := Foreign(given.Classes, truth)
	for n, id := range given.IDs {
		// Several words that are no class may be a text, which must be neither shown nor stored.
		if class := given.Classes[given.Labels[n]]; strings.Contains(class, " ") && slices.Contains(foreign, class) {
			return nil, fmt.Errorf("%s: the label of %s is none of the truth's (%s)", path, textfile.Quote(id), textfile.Some(truth.Classes))
		}
	}
	if len(foreign) == len(given.Classes) && len(given.Classes) > 1 {
		return nil, fmt.Errorf("%s: its labels (%s) are none of the truth's (%s); is it for another task?",
			path, textfile.Some(given.Classes), textfile.Some(truth.Classes))
	}
	return t, nil
}

// Foreign lists the classes that the truth does not have, in any letter case.
func Foreign(classes []string, truth collection.Truth) []string {
	return slices.DeleteFunc(slices.Clone(classes), func(class string) bool {
		return slices.ContainsFunc(truth.Classes, func(known string) bool { return strings.EqualFold(known, class) })
	})
}

// WriteLabels writes each text's predicted class.
func WriteLabels(w io.Writer, separator rune, ids []string, t *trace.Trace) error {
	rows := [][]string{{"id", "label"}}
	for i, class := range t.Predictions() {
		rows = append(rows, []string{table.Defuse(ids[i]), table.Defuse(t.Classes[class])})
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	return out.WriteAll(rows)
}
