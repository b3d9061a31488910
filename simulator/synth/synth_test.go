package synth

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"testing"

	"earlymark/harness/collection"
)

func fingerprint(c *collection.Collection) string {
	h := sha256.New()
	for _, s := range c.Subjects {
		for _, p := range s.Posts {
			fmt.Fprintln(h, s.ID, s.Label, p.Date, p.Title, p.Text)
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

// Committed metrics rest on these collections, so a seed must keep its meaning.
func TestSeedFixesTheCollection(t *testing.T) {
	o := Options{Subjects: 30, MaxPosts: 40, Positives: 0.2, Seed: 1}
	const want = "7ddd58b307be0d67"
	if got := fingerprint(Generate(o)); got != want {
		t.Errorf("seed 1 gives %s, want %s", got, want)
	}
	o.Seed = 2
	if fingerprint(Generate(o)) == want {
		t.Error("seed 2 gives the collection of seed 1")
	}
}

func TestShape(t *testing.T) {
	for _, tc := range []struct {
		Options
		positives int
	}{
		{Options{200, 100, 0.15, 1}, 30}, {Options{2, 1, 0.01, 2}, 1}, {Options{3, 2, 0.99, 3}, 2}, {Options{5, 7, 0, 4}, 0},
	} {
		c := Generate(tc.Options)
		positives := 0
		for _, s := range c.Subjects {
			positives += s.Label
			if len(s.Posts) == 0 {
				t.Errorf("%v: %s has no post", tc.Options, s.ID)
			}
			for i, p := range s.Posts {
				if p.Text == "" || strings.ContainsAny(p.Title+p.Text, "{}") || i > 0 && p.Date <= s.Posts[i-1].Date {
					t.Fatalf("%v: post %d of %s is %+v", tc.Options, i, s.ID, p)
				}
			}
		}
		if len(c.Subjects) != tc.Subjects || c.Rounds() != tc.MaxPosts || positives != tc.positives {
			t.Errorf("%v: %d subjects, %d rounds, %d positives", tc.Options, len(c.Subjects), c.Rounds(), positives)
		}
	}
}

func TestEverySlotHasWords(t *testing.T) {
	for _, patterns := range [][]string{titles, everyday, inward, low, lookalikes} {
		for _, pattern := range patterns {
			for _, part := range strings.Split(pattern, "{")[1:] {
				if slot, _, _ := strings.Cut(part, "}"); len(topics[0].fillers(slot)) == 0 {
					t.Errorf("%q: no words for %q", pattern, slot)
				}
			}
		}
	}
}

func TestCheck(t *testing.T) {
	for _, o := range []Options{{0, 5, 0.2, 1}, {5, 0, 0.2, 1}, {5, 5, 15, 1}, {5, 5, math.NaN(), 1}} {
		if o.Check() == nil {
			t.Errorf("%v passes", o)
		}
	}
	if err := (Options{1, 1, 0, 0}).Check(); err != nil {
		t.Error(err)
	}
}
