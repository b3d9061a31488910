package collection

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// An Overlap lists, by id, the subjects of a collection that were seen before.
//
// Only texts count: not ids, dates, the order of posts, letter case, spacing, or where a title ends.
// Two subjects are one if three fifths of the texts of the shorter history are in the other, and
// those texts are too rare among all subjects for chance to explain that. So a few posts more or
// less, or a history cut short, hide nothing, while greetings and reposts prove nothing.
type Overlap struct {
	// Copies are beyond chance, or have both the id and the texts of a subject that was seen.
	Copies []string
	// Repeats match in every text of the shorter history, but with so little text that it may be chance.
	Repeats []string
}

// All lists the copies and the repeats, in order.
func (o Overlap) All() []string {
	return slices.Sorted(slices.Values(slices.Concat(o.Copies, o.Repeats)))
}

// Match says which subjects of c are among those that f was made from.
func (f Fingerprints) Match(c *Collection) Overlap {
	prints := slices.Concat(f.subjects, c.fingerprints(math.MaxInt))
	copies, alike := relate(prints)
	type named struct {
		whole uint64
		id    uint32
	}
	seenCopy, seenAlike, seenNamed := make([]bool, len(prints)), make([]bool, len(prints)), map[named]bool{}
	for i, s := range f.subjects {
		seenCopy[copies.find(i)], seenAlike[alike.find(i)], seenNamed[named{s.whole, s.id}] = true, true, len(s.texts) > 0
	}
	var o Overlap
	for n, s := range c.Subjects {
		switch i := len(f.subjects) + n; {
		case seenCopy[copies.find(i)] || seenNamed[named{prints[i].whole, prints[i].id}]:
			o.Copies = append(o.Copies, s.ID)
		case seenAlike[alike.find(i)]:
			o.Repeats = append(o.Repeats, s.ID)
		}
	}
	return o
}

// alike groups the subjects with their copies and repeats.
func (c *Collection) alike() partition {
	_, alike := relate(c.fingerprints(math.MaxInt))
	return alike
}

const (
	// minShared is the share of the shorter history that must be in the other. Real accounts that
	// repost each other reach 0.46.
	minShared = 0.6
	// maxChance bounds how many pairs, of all in a collection, may be expected to match as well by chance.
	maxChance = 0.01
	// unseenOwners stands in for the number of other subjects with a text that no other has.
	unseenOwners = 0.05
	// Each text names at most maxOwners candidates, and at most maxCandidates are compared with a
	// subject. That keeps the work linear, however many subjects share a post.
	maxOwners, maxCandidates = 32, 8
)

// relate groups subjects with their copies, and with their copies and repeats.
func relate(prints []fingerprint) (copies, alike partition) {
	x := newTextIndex(prints)
	sure, unsure := make([][]int, len(x.histories)), make([][]int, len(x.histories))
	inParallel(len(x.histories), func() func(int) {
		return func(h int) { sure[h], unsure[h] = x.holders(h) }
	})
	copies, alike = newPartition(len(prints)), newPartition(len(prints))
	for h, history := range x.histories {
		first := history.subjects[0]
		for _, other := range unsure[h] {
			alike.join(first, x.histories[other].subjects[0])
		}
		for _, other := range sure[h] {
			copies.join(first, x.histories[other].subjects[0])
			alike.join(first, x.histories[other].subjects[0])
		}
		for _, twin := range history.subjects[1:] {
			if alike.join(first, twin); len(sure[h]) > 0 {
				copies.join(first, twin)
			}
		}
	}
	return copies, alike
}

// A textIndex knows who shares which text.
type textIndex struct {
	// histories differ from each other, and go from the longest to the shortest.
	histories []history
	// texts is the sum of their lengths.
	texts int
}

// A history is a set of texts, and the subjects that have just these.
type history struct {
	texts    []uint32
	subjects []int
	// shared has, for each text that is in another history too, all of its entries, in order.
	shared [][]textEntry
}

// A textEntry has a text's digest in its upper half, and the index of a history in the lower.
type textEntry uint64

func (e textEntry) text() uint32 { return uint32(e >> 32) }
func (e textEntry) history() int { return int(uint32(e)) }

