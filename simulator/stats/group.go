package stats

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// A mask has a bit for each subject.
type mask []uint64

func newMask(subjects int) mask { return make(mask, (subjects+63)/64) }

// bit is 1 if the subject is in the mask.
func (m mask) bit(subject int) int { return int(m[subject>>6] >> (subject & 63) & 1) }

// common counts the subjects that are in both masks.
func (m mask) common(other mask) int {
	n := 0
	other = other[:len(m)]
	for i, word := range m {
		n += bits.OnesCount64(word & other[i])
	}
	return n
}

// A group is a set of subjects with the same outcome. A large one is counted 64 subjects at a time.
type group struct {
	members []int
	mask    mask // nil for a small group
}

func newGroup(members []int, subjects int) group {
	g := group{members: members}
	if len(members) > subjects/32 {
		g.mask = newMask(subjects)
		for _, subject := range members {
			g.mask[subject>>6] |= 1 << (subject & 63)
		}
	}
	return g
}

// within counts the members that are in a mask.
func (g *group) within(m mask) int {
	if g.mask != nil {
		return g.mask.common(m)
	}
	n := 0
	for _, subject := range g.members {
		n += m.bit(subject)
	}
	return n
}

// drawn counts how often the members occur in a sample.
func (g *group) drawn(s *sample) int {
	n := 0
	if g.mask != nil {
		for power, plane := range s.planes[:s.depth] {
			n += g.mask.common(plane) << power
		}
		return n
	}
	for _, subject := range g.members {
		n += int(s.times[subject])
	}
	return n
}

// A sample says how often each subject was drawn. A byte is enough: the chance of being drawn 256
// times is below 1e-500.
type sample struct {
	times []uint8
	// planes[k] holds bit k of each of times; those from depth on are empty.
	planes [8]mask
	depth  int
}

func newSample(subjects int) *sample {
	s := &sample{}
	for k := range s.planes {
		s.planes[k] = newMask(subjects)
	}
	s.times = make([]uint8, 64*len(s.planes[0]))
	return s
}

// draw takes from each stratum, with replacement, as many subjects as it has.
func (s *sample) draw(random *rand.PCG, strata [][]int) {
	times, local := s.times, *random
	clear(times)
	for _, stratum := range strata {
		// Each half of a random number picks a subject; the bias is n in 2^32.
		n := uint64(len(stratum))
		for left := len(stratum); left > 0; left -= 2 {
			x := local.Uint64()
			times[stratum[(x>>32)*n>>32]]++
			if left > 1 {
				times[stratum[uint64(uint32(x))*n>>32]]++
			}
		}
	}
	*random = local
	s.slice()
}

// slice fills the planes from the times, eight subjects at once: the product gathers the lowest
// bit of each byte in the top byte.
func (s *sample) slice() {
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	for k, more := 0, true; more; k++ {
		var all uint64
		for i := range s.planes[k] {
			var word uint64
			times := (*[64]uint8)(s.times[64*i:])
			for j := 0; j < 64; j += 8 {
				eight := binary.LittleEndian.Uint64(times[j:])
				all |= eight
				word = word>>8 | (eight>>(k&7)&lowBits*gather)&(0xff<<56)
			}
			s.planes[k][i] = word
		}
		s.depth, more = k+1, all&^(lowBits*(2<<k-1)) != 0
	}
}
