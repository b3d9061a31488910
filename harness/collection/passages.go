package collection

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
)

const (
	// passageSize is in bytes of folded text, about five words. It is how long a byte stays in a
	// hash of 64 bits that shifts by 3.
	passageSize = 22
	// One passage in 1<<passageRarity has a digest. With all of them, one known passage would give
	// away the rest of its post, letter by letter.
	passageRarity = 4
	maxPassages   = 128
)

// A passageSampler picks passages from a history's posts by their content alone: those with the
// lowest digests. So it picks the same ones from posts that were added to, cut or joined.
type passageSampler struct {
	digests []uint32
	// limit is the hash from which on a passage cannot be among the lowest.
	limit uint64
}

var byteHashes = func() (table [256]uint64) {
	for b := range table {
		table[b] = xxhash.Sum64([]byte{byte(b)})
	}
	return table
}()

func (s *passageSampler) reset() { s.digests, s.limit = s.digests[:0], 1<<(64-passageRarity) }

func (s *passageSampler) add(folded []byte) {
	if len(folded) < passageSize {
		return
	}
	hash, limit := uint64(0), s.limit
	for i, b := range folded {
		if hash = hash<<3 + byteHashes[b]; hash < limit && i >= passageSize-1 {
			s.digests = append(s.digests, uint32(hash>>(32-passageRarity)))
		}
	}
	if len(s.digests) > 2*maxPassages {
		s.sample()
	}
}

// sample is valid until the next call of any method.
func (s *passageSampler) sample() []uint32 {
	slices.Sort(s.digests)
	if s.digests = slices.Compact(s.digests); len(s.digests) >= maxPassages {
		s.digests = s.digests[:maxPassages]
		s.limit = uint64(ceiling(s.digests)) << (32 - passageRarity)
	}
	return s.digests
}

// ceiling is the digest up to which a sample has all that its history has. The longer the history,
// the lower it is.
func ceiling(passages []uint32) uint32 {
	if len(passages) < maxPassages {
		return math.MaxUint32
	}
	return passages[len(passages)-1]
}
