package collection

import (
	"math"
	"math/rand/v2"
)

// Each draw has a stream of its own, so that one seed does not tie them together.
const (
	splitStream = iota + 1
	sampleStream
	undersampleStream
)

// Split holds out a share of each class. Where a class has two subjects or more, both parts get one.
func (c *Collection) Split(share float64, seed int64) (rest, held *Collection) {
	picked := c.draw(seed, splitStream, func(_, size int) int {
		return min(size-1, max(1, int(math.Round(share*float64(size)))))
	})
	return c.keep(picked, false), c.keep(picked, true)
}

// Sample keeps n subjects, with the classes in about their proportions.
func (c *Collection) Sample(n int, seed int64) *Collection {
	seen, taken := 0, 0
	return c.keep(c.draw(seed, sampleStream, func(_, size int) int {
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
	return c.keep(c.draw(seed, undersampleStream, func(class, size int) int {
		if class == 1 {
			return size
		}
		return int(min(float64(size), math.Round(float64(positives)*(1-share)/share)))
	}), true)
}

// draw marks, for each class in turn, as many of its subjects as count says.
func (c *Collection) draw(seed int64, stream uint64, count func(class, size int) int) []bool {
	members := make([][]int, len(c.Classes))
	for _, i := range c.Order() {
		members[c.Subjects[i].Label] = append(members[c.Subjects[i].Label], i)
	}
	random := rand.New(rand.NewPCG(uint64(seed), stream))
	picked := make([]bool, len(c.Subjects))
	for class, list := range members {
		random.Shuffle(len(list), func(a, b int) { list[a], list[b] = list[b], list[a] })
		for _, i := range list[:max(0, min(len(list), count(class, len(list))))] {
			picked[i] = true
		}
	}
	return picked
}

func (c *Collection) keep(picked []bool, want bool) *Collection {
	part := &Collection{Classes: c.Classes, Paths: c.Paths}
	for i, s := range c.Subjects {
		if picked[i] == want {
			part.Subjects = append(part.Subjects, s)
		}
	}
	part.number()
	return part
}
