package collection

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// The headings, and the JSON keys, that collections use.
var (
	// SubjectColumn names the column of ids in every table.
	SubjectColumn = table.Names{"subject", "subject_id", "nick", "user", "user_id", "username", "author", "id"}
	// ItemColumn names it for classification, where a row has an id of its own beside its author's.
	ItemColumn  = append(table.Names{"id"}, SubjectColumn...)
	labelColumn = table.Names{"label", "class", "gold", "truth", "category", "prediction"}
	textColumn  = table.Names{"text", "content", "body", "message", "comment", "post", "tweet"}
	titleColumn = table.Names{"title"}
	dateColumn  = table.Names{"date", "datetime", "timestamp", "created_utc", "created_at"}
	timeColumn  = table.Names{"time"}
	roundColumn = table.Names{"round", "sequence"}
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
	// Column is the heading, or the number from 1, of the labels' column; empty for the usual one.
	Column string
}

func (l Labels) idColumn() table.Names {
	if l.Classify {
		return ItemColumn
	}
	return SubjectColumn
}

// column finds the labels in a table with a header, or returns -1. Without a usual heading, a
// lone column that is not taken must be the one.
func (l Labels) column(t *table.Table, guess bool, taken ...int) (int, error) {
	var free []int
	var names []string
	for i, heading := range t.Header {
		if heading != "" && !slices.Contains(taken, i) {
			free, names = append(free, i), append(names, heading)
		}
	}
	if l.Column != "" {
		if i := t.Column(table.Names{l.Column}); i >= 0 {
			return i, nil
		}
		if n, ok := table.Whole(l.Column); ok && n >= 1 && n <= t.Width {
			return n - 1, nil
		}
		return 0, fmt.Errorf("%s: has no column %q for the labels (it has %d: %s)", t.Path, l.Column, t.Width, textfile.Some(t.Header))
	}
	switch i := t.Column(labelColumn); {
	case i >= 0 || !guess || len(free) == 0:
		return i, nil
	case t.Column(table.Names{"round"}) >= 0 && t.Column(table.Names{"decision", "score"}) >= 0:
		return 0, fmt.Errorf("%s: looks like a decision log, where gold labels are expected", t.Path)
	case len(free) == 1:
		return free[0], nil
	default:
		return 0, fmt.Errorf("%s: the labels could be in %s; pick one with label = \"…\" in a campaign, or with --label",
			t.Path, textfile.Some(names))
	}
}

// clean returns a label in its stored spelling. The message leaves out the value where a post
// might have slipped into it.
func (l Labels) clean(label string) (string, error) {
	if label == "" {
		return "", errors.New("the label is missing")
	}
	if l.Classify {
		if n, ok := table.Whole(label); ok {
			return fmt.Sprint(n), nil
		}
		if len(label) > maxLabel {
			return "", fmt.Errorf("the label is over the limit of %d bytes; is that the right column?", maxLabel)
		}
		return cmp.Or(strings.TrimSuffix(norm.NFKC.String(table.Restore(label)), "."), label), nil
	}
	n, ok := table.Binary(label)
	if !ok {
		return "", errors.New("the label must be 0 or 1 (for other labels, the task is \"classify\")")
	}
	return Binary()[n], nil
}

// truth indexes labels by id. Labels that differ only in letter case are one class, under the
// spelling that sorts first.
func (l Labels) truth(labels map[string]string) (Truth, error) {
	truth := Truth{IDs: slices.Sorted(maps.Keys(labels)), Classes: Binary()}
	if l.Classify {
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
