package collection

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

// Fingerprints recognise the subjects of a collection again, by digests of their texts. They hold
// no text, id, date or label. As text or JSON they are one string, of at most 12 KB for a
// subject.
type Fingerprints struct{ subjects []fingerprint }

// maxRemembered is how many different texts of a subject, from the first on, are kept. It covers
// the longest history of eRisk.
const maxRemembered = 2048

type fingerprint struct {
	// texts are sorted and differ. One digest may stand for two texts; it takes several to match.
	texts []uint32
	// passages are sorted and differ too. See [passageSampler].
	passages []uint32
	// whole stands for the set of all the subject's texts.
	whole uint64
	id    uint32
}

// Fingerprints are the same for equal collections.
func (c *Collection) Fingerprints() Fingerprints {
	return Fingerprints{c.fingerprints(maxRemembered)}
}

// A printKey is all that decides a fingerprint.
type printKey struct {
	id      string
	content digest
	limit   int
}

func (c *Collection) fingerprints(limit int) []fingerprint {
	prints := make([]fingerprint, len(c.Subjects))
	inParallel(len(prints), func() func(int) {
		var folded []byte
		var digests []uint64
		var sampler passageSampler
		return func(i int) {
			s := &c.Subjects[i]
			key := printKey{s.ID, s.content, min(limit, len(s.Posts))}
			if known, ok := c.prints.Load(key); ok {
				prints[i] = known.(fingerprint)
				return
			}
			digests = digests[:0]
			sampler.reset()
			for _, post := range s.Posts {
				if folded = fold(folded, post); len(folded) > 0 {
					digests = append(digests, xxhash.Sum64(folded))
					sampler.add(folded)
				}
			}
			prints[i] = newFingerprint(s.ID, digests, limit)
			prints[i].passages = slices.Clone(sampler.sample())
			c.prints.Store(key, prints[i])
		}
	})
	return prints
}

// newFingerprint takes the digests oldest first, and reorders them.
func newFingerprint(id string, digests []uint64, limit int) fingerprint {
	f := fingerprint{id: uint32(xxhash.Sum64String(id))}
	var first map[uint64]bool
	if len(digests) > limit {
		first = make(map[uint64]bool, limit)
		for i := 0; i < len(digests) && len(first) < limit; i++ {
			first[digests[i]] = true
		}
	}
	slices.Sort(digests)
	f.texts = make([]uint32, 0, min(len(digests), limit))
	for _, d := range slices.Compact(digests) {
		if f.whole += d; first == nil || first[d] {
			f.texts = append(f.texts, uint32(d>>32))
		}
	}
	f.texts = slices.Compact(f.texts)
	return f
}

// inParallel does jobs 0 to n-1 on all cores. Each core calls newWorker once.
func inParallel(n int, newWorker func() func(job int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			work := newWorker()
			for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
				work(job)
			}
		})
	}
	wg.Wait()
}

// fingerprintFormat changes with the layout, the folding or the digest.
const fingerprintFormat = "2:"

// MarshalText gives the format's number, then in base64 for each subject its whole, its id, the
// numbers of its texts and of its passages, and then those, all little-endian.
func (f Fingerprints) MarshalText() ([]byte, error) {
	var data []byte
	order := binary.LittleEndian
	for _, s := range f.subjects {
		data = order.AppendUint16(order.AppendUint32(order.AppendUint64(data, s.whole), s.id), uint16(len(s.texts)))
		data = order.AppendUint16(data, uint16(len(s.passages)))
		for _, d := range slices.Concat(s.texts, s.passages) {
			data = order.AppendUint32(data, d)
		}
	}
	return base64.StdEncoding.AppendEncode([]byte(fingerprintFormat), data), nil
}

// UnmarshalText reads what MarshalText wrote.
func (f *Fingerprints) UnmarshalText(text []byte) error {
	unreadable := errors.New("the fingerprints of the subjects are damaged, or were written by another version of earlymark")
	encoded, known := strings.CutPrefix(string(text), fingerprintFormat)
	data, err := base64.StdEncoding.DecodeString(encoded)
	if !known || err != nil {
		return unreadable
	}
	const header = 8 + 4 + 2 + 2
	var subjects []fingerprint
	for order := binary.LittleEndian; len(data) > 0; {
		if len(data) < header {
			return unreadable
		}
		texts := int(order.Uint16(data[12:]))
		digests := make([]uint32, texts+int(order.Uint16(data[14:])))
		size, err := binary.Decode(data[header:], order, digests)
		s := fingerprint{whole: order.Uint64(data), id: order.Uint32(data[8:]), texts: digests[:texts], passages: digests[texts:]}
		if err != nil || !slices.IsSorted(s.texts) || !slices.IsSorted(s.passages) {
			return unreadable
		}
		subjects, data = append(subjects, s), data[header+size:]
	}
	f.subjects = subjects
	return nil
}
