package erisk

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/collection"
)

// An eRisk round has some 360 posts on average, and its answer 1,400 decisions.

func BenchmarkWriteRound(b *testing.B) {
	var round Round
	for i := range 360 {
		round.Posts = append(round.Posts, Post{nick(i), collection.Post{Text: strings.Repeat("some words ", 14), Date: 1.5e15}})
	}
	var body bytes.Buffer
	for b.Loop() {
		body.Reset()
		if err := Writings.Write(&body, round); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkReadDecisions(b *testing.B) {
	var decisions []Decision
	for i := range 1400 {
		decisions = append(decisions, Decision{Nick: nick(i), Score: rand.Float64()})
	}
	body := EncodeDecisions(decisions)
	for b.Loop() {
		if err := ReadDecisions(slices.Clone(body), func(*Entry) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
