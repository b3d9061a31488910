package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earlymark/harness/textfile"
)

// Names are the headings that one column may have.
type Names []string

// Has compares headings as [Heading] spells them.
func (n Names) Has(heading string) bool {
	heading = Heading(heading)
	return slices.ContainsFunc(n, func(name string) bool { return Heading(name) == heading })
}

// Heading makes "Subject ID" and "subject_id" the same.
func Heading(name string) string { return strings.ToLower(unspace.Replace(strings.TrimSpace(name))) }

var unspace = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "", "\u00a0", "")

// A Layout is what a reader wants of a table.
type Layout struct {
	Fields []Field
	// Others are headings that such tables have, and that are known to be none of the Fields.
	Others  Names
	Columns Columns
	// Shared says that the Columns are for other files too, and so apply only where they are there.
	Shared bool
	// Flag, and Key if a campaign has one, are how a user gives Columns, if at all.
	Flag, Key string
}

// A Field is one thing to be read from each row.
type Field struct {
	Name string
	// Names are its headings. Vague ones, such as "id", count only where none of those is there.
	Names, Vague Names
	Needed       bool
	// Lone lets a field without a known heading have the only column that is left.
	Lone bool
	// Place is its column in a table without a header: from 1, or -1 for the last.
	Place int
	// Resembles, if set, says whether an unread column could be the field, in the place of the one
	// taken. That one has no Heading if there is none.
	Resembles func(taken, unread Column) bool
}

// A Column is what is known of one.
type Column struct {
	Heading string
	// Values are its first cells that are not empty.
	Values []string
	// Filled and Empty count all its cells.
	Filled, Empty int
	// flaw says why it can be no field, if so.
	flaw  string
	taken bool
}

var word = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)

// Mentions reports whether the heading has one of the words, as "createdAt" has "created".
func (c Column) Mentions(words ...string) bool {
	return slices.ContainsFunc(word.FindAllString(c.Heading, -1), Names(words).Has)
}

// All reports whether all the Values pass a test.
func (c Column) All(are func(string) bool) bool {
	return !slices.ContainsFunc(c.Values, func(value string) bool { return !are(value) })
}

// Distinct counts the different Values.
func (c Column) Distinct() int { return len(slices.Compact(slices.Sorted(slices.Values(c.Values)))) }

func (c Column) free() bool { return !c.taken && c.flaw != holdsObjects }

// Column is the index of a field's column, or -1.
func (t *Table) Column(field string) int {
	if at := t.chosen[field]; len(at) > 0 {
		return at[0]
	}
	return -1
}

// Choose finds the columns of more fields. This is the one rule for all formats: a field has the
// column that the user gave it, or else the only one with a name of its own. Two candidates are
// refused, and so, at the end of the table, is an unread column that resembles a field.
func (t *Table) Choose(fields ...Field) error {
	t.fields = append(t.fields, fields...)
	// Each step leaves to the next only the columns that it has not taken.
	for _, candidates := range []func(Field) ([]int, error){t.given, t.named, t.left} {
		for _, f := range fields {
			if _, settled := t.chosen[f.Name]; settled {
				continue
			}
			at, err := candidates(f)
			if err != nil {
				return err
			}
			for _, i := range at {
				if c := &t.columns[i]; c.flaw != "" {
					return fmt.Errorf("%s: %s %s", t.Path, textfile.Quote(c.Heading), c.flaw)
				}
				t.columns[i].taken = true
			}
			if at != nil {
				t.chosen[f.Name] = at
			}
		}
	}
	missing := t.missing()
	switch {
	case missing == nil:
		return nil
	case t.Header == nil && t.Width == 1:
		return fmt.Errorf("%s: has only one column; part the cells with a tab, semicolon, comma, bar or space", t.Path)
	case t.Header == nil:
		return fmt.Errorf("%s: %w with the columns %s; add a first line that names them in the file's order, such as %q, or %s",
			t.Path, ErrNoHeader, strings.Join(missing, ", "), strings.Join(missing, " "), t.Remedy(missing[0], "1"))
	}
	return fmt.Errorf("%s: has no column for the %s, among %s; %s",
		t.Path, strings.Join(missing, " or the "), textfile.Some(t.Header), t.Remedy(missing[0], "HEADING"))
}

func (t *Table) missing() (names []string) {
	for _, f := range t.fields {
		if f.Needed && t.Column(f.Name) < 0 {
			names = append(names, f.Name)
		}
	}
	return names
}

