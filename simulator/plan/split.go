package plan

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"

	"earlymark/harness/collection"
	"earlymark/simulator/campaign"
	"earlymark/simulator/progress"
)

// A split is how one seed divides the subjects that are not tested on.
type split struct {
	seed  int64
	first bool
	// suffix tells the seed's steps from the others'.
	suffix string
	// train is what the final model learns from, and held what runs are validated on. Either may be nil.
	// With folds they are the same.
	train, held *Set
	folds       []fold
	// parts divides held, for what is fitted on scores and must be validated too.
	parts func() ([]part, error)
}

type fold struct{ rest, held *Set }

// A part is some places among the validation subjects, and all the others.
type part struct{ held, rest []int }

// usualFolds is the number of parts where the campaign names none.
const usualFolds = 5

func (d *Data) splits(c *campaign.Campaign) (splits []*split, err error) {
	for i, seed := range c.AllSeeds() {
		s := &split{seed: seed, first: i == 0, train: d.Train, held: d.Validation}
		if len(c.Seeds) > 1 {
			s.suffix = fmt.Sprint(" with seed ", seed)
		}
		k := c.Folds
		if k == 0 && len(c.Tests) == 0 && d.Validation == nil && c.Holdout == 0 { // there would be no board at all
			k = min(usualFolds, d.size())
		}
		var made []collection.Fold
		switch {
		case d.Train != nil && k > 1:
			if made, err = d.fold(d.Train, k, seed); err != nil {
				return nil, c.Errorf("%w", err)
			}
			s.held = new(*d.Train)
			s.held.Name = "folds"
			for i, f := range made {
				s.folds = append(s.folds, fold{newSet(d.Train.Name, f.Rest), newSet(fmt.Sprint("fold ", i+1), f.Held)})
			}
		case d.Train != nil && c.Holdout > 0:
			rest, held := d.Train.Split(c.Holdout, seed)
			s.train, s.held = newSet(d.Train.Name, rest), newSet("holdout", held)
		}
		s.parts = sync.OnceValues(func() (parts []part, err error) {
			if made == nil {
				made, err = d.fold(s.held, min(usualFolds, len(s.held.Subjects)), seed)
			}
			for _, f := range made {
				parts = append(parts, part{s.held.places(f.Held), s.held.places(f.Rest)})
			}
			return parts, err
		})
		splits = append(splits, s)
	}
	return splits, nil
}

// loadSplits reads a campaign's data, and divides its training subjects once for each seed.
func loadSplits(c *campaign.Campaign) ([]*split, error) {
	d, err := Load(c, 0, progress.New(io.Discard))
	if err != nil {
		return nil, err
	}
	return d.splits(c)
}

// Parts gives the parts into which a campaign's first seed divides its training subjects, if it does.
func Parts(c *campaign.Campaign) (parts []*Set, _ error) {
	if c.Trains == nil || c.Holdout == 0 && c.Folds == 0 {
		return nil, nil
	}
	splits, err := loadSplits(c)
	if err != nil {
		return nil, err
	}
	if s := splits[0]; s.folds == nil {
		s.train.Name += " without the holdout"
		return []*Set{s.train, s.held}, nil
	}
	for _, f := range splits[0].folds {
		parts = append(parts, f.held)
	}
	return parts, nil
}

// Held gives the subjects of a campaign's validation board, or nil if it has none.
func Held(c *campaign.Campaign) (*Set, error) {
	splits, err := loadSplits(c)
	if err != nil {
		return nil, err
	}
	return splits[0].held, nil
}

func (d *Data) size() int {
	if d.Train == nil {
		return 0
	}
	return len(d.Train.Subjects)
}

func (d *Data) fold(set *Set, k int, seed int64) ([]collection.Fold, error) {
	groups := make([]string, len(set.Subjects))
	for i, subject := range set.Subjects {
		groups[i] = d.groups[subject.ID]
	}
	return set.Folds(k, seed, groups)
}

// places gives where a part's subjects stand in the set.
func (s *Set) places(part *collection.Collection) []int {
	places := make([]int, len(part.Subjects))
	for i, subject := range part.Subjects {
		places[i], _ = slices.BinarySearchFunc(s.Subjects, subject.ID, func(other collection.Subject, id string) int { return cmp.Compare(other.ID, id) })
	}
	return places
}
