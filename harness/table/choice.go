package table

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"earlymark/harness/textfile"
)

// Columns says where fields are. It maps a field to a heading, a number from 1, several of either
// joined by "+", or "" for none. It can be the value of a flag.
type Columns map[string]string

// Give sets a field's column.
func (c *Columns) Give(field, heading string) {
	if *c == nil {
		*c = Columns{}
	}
	(*c)[strings.ToLower(strings.TrimSpace(field))] = strings.TrimSpace(heading)
}

// pairStart tells the comma before a field from one in a heading.
var pairStart = regexp.MustCompile(`(?:^|,)([^,=]+)=`)

// Set adds a list such as "text=selftext,subject=author".
func (c *Columns) Set(list string) error {
	fields, headings := pairStart.FindAllStringSubmatch(list, -1), pairStart.Split(list, -1)
	if fields == nil || headings[0] != "" {
		return errors.New("write it as FIELD=HEADING, such as text=body")
	}
	for i, field := range fields {
		c.Give(field[1], headings[i+1])
	}
	return nil
}

// String is a list that Set reads.
func (c Columns) String() string {
	var pairs []string
	for _, field := range slices.Sorted(maps.Keys(c)) {
		pairs = append(pairs, field+"="+c[field])
	}
	return strings.Join(pairs, ", ")
}

// Type names the value of a flag.
func (Columns) Type() string { return "columns" }

// A Choice records how a file was read.
type Choice struct {
	Path    string   `json:"file"`
	Columns Columns  `json:"columns"`
	Unread  []string `json:"unread"`
	// Absent are the headings of a shared layout that the file lacks.
	Absent []string `json:"-"`
}

// Choice names a column without a heading by its number. It is whole after the last row.
func (t *Table) Choice() Choice {
	choice := Choice{Path: t.Path, Columns: Columns{}, Absent: t.absent, Unread: t.headings(t.where(func(c Column) bool { return !c.taken && c.Values != nil }))}
	for field, at := range t.chosen {
		if len(at) > 0 {
			choice.Columns[field] = strings.Join(t.headings(at), "+")
		}
	}
	return choice
}

func (c Choice) String() string {
	text := "Columns of " + c.Path + ": " + c.Columns.String()
	if len(c.Unread) > 0 {
		text += "; not read: " + textfile.Some(c.Unread)
	}
	return text + "."
}
