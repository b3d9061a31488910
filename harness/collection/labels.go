package collection

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"earlymark/harness/table"
)

// Limits on the number of classes, and on a label's bytes.
const (
	maxClasses = 1000
	maxLabel   = 100
)

// Labels says how to read the labels of a file.
type Labels struct {
	// Classify allows any labels, where early detection has 0 and 1.
	Classify bool
	// Named allows any labels on histories.
	Named bool
	// Column is the heading, or the number from 1, of the labels' column; empty for the usual one.
	Column string
	// Columns are any others that the user gave for a file of ids and labels.
	Columns table.Columns
}

// withLabel adds the labels' column, if there is one, to the others that a user gave.
func withLabel(columns table.Columns, label string) table.Columns {
	all := table.Columns{}
	if label != "" {
		all["label"] = label
	}
	maps.Copy(all, columns)
	return all
}

// Clean returns a label in its stored spelling. The message leaves out the value where a post
// might have slipped into it.
func (l Labels) Clean(label string) (string, error) {
	if label == "" {
		return "", errors.New("the label is missing")
	}
	if l.Classify || l.Named {
		if n, ok := table.Whole(label); ok {
			return fmt.Sprint(n), nil
		}
		if len(label) > maxLabel {
			return "", fmt.Errorf("the label is over the limit of %d bytes; is that the right column?", maxLabel)
		}
		if strings.ContainsFunc(label, unicode.IsControl) {
			return "", errors.New("the label holds a control character, such as a tab or a colour code; remove it")
		}
		return cmp.Or(strings.TrimSuffix(norm.NFKC.String(table.Restore(label)), "."), label), nil
	}
	n, ok := table.Binary(label)
	if !ok {
		return "", errors.New("the label must be 0 or 1 (for other labels, the task is \"classify\" or \"early-classes\")")
	}
	return Binary()[n], nil
}

// truth indexes labels by id. Labels that differ only in letter case are one class, under the
// spelling that sorts first.
func (l Labels) truth(labels map[string]string) (Truth, error) {
	truth := Truth{IDs: slices.Sorted(maps.Keys(labels)), Classes: Binary()}
	if l.Classify || l.Named {
		spelling := map[string]string{}
		for _, label := range labels {
			if known, ok := spelling[strings.ToLower(label)]; !ok || label < known {
				spelling[strings.ToLower(label)] = label
			}
		}
		// Labels that hardly ever repeat are more likely texts, which must not end up in the results.
		phrases := 0
		for label := range spelling {
			if strings.Contains(label, " ") {
				phrases++
			}
		}
		if len(spelling) > min(maxClasses, max(10, len(labels)*9/10)) || phrases > 1 && phrases > len(labels)*3/4 {
			return Truth{}, fmt.Errorf("%d rows have %d different labels (the limit is %d, and labels must repeat); is that the right column?",
				len(labels), len(spelling), maxClasses)
		}
		truth.Classes = slices.Sorted(maps.Values(spelling))
	}
	index := map[string]int{}
	for i, class := range truth.Classes {
		index[strings.ToLower(class)] = i
	}
	for _, id := range truth.IDs {
		truth.Labels = append(truth.Labels, index[strings.ToLower(labels[id])])
	}
	return truth, nil
}