func newTextIndex(prints []fingerprint) *textIndex {
	order := make([]int, len(prints))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(len(prints[b].texts)-len(prints[a].texts), cmp.Compare(prints[a].whole, prints[b].whole), a-b)
	})
	x, known := &textIndex{}, make(map[uint64]int, len(prints))
	for _, i := range order {
		if h, ok := known[prints[i].whole]; ok {
			x.histories[h].subjects = append(x.histories[h].subjects, i)
		} else if texts := prints[i].texts; len(texts) > 0 {
			known[prints[i].whole] = len(x.histories)
			x.histories, x.texts = append(x.histories, history{texts: texts, subjects: []int{i}}), x.texts+len(texts)
		}
	}
	// Digests are uniform, so their first bits cut the sorting into small and even pieces.
	const bits = 10
	var pieces [1 << bits][]textEntry
	for i := range pieces {
		pieces[i] = make([]textEntry, 0, x.texts>>bits*9/8)
	}
	for h, history := range x.histories {
		for _, text := range history.texts {
			pieces[text>>(32-bits)] = append(pieces[text>>(32-bits)], textEntry(text)<<32|textEntry(h))
		}
	}
	inParallel(len(pieces), func() func(int) { return func(i int) { slices.Sort(pieces[i]) } })
	for _, rest := range pieces {
		for len(rest) > 1 {
			n := 1
			for n < len(rest) && rest[n].text() == rest[0].text() {
				n++
			}
			for i := 0; n > 1 && i < n; i++ {
				owner := &x.histories[rest[i].history()]
				owner.shared = append(owner.shared, rest[:n])
			}
			rest = rest[n:]
		}
	}
	return x
}

// holders finds the longer histories that history h is part of: beyond chance, or wholly and with
// a text that is theirs alone. It is its own sure holder if an equal history would be no chance.
func (x *textIndex) holders(h int) (sure, unsure []int) {
	own := x.histories[h]
	alone := len(own.texts) - len(own.shared)
	if len(own.subjects) > 1 {
		others := make([]int, alone, len(own.texts))
		for _, owners := range own.shared {
			others = append(others, len(owners)-1)
		}
		if x.beyondChance(others, h, h) {
			sure = append(sure, h)
		}
	}
	enough := int(math.Ceil(minShared * float64(len(own.texts))))
	if len(own.shared) < enough {
		return sure, nil
	}
	for _, longer := range x.candidates(h) {
		var others []int
		for _, owners := range own.shared {
			if _, has := slices.BinarySearch(x.histories[longer].texts, owners[0].text()); has {
				others = append(others, len(owners)-2)
			}
		}
		switch {
		case len(others) >= enough && x.beyondChance(others, h, longer):
			sure = append(sure, longer)
		case len(others) == len(own.texts) && slices.Contains(others, 0):
			unsure = append(unsure, longer)
		}
	}
	return sure, unsure
}

// candidates are the histories before h that have most of its texts, with rare ones counting more.
func (x *textIndex) candidates(h int) []int {
	votes := map[int]float64{}
	for _, owners := range x.histories[h].shared {
		for _, owner := range owners[:min(len(owners), maxOwners)] {
			if owner.history() < h {
				votes[owner.history()] += 1 / float64(len(owners))
			}
		}
	}
	best := slices.SortedFunc(maps.Keys(votes), func(a, b int) int { return cmp.Or(cmp.Compare(votes[b], votes[a]), a-b) })
	return best[:min(len(best), maxCandidates)]
}

// beyondChance takes, for each text that two histories share, how many others have it. By chance,
// a history has a text in proportion to that number and to its own length.
func (x *textIndex) beyondChance(others []int, shorter, longer int) bool {
	part := float64(len(x.histories[longer].texts)) / float64(x.texts)
	pairs := math.Pow(float64(len(x.histories)), 2)
	logExpected := math.Log(pairs) + combin.LogGeneralizedBinomial(float64(len(x.histories[shorter].texts)), float64(len(others)))
	for _, n := range others {
		logExpected += math.Log(min(1, (float64(n)+unseenOwners)*part))
	}
	return logExpected < math.Log(maxChance)
}

// A partition puts the numbers below its length into groups. Each points towards its group's first.
type partition []int

func newPartition(n int) partition {
	p := make(partition, n)
	for i := range p {
		p[i] = i
	}
	return p
}

func (p partition) find(i int) int {
	for ; p[i] != i; i = p[i] {
		p[i] = p[p[i]]
	}
	return i
}

func (p partition) join(a, b int) {
	a, b = p.find(a), p.find(b)
	p[max(a, b)] = min(a, b)
}
