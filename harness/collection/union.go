package collection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// IDIn is the id that a subject of a named collection has in a [Union].
func IDIn(name, id string) string { return name + "/" + id }

// Union makes one collection of several labelled ones, whose ids may clash.
func Union(names []string, parts []*Collection) *Collection {
	var classes []string
	for _, part := range parts {
		classes = append(classes, part.Classes...)
	}
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	classes = slices.CompactFunc(classes, strings.EqualFold)
	var subjects []Subject
	for n, part := range parts {
		labels := part.Truth().LabelsAmong(classes)
		for i, s := range part.Subjects {
			subjects = append(subjects, Subject{ID: IDIn(names[n], s.ID), Label: labels[i], Posts: s.Posts})
		}
	}
	return New(subjects, classes)
}

// LabelsAmong gives the labels as indexes into other classes, whatever their letter case, or -1.
func (t Truth) LabelsAmong(classes []string) []int {
	index, labels := make([]int, len(t.Classes)), make([]int, len(t.Labels))
	for i, name := range t.Classes {
		index[i] = slices.IndexFunc(classes, func(class string) bool { return strings.EqualFold(class, name) })
	}
	for i, label := range t.Labels {
		labels[i] = index[label]
	}
	return labels
}

// ReadGroups reads a table that puts some of a collection's subjects into groups, and gives the group
// of each by its id.
func ReadGroups(path string, c *Collection) (map[string]string, error) {
	id := SubjectField
	id.Place, id.Lone = 1, true
	group := table.Field{Name: "group", Names: table.Names{"group"}, Place: -1, Lone: true, Needed: true}
	group.Resembles = func(taken, _ table.Column) bool { return taken.Heading == "" }
	t, err := table.Open(path, table.Layout{Fields: []table.Field{id, group}, Others: labelField.Names})
	if err != nil {
		return nil, err
	}
	groups := map[string]string{}
	var unknown []string
	for t.Next() {
		id, group := table.Restore(t.Cell(t.Column("subject"))), t.Cell(t.Column("group"))
		if id == "" || group == "" {
			return nil, t.Errorf("expected a subject and its group; leave out a subject that is in none")
		} else if earlier, twice := groups[id]; twice && earlier != group {
			return nil, t.Errorf("the subject is in another group above; give each subject one")
		}
		if _, found := slices.BinarySearchFunc(c.Subjects, id, func(s Subject, id string) int { return cmp.Compare(s.ID, id) }); !found {
			unknown = append(unknown, id)
		}
		groups[id] = group
	}
	if t.Err() == nil && unknown != nil {
		return nil, fmt.Errorf("%s: the collection has no subject %s; the file must have a subject and its group on each line", path, textfile.Some(unknown))
	}
	if t.Err() == nil && len(groups) == 0 {
		return nil, fmt.Errorf("%s: found no rows of a subject and its group", path)
	}
	return groups, t.Err()
}
