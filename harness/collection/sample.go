package collection

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Each draw has a stream of its own, so that one seed does not tie them together.
const (
	splitStream = iota + 1
	sampleStream
	undersampleStream
	foldStream
)

// Split holds out a share of each class. Where a class has two subjects or more, both parts get one.
// A subject and its copies and repeats (see [Overlap]) fall on one side, and count as one for that.
func (c *Collection) Split(share float64, seed int64) (rest, held *Collection) {
	picked := c.draw(c.alike(), seed, splitStream, func(_, size int) int {
		return min(size-1, max(1, int(math.Round(share*float64(size)))))
	})
	return c.keep(picked, false), c.keep(picked, true)
}

// A Fold is one part of a collection, and the rest.
type Fold struct{ Rest, Held *Collection }

// Folds divides the subjects into k parts, each with about a kth of every class. A subject and its
// copies and repeats fall into one part, and so do subjects of one group. Groups is nil, or has a
// name for each subject, which is empty for one in no group.
func (c *Collection) Folds(k int, seed int64, groups []string) ([]Fold, error) {
	related, first := c.alike(), map[string]int{}
	for i, name := range groups {
		if j, ok := first[name]; ok {
			related.join(i, j)
		} else if name != "" {
			first[name] = i
		}
	}
	units := c.units(related)
	if k < 2 || k > len(units) {
		return nil, fmt.Errorf("cannot make %d folds: it takes at least 2, and no more than there are unrelated subjects (%d)", k, len(units))
	}
	random := rand.New(rand.NewPCG(uint64(seed), foldStream))
	random.Shuffle(len(units), func(a, b int) { units[a], units[b] = units[b], units[a] })
	// Large units go first, so that small ones can even out what they leave.
	slices.SortStableFunc(units, func(a, b []int) int {
		return cmp.Or(len(b)-len(a), c.Subjects[a[0]].Label-c.Subjects[b[0]].Label)
	})
	var folds []Fold
	for _, held := range c.deal(units, k) {
		folds = append(folds, Fold{c.keep(held, false), c.keep(held, true)})
	}
	return folds, nil
}

// deal gives each unit to the part that has the least of its classes, or else the fewest subjects.
func (c *Collection) deal(units [][]int, k int) [][]bool {
	total := make([]float64, len(c.Classes))
	for _, s := range c.Subjects {
		total[s.Label]++
	}
	parts, has, sizes := make([][]bool, k), make([][]float64, k), make([]int, k)
	for p := range parts {
		parts[p], has[p] = make([]bool, len(c.Subjects)), make([]float64, len(c.Classes))
	}
	for _, unit := range units {
		best, least := 0, math.Inf(1)
		for p := range parts {
			crowding := 0.0
			for _, i := range unit {
				class := c.Subjects[i].Label
				crowding += has[p][class] / (total[class] * total[class])
			}
			if cmp.Or(cmp.Compare(crowding, least), sizes[p]-sizes[best]) < 0 {
				best, least = p, crowding
			}
		}
		for _, i := range unit {
			parts[best][i] = true
			has[best][c.Subjects[i].Label]++
		}
		sizes[best] += len(unit)
	}
	return parts
}

// Without drops the subjects with the given ids.
func (c *Collection) Without(ids []string) *Collection {
	ids = slices.Sorted(slices.Values(ids))
	dropped := make([]bool, len(c.Subjects))
	for i, s := range c.Subjects {
		_, dropped[i] = slices.BinarySearch(ids, s.ID)
	}
	return c.keep(dropped, false)
}

// Sample keeps n subjects, with the classes in about their proportions.
func (c *Collection) Sample(n int, seed int64) *Collection {
	seen, taken := 0, 0
	return c.keep(c.draw(newPartition(len(c.Subjects)), seed, sampleStream, func(_, size int) int {
		seen += size
		count := int(math.Round(float64(n)*float64(seen)/float64(len(c.Subjects)))) - taken
		taken += count
		return count
	}), true)
}

// Undersample drops whole negative subjects until the positives are the given share. It drops none
// where they already are.
func (c *Collection) Undersample(share float64, seed int64) *Collection {
	positives := 0
	for _, s := range c.Subjects {
		positives += s.Label
	}
	return c.keep(c.draw(newPartition(len(c.Subjects)), seed, undersampleStream, func(class, size int) int {
		if class == 1 {
			return size
		}
		return int(min(float64(size), math.Round(float64(positives)*(1-share)/share)))
	}), true)
}

// units lists the groups of a partition, and the subjects in each, by Number.
func (c *Collection) units(related partition) [][]int {
	var units [][]int
	place := make([]int, len(related)) // of a group in units, from 1
	for _, i := range c.Order() {
		group := related.find(i)
		if place[group] == 0 {
			units = append(units, nil)
			place[group] = len(units)
		}
		units[place[group]-1] = append(units[place[group]-1], i)
	}
	return units
}

// draw marks, for each class in turn, as many of its subjects as count says, or as near to that as
// whole groups of related ones allow. A group has the class of its first subject.
func (c *Collection) draw(related partition, seed int64, stream uint64, count func(class, size int) int) []bool {
	members, sizes := make([][][]int, max(1, len(c.Classes))), make([]int, max(1, len(c.Classes)))
	for _, unit := range c.units(related) {
		class := c.Subjects[unit[0]].Label
		members[class], sizes[class] = append(members[class], unit), sizes[class]+len(unit)
	}
	random := rand.New(rand.NewPCG(uint64(seed), stream))
	picked := make([]bool, len(c.Subjects))
	for class, units := range members {
		random.Shuffle(len(units), func(a, b int) { units[a], units[b] = units[b], units[a] })
		wanted := count(class, sizes[class])
		if wanted > 0 && len(units) > 1 {
			wanted = max(wanted, len(slices.MinFunc(units, func(a, b []int) int { return len(a) - len(b) })))
		}
		for _, unit := range units {
			if len(unit) > wanted {
				continue
			}
			wanted -= len(unit)
			for _, i := range unit {
				picked[i] = true
			}
		}
	}
	return picked
}

func (c *Collection) keep(picked []bool, want bool) *Collection {
	part := &Collection{Classes: c.Classes, Paths: c.Paths, prints: c.prints}
	for i, s := range c.Subjects {
		if picked[i] == want {
			part.Subjects = append(part.Subjects, s)
		}
	}
	part.number()
	return part
}

// Head keeps each subject's first posts.
func (c *Collection) Head(posts int) *Collection {
	subjects := slices.Clone(c.Subjects)
	for i, s := range subjects {
		subjects[i].Posts = s.Posts[:min(posts, len(s.Posts))]
	}
	return New(subjects, c.Classes)
}
