package stats

import (
	"fmt"
	"slices"
	"testing"

	"earlymark/harness/metrics"
)

func BenchmarkBootstrap(b *testing.B) {
	run := func(name string, w world, measures []metrics.Measure) {
		b.Run(name, func(b *testing.B) {
			s, entrants := w.draw(1)
			for b.Loop() {
				s.Bootstrap(entrants, measures)
			}
		})
	}
	for _, n := range []int{20_000, 200_000} {
		run(fmt.Sprint("subjects/", n), world{sizes: []int{n - n/14, n / 14}, systems: twice(usual)}, metrics.Official().Decision())
	}
	for _, n := range []int{30, 300, 3000} {
		run(fmt.Sprint("classes/", n), world{sizes: slices.Repeat([]int{10}, n), systems: twice(classifier(n, 1))}, metrics.Classify())
	}
}
