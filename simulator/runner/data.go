package runner

import (
	"cmp"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/submission"
	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator/campaign"
	"earlymark/simulator/progress"
	"earlymark/simulator/result"
)

// A Set is a loaded collection with its name in the campaign.
type Set struct {
	Name string
	*collection.Collection
	digest string
}

func newSet(name string, c *collection.Collection) *Set { return &Set{name, c, c.Digest()} }

// Board is the set's empty board in a campaign.
func (s *Set) Board(c *campaign.Campaign) result.Board {
	b := c.Board(s.Name, s.Truth())
	b.Posts = s.digest
	return b
}

// Data is a campaign's collections.
type Data struct {
	// Train is without the subjects held out, which are then Validation. Either may be nil.
	Train, Validation *Set
	Tests             []*Set
	// Paths are the files and folders of them all, which no plugin may read.
	Paths []string
}

// Load reads a campaign's collections and refuses a test set that shares subjects with the others.
func Load(c *campaign.Campaign, display *progress.Display) (*Data, error) {
	d := &Data{}
	var sets []*Set
	for _, set := range c.Sets() {
		loaded, err := set.Load()
		if err != nil {
			return nil, err
		}
		for _, note := range loaded.Notes {
			display.Notef("%s", note)
		}
		if c.Task == task.Early && loaded.Classes != nil && !loaded.Truth().HasPositives() {
			return nil, c.Errorf("%s: %w", cmp.Or(set.Source.Truth, set.Name), collection.ErrNoPositives)
		}
		sets, d.Paths = append(sets, newSet(set.Name, loaded)), append(d.Paths, loaded.Paths...)
	}
	seen := sets[:len(sets)-len(c.Tests)]
	d.Tests = sets[len(seen):]
	for _, set := range seen {
		if set.Classes == nil {
			return nil, c.Errorf("the %s set has no labels; give it a truth file", set.Name)
		}
		for _, test := range d.Tests {
			if err := checkApart(c, test, set, display); err != nil {
				return nil, err
			}
		}
	}
	if c.Validation != nil {
		d.Validation = seen[len(seen)-1]
	}
	if c.Train != nil {
		d.Train = seen[0]
	}
	if c.Train != nil && c.Holdout > 0 {
		rest, held := d.Train.Split(c.Holdout, c.Seed)
		d.Train, d.Validation = newSet(d.Train.Name, rest), newSet("holdout", held)
	}
	return d, nil
}

func checkApart(c *campaign.Campaign, test, seen *Set, display *progress.Display) error {
	if test.Classes != nil && len(submission.Foreign(test.Classes, seen.Truth())) == len(test.Classes) {
		return c.Errorf("no label of test set %q is one of the %s set's (%s); pick the right column with label = \"…\", "+
			"and put texts that hold commas in quotes", test.Name, seen.Name, textfile.Some(seen.Classes))
	}
	same, repeated := test.Overlap(seen.Collection)
	// Short texts repeat by chance, ids and all, so for classification only a copy is refused.
	if len(same) > 0 && (c.Task == task.Early || len(same) > len(test.Subjects)/2) {
		return c.Errorf("test set %q shares %s with the %s set, with the same posts: %s; remove them, or list them under skip",
			test.Name, textfile.Count(len(same), "subject"), seen.Name, textfile.Some(same))
	}
	if repeated > 0 {
		display.Notef("test set %q: %d of %d are also in the %s set, word for word", test.Name, repeated, len(test.Subjects), seen.Name)
	}
	return nil
}

// classes names the labels that a plugin is told of, where no trained folder does. It is nil if
// nothing names them.
func (d *Data) classes(c *campaign.Campaign) []string {
	switch {
	case c.Task == task.Early:
		return collection.Binary()
	case d.Train != nil:
		return d.Train.Classes
	case c.Classes != nil:
		return c.Classes
	}
	if i := slices.IndexFunc(d.Tests, func(test *Set) bool { return test.Classes != nil }); i >= 0 {
		return d.Tests[i].Classes
	}
	return nil
}
