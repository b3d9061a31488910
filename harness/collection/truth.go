package collection

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// ReadTruth reads a file of ids and labels: gold ones, or a classifier's submission.
func ReadTruth(path string, how Labels) (Truth, error) {
	labels, err := readLabels(path, how)
	if err != nil {
		return Truth{}, err
	}
	truth, err := how.truth(labels)
	if err != nil {
		return Truth{}, fmt.Errorf("%s: %w", path, err)
	}
	return truth, nil
}

// ErrNoPositives is the error of an early-detection truth on which no measure means anything.
var ErrNoPositives = errors.New("no subject has the label 1, so there is nothing to detect")

// HasPositives reports whether any subject of an early-detection truth is at risk.
func (t Truth) HasPositives() bool { return slices.Contains(t.Labels, 1) }

func readLabels(path string, how Labels) (map[string]string, error) {
	t, err := table.OpenBare(path, how.idColumn())
	if err != nil {
		return nil, err
	}
	read, err := pairReader(t, how)
	if err != nil {
		return nil, err
	}
	labels := map[string]string{}
	var repeated []string
	var firstRepeat int
	for titles := 0; t.Next(); {
		id, label, err := read()
		if err == nil {
			hasDigit := strings.ContainsAny(id+label, "0123456789")
			label, err = how.clean(label)
			// A row of two words without a digit, above all data, is a title.
			if err != nil && t.Header == nil && !how.Classify && !hasDigit && len(labels) == 0 && titles < 3 {
				titles++
				continue
			}
		}
		if err != nil {
			return nil, t.Errorf("%w", err)
		}
		if id = table.Restore(id); labels[id] != "" {
			if repeated = append(repeated, id); firstRepeat == 0 {
				firstRepeat = t.Line
			}
		}
		labels[id] = label
	}
	switch {
	case t.Err() != nil:
		return nil, t.Err()
	case len(repeated) > 0:
		return nil, textfile.Errorf(path, firstRepeat, "ids are repeated: %s; list each once", textfile.Some(repeated))
	case len(labels) == 0:
		return nil, fmt.Errorf("%s: found no rows of an id and a label (0 or 1, unless the task is \"classify\")", path)
	}
	return labels, nil
}

// pairReader returns a function that picks the id and the label from the current row.
func pairReader(t *table.Table, how Labels) (func() (id, label string, err error), error) {
	if t.Header == nil && how.Column == "" {
		return func() (string, string, error) {
			// TRAC's gold files have the text between the two.
			cells := t.Filled()
			if len(cells) == 2 && (t.Width < 3 || !how.Classify || t.Cell(t.Width-1) != "") || len(cells) == 3 && how.Classify {
				return cells[0], cells[len(cells)-1], nil
			}
			return "", "", fmt.Errorf("expected an id and a label, but found %s; give wider tables a header, or, for TRAC's files, use the task \"classify\"", textfile.Count(len(cells), "cell"))
		}, nil
	}
	id := max(0, t.Column(how.idColumn()))
	label, err := how.column(t, true, id, t.Column(textColumn))
	if err == nil && label < 0 {
		err = fmt.Errorf("%s: has no column of labels", t.Path)
	}
	return func() (string, string, error) {
		if t.Cell(id) == "" {
			return "", "", errors.New("the id is missing")
		}
		return t.Cell(id), t.Cell(label), nil
	}, err
}
