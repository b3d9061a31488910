package collection

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
)

type digest = [sha256.Size]byte

// Digest identifies the subjects and their posts, whatever files they came from. Labels are no
// part of it, since a replay does not depend on them.
func (c *Collection) Digest() string {
	h := sha256.New()
	var entry []byte
	for _, s := range c.Subjects {
		entry = append(appendText(entry[:0], s.ID), s.content[:]...)
		h.Write(entry)
	}
	return hex.EncodeToString(h.Sum(nil))
}

// Twice counts the subjects that have exactly the posts of an earlier one. It reads no post, and so
// finds fewer than [Fingerprints.Match] does.
func (c *Collection) Twice() int {
	met, twice := make(map[digest]bool, len(c.Subjects)), 0
	for _, s := range c.Subjects {
		if met[s.content] && len(s.Posts) > 0 {
			twice++
		}
		met[s.content] = true
	}
	return twice
}

// Order lists the indexes of the subjects by their Number.
func (c *Collection) Order() []int {
	order := make([]int, len(c.Subjects))
	for i, s := range c.Subjects {
		order[s.Number] = i
	}
	return order
}

func (c *Collection) hashContents() {
	inParallel(len(c.Subjects), func() func(int) {
		h := sha256.New()
		var block []byte
		return func(i int) {
			s := &c.Subjects[i]
			h.Reset()
			for n, post := range s.Posts {
				if block = appendPost(block, post); len(block) > 32<<10 || n == len(s.Posts)-1 {
					h.Write(block)
					block = block[:0]
				}
			}
			h.Sum(s.content[:0])
		}
	})
}

// number orders subjects by a hash of their first post, and equals by a hash of their id.
func (c *Collection) number() {
	type entry struct {
		post, id uint64
		index    int
	}
	short := func(data []byte) uint64 {
		sum := sha256.Sum256(data)
		return binary.BigEndian.Uint64(sum[:])
	}
	entries := make([]entry, len(c.Subjects))
	var first []byte
	for i, s := range c.Subjects {
		if first = first[:0]; len(s.Posts) > 0 {
			first = appendPost(first, s.Posts[0])
		}
		entries[i] = entry{short(first), short([]byte(s.ID)), i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.post, b.post), cmp.Compare(a.id, b.id), cmp.Compare(a.index, b.index))
	})
	for number, e := range entries {
		c.Subjects[e.index].Number = number
	}
}

func appendPost(data []byte, post Post) []byte {
	data = binary.AppendVarint(appendText(appendText(data, post.Title), post.Text), int64(post.Date))
	if post.Thread == nil {
		return append(data, 0)
	}
	data = binary.AppendUvarint(data, uint64(len(post.Thread.Messages)))
	for _, m := range post.Thread.Messages {
		data = binary.AppendVarint(binary.AppendVarint(data, int64(m.Author)), int64(m.Parent))
		data = appendPost(data, Post{Title: m.Title, Text: m.Text, Date: m.Date})
	}
	return data
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}
