package collection

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// An Overlap lists, by id, the subjects of a collection that were seen before.
//
// Only words count: not dates, the order of posts, letter case, spacing, punctuation, HTML, links, or
// where a title ends. Two subjects are one if two thirds of the texts of the shorter history, or
// nearly all of its passages, are in the other, and those are too rare among all subjects for chance
// to explain that. Under one id, any share of texts beyond chance will do. So a few posts more or less,
// or posts that were added to, cut or joined, hide nothing, while greetings and reposts prove nothing.
type Overlap struct {
	// Copies are beyond chance, or have both the id and the texts of a subject that was seen.
	Copies []string
	// Repeats match in every text of the shorter history, but with so little text that it may be chance.
	Repeats []string
	// Twice counts the subjects that are copies or repeats of an earlier one in the collection itself.
	Twice int
}

// All lists the copies and the repeats, in order.
func (o Overlap) All() []string {
	return slices.Sorted(slices.Values(slices.Concat(o.Copies, o.Repeats)))
}

// Match says which subjects of c are among those that f was made from.
func (f Fingerprints) Match(c *Collection) Overlap {
	if len(f.subjects) == 0 {
		return Overlap{}
	}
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
	met := make([]bool, len(prints))
	for n, s := range c.Subjects {
		i := len(f.subjects) + n
		if met[alike.find(i)] {
			o.Twice++
		}
		met[alike.find(i)] = true
		switch {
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
	// repost each other reach 0.62.
	minShared = 2.0 / 3
	// minSharedPassages is that share for passages that others have too. Real accounts that post the
	// same headlines under other tags reach 0.94.
	minSharedPassages = 0.95
	// minPassages is the smallest sample that is compared.
	minPassages = 6
	// maxPassageOwners is how many others may have a passage that is evidence. Accounts that follow
	// one source share hundreds, which is no chance and yet no copy.
	maxPassageOwners = 8
	// passageVoters is how many of those name candidates. They are the lowest, which even the sample
	// of a far longer history has.
	passageVoters = 16
	// passagesPerText is how many passages count as one text would. They overlap, and those of one
	// sentence come together.
	passagesPerText = 3
	// maxChance bounds how many pairs, of all in a collection, may be expected to match as well by chance.
	maxChance = 0.01
)

// relate groups subjects with their copies, and with their copies and repeats.
func relate(prints []fingerprint) (copies, alike partition) {
	copies, alike = newPartition(len(prints)), newPartition(len(prints))
	byText, byPassage := newTextIndex(prints, wholeTexts), newTextIndex(prints, sampledPassages)
	byText.joinHolders(byText.textHolders, copies, alike)
	byPassage.joinHolders(byPassage.passageHolders, copies, alike)
	named := make(map[uint32]int, len(prints))
	for i, s := range prints {
		if j, ok := named[s.id]; ok && byText.areNamesakesOne(i, j) {
			copies.join(i, j)
			alike.join(i, j)
		}
		named[s.id] = i
	}
	for _, history := range byText.histories {
		for _, twin := range history.subjects[1:] {
			alike.join(history.subjects[0], twin)
		}
	}
	return copies, alike
}

func wholeTexts(f fingerprint) textSet { return textSet{texts: f.texts, whole: f.whole} }

// sampledPassages has none for a history with too few to match.
func sampledPassages(f fingerprint) textSet {
	if len(f.passages) < minPassages {
		return textSet{}
	}
	data, _ := binary.Append(nil, binary.LittleEndian, f.passages) // their size is fixed
	return textSet{f.passages, xxhash.Sum64(data), ceiling(f.passages)}
}

// joinHolders joins the subjects of each history with those of the histories that it is part of.
func (x *textIndex) joinHolders(holders func(h int) (sure, unsure []int), copies, alike partition) {
	sure, unsure := make([][]int, len(x.histories)), make([][]int, len(x.histories))
	inParallel(len(x.histories), func() func(int) {
		return func(h int) { sure[h], unsure[h] = holders(h) }
	})
	for h, history := range x.histories {
		for _, subject := range history.subjects {
			for _, other := range unsure[h] {
				alike.join(subject, x.histories[other].subjects[0])
			}
			for _, other := range sure[h] {
				copies.join(subject, x.histories[other].subjects[0])
				alike.join(subject, x.histories[other].subjects[0])
			}
		}
	}
}

// textHolders finds the longer histories that history h is part of: beyond chance, or wholly and with
// a text that is theirs alone. It is its own sure holder if an equal history would be no chance.
func (x *textIndex) textHolders(h int) (sure, unsure []int) {
	own := x.histories[h]
	enough := int(math.Ceil(minShared * float64(len(own.texts))))
	voters := own.shared
	if len(voters) < enough {
		voters = nil
	}
	for _, longer := range x.candidates(h, voters) {
		switch others := x.common(h, longer); {
		case len(others) >= enough && beyondChance(x.logChance(others, len(own.texts), longer), x.pairs()):
			sure = append(sure, longer)
		case len(others) == len(x.histories[longer].texts):
			// Equal texts would be one history, so here two texts have one short digest.
		case len(others) == len(own.texts) && slices.Contains(others, 0):
			unsure = append(unsure, longer)
		}
	}
	return sure, unsure
}

// passageHolders finds only sure holders, since a passage or two may be a saying or a quotation.
func (x *textIndex) passageHolders(h int) (sure, _ []int) {
	var voters [][]textEntry
	for _, owners := range x.histories[h].shared {
		if len(owners)-2 <= maxPassageOwners && len(voters) < passageVoters {
			voters = append(voters, owners)
		}
	}
	for _, longer := range x.candidates(h, voters) {
		n, found := slices.BinarySearch(x.histories[h].texts, ceiling(x.histories[longer].texts))
		if found {
			n++
		}
		others := x.common(h, longer)
		if n < minPassages || !areMostPassages(others, n) {
			continue
		}
		rare := slices.DeleteFunc(others, func(owners int) bool { return owners > maxPassageOwners })
		if beyondChance(x.logChance(rare, n, longer)/passagesPerText, x.pairs()) {
			sure = append(sure, longer)
		}
	}
	return sure, nil
}

// areMostPassages asks that nearly all of a sample of n are common, or that those which nobody else has
// exceed minShared by two standard errors.
func areMostPassages(others []int, n int) bool {
	alone, size := 0.0, float64(n)
	for _, owners := range others {
		if owners == 0 {
			alone++
		}
	}
	return float64(len(others)) >= minSharedPassages*size || alone >= minShared*size+math.Sqrt(size)
}

// areNamesakesOne takes two subjects of one id. There are few such pairs, so chance explains less.
func (x *textIndex) areNamesakesOne(i, j int) bool {
	shorter, longer := max(x.historyOf[i], x.historyOf[j]), min(x.historyOf[i], x.historyOf[j])
	if longer < 0 {
		return false
	}
	others := x.common(shorter, longer)
	return len(others) > 1 && beyondChance(x.logChance(others, len(x.histories[shorter].texts), longer), float64(len(x.histories)))
}

// pairs is about how many pairs of histories there are.
func (x *textIndex) pairs() float64 { return math.Pow(float64(len(x.histories)), 2) }

func beyondChance(logChance, pairs float64) bool {
	return logChance+math.Log(pairs) < math.Log(maxChance)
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
