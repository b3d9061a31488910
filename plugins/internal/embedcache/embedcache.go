// Package embedcache sees to it that a text is encoded once for each model, whichever run asks.
//
// Encoding a collection takes hours and all else takes seconds, so a vector is on disk as soon as
// it exists, and processes that need the same texts at the same time share the work. The cache
// holds hashes and vectors, never text. Deleting it loses nothing but time.
package embedcache

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"earlymark/harness/sdk"
)

// format is part of the files' names, so that versions which differ never meet.
const format = 1

// batchTokens is the work between two writes, and so the most that an interruption loses.
const batchTokens = 16384

// EncodeFunc returns the vector of each input.
type EncodeFunc func(ctx context.Context, inputs [][]int32) ([][]float32, error)

// A Cache stands in front of one encoder. It is for one goroutine, but any number of processes may
// have the same one open.
type Cache struct {
	// OnReuse, if set, is called when a vector is taken that another process paid for.
	OnReuse func()

	own    map[key]bool // what this process encoded
	encode EncodeFunc
	log    *log
	claims claims
}

type key [16]byte

func keyOf(input []int32) key {
	text, _ := binary.Append(nil, binary.LittleEndian, input) // fails for no slice of numbers
	sum := sha256.Sum256(text)
	return key(sum[:len(key{})])
}

// Open opens, under dir, the cache of an encoder. identity must cover all that its vectors depend on.
func Open(dir, identity string, width int, encode EncodeFunc) (*Cache, error) {
	dir = filepath.Join(dir, "embeddings")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(identity))
	base := filepath.Join(dir, fmt.Sprintf("v%d-%d-%x", format, width, sum[:16]))
	claimFile, err := os.OpenFile(base+".claims", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	vectors, err := openLog(base+".vectors", width)
	if err != nil {
		return nil, errors.Join(err, claimFile.Close())
	}
	return &Cache{own: map[key]bool{}, encode: encode, log: vectors, claims: claims{claimFile}}, nil
}

// Close closes the cache's files.
func (c *Cache) Close() error { return errors.Join(c.log.close(), c.claims.file.Close()) }

// A want is a distinct input that has no vector yet.
type want struct {
	key    key
	index  int // of the first input with this key
	tokens int
}

// Vectors returns the vectors of n inputs, which it asks for as it needs them. Equal inputs share
// one vector. All are read-only, and last until Close. Progress, which may be nil, counts the
// tokens that were not in the cache.
func (c *Cache) Vectors(ctx context.Context, n int, input func(i int) []int32, progress sdk.Progress) ([][]float32, error) {
	vectors, sameAs := make([][]float32, n), make([]int, n)
	firsts := map[key]int{}
	var wants []want
	for i := range n {
		tokens := input(i)
		k := keyOf(tokens)
		if _, again := firsts[k]; !again {
			firsts[k] = i
			wants = append(wants, want{k, i, len(tokens)})
		}
		sameAs[i] = firsts[k]
	}
	wants, err := c.lookUp(wants, vectors)
	if err != nil {
		return nil, err
	}
	total := countTokens(wants)
	note := fmt.Sprintf("encoding %d texts (%d more are cached)", len(wants), len(firsts)-len(wants))
	for left := total; len(wants) > 0; {
		if progress != nil {
			progress(total-left, total, note)
		}
		var batch []want
		batch, wants = c.claim(wants)
		if len(batch) == 0 { // other processes are at work on all the rest
			time.Sleep(100 * time.Millisecond)
		}
		err := c.fill(ctx, batch, input, vectors)
		c.claims.release()
		if err != nil {
			return nil, err
		}
		left -= countTokens(batch)
	}
	for i, first := range sameAs {
		vectors[i] = vectors[first]
	}
	return vectors, nil
}

func countTokens(wants []want) (n int64) {
	for _, w := range wants {
		n += int64(w.tokens)
	}
	return n
}

// claim takes a batch that no other process is encoding, and moves what it passed over to the end.
func (c *Cache) claim(wants []want) (batch, rest []want) {
	var passed []want
	for tokens := 0; tokens < batchTokens && len(batch) < maxClaims && len(wants) > 0; wants = wants[1:] {
		if w := wants[0]; c.claims.take(w.key) {
			batch = append(batch, w)
			tokens += w.tokens
		} else {
			passed = append(passed, w)
		}
	}
	return batch, append(wants, passed...)
}

// fill encodes and stores those of a batch that no other process has stored meanwhile.
func (c *Cache) fill(ctx context.Context, batch []want, input func(int) []int32, vectors [][]float32) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	batch, err := c.lookUp(batch, vectors)
	if err != nil || len(batch) == 0 {
		return err
	}
	inputs, keys := make([][]int32, len(batch)), make([]key, len(batch))
	for j, w := range batch {
		inputs[j], keys[j] = input(w.index), w.key
	}
	encoded, err := c.encode(ctx, inputs)
	if err != nil {
		return err
	}
	if err := errors.Join(c.log.append(keys, encoded), c.log.catchUp()); err != nil {
		return err
	}
	for j, w := range batch {
		c.own[w.key] = true
		if vectors[w.index], err = c.log.read(w.key); err != nil {
			return err
		} else if vectors[w.index] == nil { // a network file system may show a write late
			vectors[w.index] = encoded[j]
		}
	}
	return nil
}

// lookUp fills in the vectors that are stored, and returns the wants that remain.
func (c *Cache) lookUp(wants []want, vectors [][]float32) (remaining []want, err error) {
	defer c.log.unload()
	if err := c.log.catchUp(); err != nil {
		return nil, err
	}
	for i, w := range wants {
		if i%segmentRecords == segmentRecords-1 {
			c.log.unload()
		}
		if vectors[w.index], err = c.log.read(w.key); err != nil {
			return nil, err
		}
		if vectors[w.index] == nil {
			remaining = append(remaining, w)
		} else if c.OnReuse != nil && !c.own[w.key] {
			c.OnReuse()
		}
	}
	return remaining, nil
}
