package baseline

import (
	"iter"
	"math/bits"
)

// A table maps keys to numbers above 0. Call reserve before anything else.
//
// Much of a bag's time is the wait for memory in look-ups. A table, unlike a map, can be asked
// to fetch the slots of a whole post at once, so that those waits overlap. With maps, the
// models of runs/recipe.toml take about 60% longer.
type table[Key ~int32 | ~uint64] struct {
	slots []slot[Key] // a power of two, probed in order
	used  int
}

type slot[Key any] struct {
	key   Key
	value int32 // 0 where the slot is free
}

func (t *table[Key]) home(key Key) int {
	place, _ := bits.Mul64(uint64(key)*0x9e3779b97f4a7c15, uint64(len(t.slots)))
	return int(place)
}

// find returns the key's slot, or the free one where it belongs.
func (t *table[Key]) find(key Key) *slot[Key] {
	for i := t.home(key); ; i = (i + 1) & (len(t.slots) - 1) {
		if s := &t.slots[i]; s.value == 0 || s.key == key {
			return s
		}
	}
}

// fetch brings the keys' slots into the processor's cache. Its result only keeps the compiler from
// dropping the reads.
//
//go:noinline
func (t *table[Key]) fetch(keys []Key) (sum int32) {
	for _, key := range keys {
		sum += t.slots[t.home(key)].value
	}
	return sum
}

// reserve makes room for keys that are about to be added, and fetches their slots.
func (t *table[Key]) reserve(keys []Key) {
	if need := (t.used + len(keys)) * 3 / 2; need >= len(t.slots) {
		old := t.slots
		t.slots = make([]slot[Key], 1<<bits.Len(uint(need)))
		for _, s := range old {
			if s.value != 0 {
				*t.find(s.key) = s
			}
		}
	}
	t.fetch(keys)
}

// get returns 0 for a key that is absent.
func (t *table[Key]) get(key Key) int32 { return t.find(key).value }

// add raises a key's number, and returns it.
func (t *table[Key]) add(key Key, n int32) int32 {
	s := t.find(key)
	if s.value == 0 {
		s.key = key
		t.used++
	}
	s.value += n
	return s.value
}

func (t *table[Key]) all() iter.Seq2[Key, int32] {
	return func(yield func(Key, int32) bool) {
		for _, s := range t.slots {
			if s.value != 0 && !yield(s.key, s.value) {
				return
			}
		}
	}
}