func (t *Table) given(f Field) ([]int, error) {
	text, ok := t.layout.Columns[f.Name]
	if !ok {
		return nil, nil
	}
	at, names := []int{}, []string{text}
	if !Names(t.Header).Has(text) || text == "" {
		names = strings.FieldsFunc(text, func(r rune) bool { return r == '+' })
	}
	for _, name := range names {
		found := t.where(func(c Column) bool { return c.Heading == name })
		if found == nil {
			found = t.where(func(c Column) bool { return Heading(c.Heading) == Heading(name) })
		}
		if n, err := strconv.Atoi(name); found == nil && err == nil && n >= 1 && n <= t.Width {
			found = []int{n - 1}
		}
		if found == nil && t.layout.Shared {
			t.absent = append(t.absent, name)
			continue
		} else if len(found) != 1 {
			return nil, fmt.Errorf("%s: has %s named %q for the %s (it has %d: %s); give one heading, or a number from 1",
				t.Path, textfile.Count(len(found), "column"), name, f.Name, t.Width, cmp.Or(textfile.Some(t.Header), "no header"))
		}
		at = append(at, found[0])
	}
	if len(at) == 0 && len(names) > 0 {
		delete(t.layout.Columns, f.Name)
		return nil, nil
	}
	return at, nil
}

func (t *Table) named(f Field) ([]int, error) {
	at := t.where(func(c Column) bool { return c.free() && f.Names.Has(c.Heading) })
	if at == nil {
		at = t.where(func(c Column) bool { return c.free() && f.Vague.Has(c.Heading) })
	}
	return at, t.single(f, at)
}

// left offers a column by its place, or for being the only one of no known name.
func (t *Table) left(f Field) (at []int, err error) {
	if t.Header == nil {
		i := f.Place - 1
		if f.Place < 0 {
			i = t.Width - 1
		}
		if i >= 0 && i < t.Width && !t.columns[i].taken {
			at = []int{i}
		}
	} else if f.Lone && (f.Needed || t.missing() == nil) {
		at = t.where(func(c Column) bool { return c.free() && !t.layout.knows(c.Heading) && !RowNames.Has(c.Heading) })
	}
	return at, t.single(f, at)
}

// RowNames head the numbers that pandas and R give to rows.
var RowNames = Names{"", "Unnamed: 0", "__index_level_0__"}

func (t *Table) single(f Field, at []int) error {
	if len(at) < 2 {
		return nil
	}
	if a, b := t.columns[at[0]].Heading, t.columns[at[1]].Heading; strings.EqualFold(a, b) {
		return t.Errorf("two columns are named %q; remove one", a)
	}
	return t.doubt(f, at)
}

// ErrDoubt is in the error for a field that several columns could be.
var ErrDoubt = errors.New("could be in")

func (t *Table) doubt(f Field, at []int) error {
	names := t.headings(at)
	remedy := t.Remedy(f.Name, "HEADING")
	if !f.Needed {
		remedy += `; an empty heading means none`
	}
	return fmt.Errorf("%s: the %s %w %s; %s", t.Path, f.Name, ErrDoubt, textfile.Some(names), remedy)
}

// Remedy tells a user how to give a field its column.
func (t *Table) Remedy(field, heading string) string {
	if t.layout.Flag == "" {
		return fmt.Sprintf("head the right column %q, and no other", field)
	}
	remedy := fmt.Sprintf("say which with --%s %s=%s", t.layout.Flag, field, heading)
	if t.layout.Key != "" {
		remedy += fmt.Sprintf(" or, in a campaign, %s = { %s = %q }", t.layout.Key, field, heading)
	}
	return remedy
}

// checkUnread needs the values, so it comes after the last row.
func (t *Table) checkUnread() error {
	var names []string
	for _, f := range t.fields {
		names = append(names, f.Name)
		if _, given := t.layout.Columns[f.Name]; given || f.Resembles == nil {
			continue
		}
		var taken Column
		if i := t.Column(f.Name); i >= 0 {
			taken = t.columns[i]
		}
		if at := t.where(func(c Column) bool { return !c.taken && c.Values != nil && f.Resembles(taken, c) }); at != nil {
			return t.doubt(f, slices.Concat(t.chosen[f.Name], at))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.layout.Columns)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%s: a column is given for %q, but the fields of this file are: %s", t.Path, name, strings.Join(names, ", "))
		}
	}
	return nil
}

func (t *Table) where(is func(Column) bool) (at []int) {
	for i, c := range t.columns {
		if is(c) {
			at = append(at, i)
		}
	}
	return at
}

func (t *Table) headings(at []int) []string {
	names := make([]string, len(at))
	for n, i := range at {
		names[n] = cmp.Or(t.columns[i].Heading, strconv.Itoa(i+1))
	}
	return names
}

// has reports whether a heading is the field's, by its names or by the user's word.
func (l Layout) has(f Field, heading string) bool {
	given := l.Columns[f.Name]
	return f.Names.Has(heading) || f.Vague.Has(heading) ||
		given != "" && !IsNumber(given) && append(Names(strings.Split(given, "+")), given).Has(heading)
}

func (l Layout) isField(heading string) bool {
	return slices.ContainsFunc(l.Fields, func(f Field) bool { return l.has(f, heading) })
}

func (l Layout) knows(heading string) bool { return l.isField(heading) || l.Others.Has(heading) }
