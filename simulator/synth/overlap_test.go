package synth_test

import (
	"testing"

	"earlymark/simulator/synth"
)

// A third of the posts are single stock sentences, so short histories often lie largely within long ones.
func TestCollectionsOfOtherSeedsDoNotOverlap(t *testing.T) {
	for _, o := range []synth.Options{{Subjects: 2000, MaxPosts: 8}, {Subjects: 600, MaxPosts: 150}, {Subjects: 100, MaxPosts: 2000}} {
		o.Positives, o.Seed = 0.125, 1
		first := synth.Generate(o)
		seen := first.Fingerprints()
		o.Seed = 2
		if got := seen.Match(synth.Generate(o)).All(); len(got) > 0 || len(seen.Match(first).All()) != o.Subjects {
			t.Errorf("%+v: %v match, or not all match themselves", o, got)
		}
	}
}
