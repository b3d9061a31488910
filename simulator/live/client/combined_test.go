package client

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"earlymark/harness/combine"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
)

func (f *fixture) combined(method string, threshold float64, members ...Run) Run {
	var local []combine.Member
	for _, m := range members {
		local = append(local, f.local(m))
	}
	labels := make([]int, len(f.test.Subjects))
	for i, h := range local[0].Trace.Subjects {
		if len(h.Scores) > 0 && h.Scores[len(h.Scores)-1] > 0.5 {
			labels[i] = 1
		}
	}
	m, err := combine.Find(method)
	f.must(err)
	combiner, err := m.Fit(local, labels)
	f.must(err)
	return Run{Name: method, Members: members, Combiner: combiner, Schedule: f.schedule("constant", schedule.Values{"threshold": threshold, "wait": 1})}
}

// withCombinedRuns sends one plugin's run, a vote of it and two that are not sent, and a learned
// combination of that vote and a plugin.
func withCombinedRuns(t *testing.T) *fixture {
	f := newFixture(t, 3)
	sum, own := f.config.Runs[0], f.config.Runs[1]
	eager := Run{Name: "eager", System: own.System, Start: own.Start, Schedule: f.schedule("constant", schedule.Values{"threshold": 0.5})}
	vote := f.combined("vote", 0.6, sum, own, eager)
	f.config.Runs = []Run{vote, sum, f.combined("learned", 0.4, own, vote)}
	return f
}

// observed makes copies of runs that tell when their plugins start, and what they score.
func observed(runs []Run, events map[string]*[]string) []Run {
	runs = slices.Clone(runs)
	for i, r := range runs {
		runs[i].Members = observed(r.Members, events)
		runs[i].Start = func(ctx context.Context) (sdk.Scorer, func(), error) {
			seen := events[r.System]
			*seen = append(*seen, "start")
			scorer, stop, err := r.Start(ctx)
			return sdk.ScorerFunc(func(ctx context.Context, round sdk.Round) (sdk.Answer, error) {
				if !round.CatchUp {
					*seen = append(*seen, fmt.Sprint(round.Number))
				}
				return scorer.Score(ctx, round)
			}), stop, err
		}
	}
	return runs
}

func TestCombinedRunsSendWhatALocalRunComputes(t *testing.T) {
	for request, want := range map[int]string{0: "[start 1 2 3 4 5]", 3: "[start 1 start 2 3 4 5]", 11: "[start 1 2 3 start 4 5]", 13: "[start 1 2 3 start 4 5]"} {
		t.Run(fmt.Sprint("stopped at request ", request), func(t *testing.T) {
			f := withCombinedRuns(t)
			plain, events := f.config.Runs, map[string]*[]string{"one": {}, "two": {}}
			if f.config.Runs = observed(plain, events); request > 0 {
				f.stopAt(request, true)
			}
			_, err := Play(t.Context(), f.config)
			f.must(err)
			for system, seen := range events {
				if got := fmt.Sprint(*seen); got != want {
					t.Errorf("plugin %s: got %s, want %s", system, got, want)
				}
			}
			f.config.Runs = plain
			f.finishes()
		})
	}
}

func TestAChangedCombinationIsRefused(t *testing.T) {
	f := withCombinedRuns(t)
	f.stopAt(7, true)
	began := f.config.Runs[0]
	for _, change := range []func(*Run){
		func(r *Run) { r.Members[1].System = "mended" },
		func(r *Run) { r.Members[2].Schedule = r.Members[0].Schedule },
		func(r *Run) { r.Combiner = &combine.Combiner{Method: "mean", Members: 3} },
	} {
		f.config.Runs[0] = began
		f.config.Runs[0].Members = slices.Clone(began.Members)
		change(&f.config.Runs[0])
		f.fails(`run "vote" is not the plugin`, "--changed")
	}
	f.config.Runs[0] = began
	f.finishes()
}
