package collection

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

const (
	// Each text names at most maxOwners candidates, and at most maxCandidates are compared with a
	// subject. That keeps the work linear, however many subjects share a post.
	maxOwners, maxCandidates = 32, 8
	// unseenOwners stands in for the number of other subjects with a text that no other has.
	unseenOwners = 0.05
)

// A textIndex knows who shares which text, be it a whole post or a passage.
type textIndex struct {
	// histories differ from each other, and go from the longest to the shortest.
	histories []history
	// historyOf has each subject's place among them, or -1 for one without texts.
	historyOf []int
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

// A textSet is what a subject brings to an index.
type textSet struct {
	texts []uint32
	// whole is the same for equal sets. Among sets of one size, that with the lower ceiling is longer.
	whole   uint64
	ceiling uint32
}

func newTextIndex(prints []fingerprint, setOf func(fingerprint) textSet) *textIndex {
	sets, order := make([]textSet, len(prints)), make([]int, len(prints))
	for i := range order {
		sets[i], order[i] = setOf(prints[i]), i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(len(sets[b].texts)-len(sets[a].texts), cmp.Compare(sets[a].ceiling, sets[b].ceiling), cmp.Compare(sets[a].whole, sets[b].whole), a-b)
	})
	x, known := &textIndex{historyOf: slices.Repeat([]int{-1}, len(prints))}, make(map[uint64]int, len(prints))
	for _, i := range order {
		if h, ok := known[sets[i].whole]; ok {
			x.historyOf[i], x.histories[h].subjects = h, append(x.histories[h].subjects, i)
		} else if texts := sets[i].texts; len(texts) > 0 {
			x.historyOf[i], known[sets[i].whole] = len(x.histories), len(x.histories)
			x.histories, x.texts = append(x.histories, history{texts: texts, subjects: []int{i}}), x.texts+len(texts)
		}
	}
	// The first bits of the digests cut the sorting into small pieces.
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

// candidates are the histories before h that have most of some of its shared texts, with rare ones
// counting more, and h itself if it has two subjects.
func (x *textIndex) candidates(h int, shared [][]textEntry) (histories []int) {
	votes := map[int]float64{}
	for _, owners := range shared {
		for _, owner := range owners[:min(len(owners), maxOwners)] {
			if owner.history() < h {
				votes[owner.history()] += 1 / float64(len(owners))
			}
		}
	}
	type tally struct {
		history int
		votes   float64
	}
	best := make([]tally, 0, len(votes))
	for history, n := range votes {
		best = append(best, tally{history, n})
	}
	slices.SortFunc(best, func(a, b tally) int { return cmp.Or(cmp.Compare(b.votes, a.votes), a.history-b.history) })
	for _, t := range best[:min(len(best), maxCandidates)] {
		histories = append(histories, t.history)
	}
	if len(x.histories[h].subjects) > 1 {
		histories = append(histories, h)
	}
	return histories
}

// common has, for each text in both histories, how many others have it. A history compared with
// itself stands for two of its subjects.
func (x *textIndex) common(shorter, longer int) (others []int) {
	own := x.histories[shorter]
	if shorter == longer {
		others = make([]int, len(own.texts)-len(own.shared), len(own.texts))
		for _, owners := range own.shared {
			others = append(others, len(owners)-1)
		}
		return others
	}
	for _, owners := range own.shared {
		if _, has := slices.BinarySearch(x.histories[longer].texts, owners[0].text()); has {
			others = append(others, len(owners)-2)
		}
	}
	return others
}

// logChance is the logarithm of the chance that, of n texts, some as rare as the common ones are in
// a longer history. By chance, it has a text in proportion to the other owners and to its own length.
func (x *textIndex) logChance(others []int, n, longer int) float64 {
	part := float64(len(x.histories[longer].texts)) / float64(x.texts)
	sum := combin.LogGeneralizedBinomial(float64(n), float64(len(others)))
	for _, owners := range others {
		sum += math.Log(min(1, (float64(owners)+unseenOwners)*part))
	}
	return sum
}
