package collection

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// numbered has subjects with two posts each, of whom every fifth is positive.
func numbered(n int) *Collection {
	var subjects []Subject
	for i := range n {
		s := Subject{ID: fmt.Sprint("s", i), Posts: []Post{
			{Title: "a <b> & c", Text: fmt.Sprint("first of ", i), Date: 1e15}, {Text: "line\nbreak " + strings.Repeat("é", 9000), Date: 1e15 + 1},
		}}
		if i%5 == 0 {
			s.Label = 1
		}
		subjects = append(subjects, s)
	}
	return New(subjects, Binary())
}

func TestFormatsGiveOneDigest(t *testing.T) {
	t.Chdir(t.TempDir())
	c := numbered(150) // enough bytes for JSON Lines to be read in pieces
	if err := errors.Join(c.WriteXML("xml"), c.WriteJSONLines("p.jsonl"), c.WriteTruth("t")); err != nil {
		t.Fatal(err)
	}
	for _, posts := range []string{"xml", "p.jsonl"} {
		got, err := Load(source(posts, "t"))
		if err != nil || got.Digest() != c.Digest() || !slices.Equal(got.Truth().Labels, c.Truth().Labels) {
			t.Errorf("%s is not the collection that was written (%v)", posts, err)
		}
	}
}

// Stored traces are filed under the digest, and clients know subjects by number.
func TestIdentityIsPinned(t *testing.T) {
	c := numbered(5)
	if got := fmt.Sprint(c.Digest()[:16], c.Order()); got != "653f6aa6b9826644[3 2 1 0 4]" {
		t.Errorf("got %s", got)
	}
}

func TestNumbersTellNothingButTheFirstPost(t *testing.T) {
	c, other := numbered(20), numbered(20)
	for i := range other.Subjects {
		s := &other.Subjects[i]
		s.ID, s.Label, s.Posts = "x"+s.ID, 1-s.Label, s.Posts[:1+i%2]
	}
	if other = New(other.Subjects, Binary()); !slices.Equal(c.Order(), other.Order()) {
		t.Error("ids, labels or later posts changed the order")
	}
}

func TestSamples(t *testing.T) {
	c := numbered(100)
	rest, held := c.Split(0.2, 1)
	for name, test := range map[string]struct {
		got                 *Collection
		subjects, positives int
	}{
		"rest": {rest, 80, 16}, "held": {held, 20, 4}, "sample": {c.Sample(30, 1), 30, 6}, "big sample": {c.Sample(500, 1), 100, 20},
		"undersampled": {c.Undersample(0.25, 1), 80, 20}, "already balanced": {c.Undersample(0.1, 1), 100, 20},
	} {
		classes, all := test.got.Summarize()
		if all.Subjects != test.subjects || classes[1].Subjects != test.positives {
			t.Errorf("%s has %d subjects, %d positive", name, all.Subjects, classes[1].Subjects)
		}
	}
	if same := rest.Fingerprints().Match(held).All(); len(same) > 0 {
		t.Errorf("%v are in both parts", same)
	}
	_, again := c.Split(0.2, 1)
	if _, other := c.Split(0.2, 2); again.Digest() != held.Digest() || other.Digest() == held.Digest() {
		t.Error("the seed alone must pick the split")
	}
}
