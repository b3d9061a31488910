package campaign

import (
	"cmp"
	"errors"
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
	}
	return nil
}

func (c *Campaign) readSets(trains []map[string]any, validation map[string]any, tests []map[string]any) (err error) {
	for i, table := range trains {
		name := "train"
		if len(trains) > 1 {
			name = fmt.Sprint("train", i+1)
		}
		set, err := c.readSet(name, table)
		if err != nil {
			return fmt.Errorf("[train]: %w", err)
		}
		c.Trains = append(c.Trains, *set)
	}
	if c.Validation, err = c.readSet("validation", validation); err != nil {
		return fmt.Errorf("[validation]: %w", err)
	}
	for _, table := range tests {
		set, err := c.readSet("test", table)
		if err != nil {
			return fmt.Errorf("[[test]]: %w", err)
		}
		c.Tests = append(c.Tests, *set)
	}
	for kind, sets := range map[string][]Set{"training": c.Trains, "test": c.Tests} {
		for i, set := range sets {
			if slices.ContainsFunc(sets[:i], func(other Set) bool { return other.Name == set.Name }) {
				return fmt.Errorf("two %s sets are named %q; give each a name of its own", kind, set.Name)
			}
		}
	}
	return nil
}

func (c *Campaign) readSet(name string, table map[string]any) (*Set, error) {
	if table == nil {
		return nil, nil
	}
	s := newSection(table)
	set := &Set{Name: cmp.Or(s.text("name", ""), name)}
	for _, path := range s.texts("posts") {
		set.Source.Posts = append(set.Source.Posts, c.resolve(s, path))
	}
	set.Source.Truth = c.resolve(s, s.text("truth", ""))
	set.Source.Labels = c.Task.Labels
	set.Source.Labels.Column, set.Source.Labels.Columns = s.text("label", ""), readColumns(s, "truth_columns")
	set.Source.Columns = readColumns(s, "columns")
	set.Source.Skip = s.texts("skip")
	if strings.HasPrefix(name, "train") {
		set.Groups = c.resolve(s, s.text("groups", ""))
	}
	generate := s.table("synth")
	switch err := s.done(); {
	case err != nil:
		return nil, err
	case generate == nil && (len(set.Source.Posts) == 0 || slices.Contains(set.Source.Posts, "")):
		return nil, errors.New("posts is missing: a file, a folder, or a list of either")
	case generate == nil:
		return set, nil
	case set.Source.Posts != nil || set.Source.Truth != "" || set.Source.Skip != nil || !c.Task.Rounds:
		return nil, errors.New("synth makes the posts and labels of an early-detection set, and goes with no key but name")
	}
	g, usual := newSection(generate), synth.Usual()
	set.Synth = &synth.Options{
		Subjects: int(g.whole("subjects", int64(usual.Subjects))), MaxPosts: int(g.whole("max_posts", int64(usual.MaxPosts))),
		Positives: g.share("positives", usual.Positives), Seed: g.whole("seed", usual.Seed),
	}
	if err := cmp.Or(g.done(), set.Synth.Check()); err != nil {
		return nil, fmt.Errorf("synth: %w", err)
	}
	return set, nil
}

func readColumns(s *section, key string) table.Columns {
	given := newSection(s.table(key))
	var columns table.Columns
	for field := range given.values {
		columns.Give(field, given.text(field, ""))
	}
	if given.err != nil {
		s.failf("%s: %w", key, given.err)
	}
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
