package collection

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// ReadTruth reads a file of ids and gold labels.
func ReadTruth(path string, how Labels) (Truth, error) { return readTruth(path, how, how.layout()) }

// ReadAnswers reads a classifier's ids and labels. Such a file often has the gold labels under "label",
// and the answers in any form beside them, so every column that is not plainly harmless is a candidate.
func ReadAnswers(path string, columns table.Columns, classes []string) (Truth, error) {
	how := Labels{Classify: true, Columns: columns}
	layout := how.layout()
	layout.Shared, layout.Flag, layout.Key = true, "input-columns", ""
	isClass := func(value string) bool {
		return slices.ContainsFunc(classes, func(class string) bool { return strings.EqualFold(class, value) })
	}
	layout.Fields[1].Resembles = func(taken, unread table.Column) bool {
		switch {
		case isKey(unread) && len(unread.Values) > len(classes):
			return false
		case taken.Heading != "":
			return !Bystanders.Has(unread.Heading) || !table.RowNames.Has(unread.Heading) && unread.All(isClass)
		}
		// Without a header, TRAC's files have the text between the two, and a pair may be spaced by several tabs.
		isText := isProse(unread) && !unread.All(func(value string) bool { return value[0] == '{' || value[0] == '[' })
		return !isText && taken.Empty == 0
	}
	return readTruth(path, how, layout)
}

func (l Labels) layout() table.Layout {
	id, label := SubjectField, labelField
	if l.Classify {
		id = itemField
	}
	id.Place, id.Lone, id.Resembles = 1, true, likeID // any other wrong id shows when it is joined
	label.Place, label.Lone, label.Needed = -1, true, true
	return table.Layout{
		Fields: []table.Field{id, label}, Others: textNames,
		Columns: withLabel(l.Columns, l.Column), Flag: "truth-columns", Key: "truth_columns",
	}
}

func readTruth(path string, how Labels, layout table.Layout) (Truth, error) {
	t, err := table.Open(path, layout)
	if err != nil {
		return Truth{}, err
	}
	labels, err := readLabels(t, how)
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

func readLabels(t *table.Table, how Labels) (map[string]string, error) {
	read := pairReader(t, how)
	labels := map[string]string{}
	var repeated []string
	var firstRepeat int
	for titles := 0; t.Next(); {
		id, label, err := read()
		if err == nil {
			hasDigit := strings.ContainsAny(id+label, "0123456789")
			label, err = how.Clean(label)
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
		return nil, textfile.Errorf(t.Path, firstRepeat, "ids are repeated: %s; list each once", textfile.Some(repeated))
	case len(labels) == 0:
		return nil, fmt.Errorf("%s: found no rows of an id and a label (0 or 1, unless the task is \"classify\")", t.Path)
	}
	return labels, nil
}

// pairReader returns a function that picks the id and the label from the current row.
func pairReader(t *table.Table, how Labels) func() (id, label string, err error) {
	id, label := max(t.Column("subject"), t.Column("id")), t.Column("label")
	return func() (string, string, error) {
		if t.Header != nil || how.Column != "" || len(how.Columns) > 0 {
			if t.Cell(id) == "" {
				return "", "", errors.New("the id is missing")
			}
			return t.Cell(id), t.Cell(label), nil
		}
		// TRAC's gold files have the text between the two.
		cells := t.Filled()
		if len(cells) == 2 && (t.Width < 3 || !how.Classify || t.Cell(label) != "") || len(cells) == 3 && how.Classify {
			return cells[0], cells[len(cells)-1], nil
		}
		remedy := "part them with a tab, semicolon, comma, bar or space, and give wider tables a header"
		if len(cells) == 3 {
			remedy += orClassify
		}
		return "", "", fmt.Errorf("expected an id and a label, but found %s; %s", textfile.Count(len(cells), "cell"), remedy)
	}
}
