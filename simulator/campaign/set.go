package campaign

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/simulator/synth"
)

// A Set is a collection that the campaign trains, tunes or tests on.
type Set struct {
	Name   string
	Source collection.Source
	// Synth, if set, generates the collection in place of Source.
	Synth *synth.Options
	// Groups, if set, is a file that names the related subjects of a training set.
	Groups string
}

// Load reads or generates the collection.
func (s Set) Load() (*collection.Collection, error) {
	if s.Synth != nil {
		return synth.Generate(*s.Synth), nil
	}
	return collection.Load(s.Source)
}

// Sets lists the training and validation sets, where there are any, and then the test sets.
func (c *Campaign) Sets() []Set {
	if c.Validation == nil {
		return slices.Concat(c.Trains, c.Tests)
	}
	return slices.Concat(c.Trains, []Set{*c.Validation}, c.Tests)
}

// Test finds a test set's place by its name, which a campaign with just one does not need.
func (c *Campaign) Test(name string) (int, error) {
	var names []string
	for i, test := range c.Tests {
		if test.Name == name || name == "" && len(c.Tests) == 1 {
			return i, nil
		}
		names = append(names, test.Name)
	}
	if names == nil {
		return 0, c.Errorf("has no [[test]] set")
	}
	return 0, c.Errorf("--test must name one of its test sets: %s", textfile.Some(names))
}

// CheckRounds refuses a campaign whose task cannot be played over the eRisk protocol.
func (c *Campaign) CheckRounds() error {
	if !c.Task.Rounds {
		return c.Errorf("the eRisk protocol is for early detection; a classifier's labels are handed in as a file (see export and score)")
	} else if c.Task.ScorePerClass {
		return c.Errorf("the eRisk protocol has no alerts that name a class; those are handed in as a file (see export and score)")
	}
	return nil
}

// readSets reads the sets of one kind: "train", "validation" or "test".
func (c *Campaign) readSets(top *section, heading, kind string, tables ...map[string]any) []Set {
	var sets []Set
	for i, table := range tables {
		set := Set{Name: kind}
		if kind == "train" && len(tables) > 1 {
			set.Name = fmt.Sprint(kind, i+1)
		}
		top.within(heading, table, func(s *section) { c.readSet(s, kind, &set) })
		if slices.ContainsFunc(sets, func(other Set) bool { return other.Name == set.Name }) {
			top.failf("two %s sets are named %q; give each a name of its own", kind, set.Name)
		}
		sets = append(sets, set)
	}
	return sets
}

func (c *Campaign) readSet(s *section, kind string, set *Set) {
	set.Name = cmp.Or(s.text("name", ""), set.Name)
	for _, path := range s.texts("posts") {
		set.Source.Posts = append(set.Source.Posts, c.resolve(s, path))
	}
	set.Source.Truth = c.resolve(s, s.text("truth", ""))
	set.Source.Labels = c.Task.Labels
	set.Source.Labels.Column, set.Source.Labels.Columns = s.text("label", ""), readColumns(s, "truth_columns")
	set.Source.Columns = readColumns(s, "columns")
	set.Source.Skip = s.texts("skip")
	if kind == "train" {
		set.Groups = c.resolve(s, s.text("groups", ""))
	}
	switch generate := s.table("synth"); {
	case generate == nil && (len(set.Source.Posts) == 0 || slices.Contains(set.Source.Posts, "")):
		s.failf("posts is missing: a file, a folder, or a list of either")
	case generate == nil:
	case set.Source.Posts != nil || set.Source.Truth != "" || set.Source.Skip != nil || c.Task.ScorePerClass:
		s.failf("synth makes the posts and labels of an early-detection set, and goes with no key but name")
	default:
		o := synth.Usual()
		s.within("synth", generate, func(g *section) {
			o.Subjects, o.MaxPosts = int(g.whole("subjects", int64(o.Subjects))), int(g.whole("max_posts", int64(o.MaxPosts)))
			o.Positives, o.Seed = g.share("positives", o.Positives), g.whole("seed", o.Seed)
		})
		s.check("synth", o.Check())
		set.Synth = &o
	}
}

func readColumns(s *section, key string) (columns table.Columns) {
	s.within(key, s.table(key), func(given *section) {
		for field := range given.values {
			columns.Give(field, given.text(field, ""))
		}
	})
	return columns
}

// resolve makes a path relative to the campaign's folder.
func (c *Campaign) resolve(s *section, path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) { // as "data\truth.txt" has a tab
		s.failf(`the path %q has a backslash, which TOML reads as an escape; write paths with /`, path)
	}
	if path = expand(s, path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

var variable = regexp.MustCompile(`\$\{(\w+)(:-[^}]*)?\}`)

// expand replaces ${VAR} and ${VAR:-default}, and a leading ~/.
func expand(s *section, text string) string {
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		text = "${HOME}/" + rest
	}
	return variable.ReplaceAllStringFunc(text, func(use string) string {
		match := variable.FindStringSubmatch(use)
		value := os.Getenv(match[1])
		if value == "" && match[2] == "" {
			s.failf("the variable %s is not set", match[1])
		}
		return cmp.Or(value, strings.TrimPrefix(match[2], ":-"))
	})
}
