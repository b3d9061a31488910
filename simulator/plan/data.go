package plan

import (
	"cmp"
	"slices"
	"sync"

	"earlymark/harness/collection"
	"earlymark/harness/submission"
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
	// Prints recognises the set's subjects elsewhere.
	Prints func() collection.Fingerprints
}

func newSet(name string, c *collection.Collection) *Set {
	return &Set{name, c, c.Digest(), sync.OnceValue(c.Fingerprints)}
}

// Board is the set's empty board in a campaign.
func (s *Set) Board(c *campaign.Campaign) result.Board {
	b := c.Board(s.Name, s.Truth())
	b.Posts = s.digest
	return b
}

// Data is a campaign's collections.
type Data struct {
	// Train is all training collections together. It and Validation may be nil.
	Train, Validation *Set
	Tests             []*Set
	// Paths are the files and folders of them all, which no plugin may read.
	Paths []string

	// shared[a][b] lists the subjects of a that are also in b, where that is allowed.
	shared map[*Set]map[*Set][]string
	// groups gives the group of related subjects that a training subject is in, by its id.
	groups map[string]string
}

// Load reads a campaign's collections, or a sample of each, and keeps them apart.
func Load(c *campaign.Campaign, sample int, display *progress.Display) (*Data, error) {
	d := &Data{shared: map[*Set]map[*Set][]string{}, groups: map[string]string{}}
	var trains []*collection.Collection
	var names []string
	for i, set := range c.Sets() {
		loaded, err := set.Load()
		if err != nil {
			return nil, err
		}
		for _, note := range loaded.Notes {
			display.Notef("%s", note)
		}
		isTest := i >= len(c.Sets())-len(c.Tests)
		if loaded.Classes == nil && !isTest {
			return nil, c.Errorf("the %s set has no labels; give it a truth file", set.Name)
		}
		if err := c.Task.CheckTruth(loaded.Truth()); err != nil && loaded.Classes != nil {
			return nil, c.Errorf("%s: %w", cmp.Or(set.Source.Truth, set.Name), err)
		}
		if err := d.readGroups(c, set, loaded); err != nil {
			return nil, err
		}
		if d.Paths = append(d.Paths, loaded.Paths...); sample > 0 {
			loaded = loaded.Sample(sample, c.Seed)
		}
		switch {
		case isTest:
			d.Tests = append(d.Tests, newSet(set.Name, loaded))
		case i < len(c.Trains):
			trains, names = append(trains, loaded), append(names, set.Name)
		default:
			d.Validation = newSet(set.Name, loaded)
		}
	}
	if len(trains) == 1 {
		d.Train = newSet(names[0], trains[0])
	} else if len(trains) > 1 {
		d.Train = newSet("train", collection.Union(names, trains))
	}
	for _, test := range d.Tests {
		for _, seen := range []*Set{d.Train, d.Validation} {
			if seen != nil && test.Classes != nil && len(submission.Foreign(test.Classes, seen.Truth())) == len(test.Classes) {
				return nil, c.Errorf("no label of test set %q is one of the %s set's (%s); pick the right column with label = \"…\", "+
					"and put texts that hold commas in quotes", test.Name, seen.Name, textfile.Some(seen.Classes))
			}
		}
	}
	return d, d.keepApart(c, display)
}

func (d *Data) readGroups(c *campaign.Campaign, set campaign.Set, loaded *collection.Collection) error {
	if set.Groups == "" {
		return nil
	}
	groups, err := collection.ReadGroups(set.Groups, loaded)
	for id, group := range groups {
		if len(c.Trains) > 1 {
			id = collection.IDIn(set.Name, id)
		}
		d.groups[id] = group
	}
	d.Paths = append(d.Paths, set.Groups)
	return err
}

// classes names the labels that a plugin is told of, where no trained folder does. It is nil if
// nothing names them.
func (d *Data) classes(c *campaign.Campaign) []string {
	switch {
	case c.Task.Classes != nil:
		return c.Task.Classes
	case d.Train != nil:
		return d.Train.Classes
	case c.Classes != nil:
		return c.Classes
	}
	sets := append(slices.Clone(d.Tests), d.Validation)
	if i := slices.IndexFunc(sets, func(set *Set) bool { return set != nil && set.Classes != nil }); i >= 0 {
		return sets[i].Classes
	}
	return nil
}
