package combine

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"earlymark/harness/schedule"
	"earlymark/harness/trace"
)

func member(alerts []int, histories ...[]float64) Member {
	t := &trace.Trace{Finished: true}
	for _, scores := range histories {
		t.Subjects, t.Rounds = append(t.Subjects, trace.History{Scores: scores}), max(t.Rounds, len(scores))
	}
	return Member{t, alerts}
}

func classifier(classes []string, texts ...[]float64) Member {
	m := member(nil, texts...)
	m.Trace.Classes, m.Trace.Rounds = classes, 1
	return m
}

func fit(t testing.TB, m Method, members []Member, labels []int) *Combiner {
	t.Helper()
	c, err := m.Fit(members, labels)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func apply(t testing.TB, c *Combiner, members ...Member) *trace.Trace {
	t.Helper()
	combined, err := c.Apply(members)
	if err != nil {
		t.Fatal(err)
	}
	return combined
}

func TestMeanAndVoteByHand(t *testing.T) {
	early := []Member{member([]int{2, 0}, []float64{1, 2, 3}, []float64{0}), member([]int{3, 1}, []float64{3, 0, 0}, []float64{-1})}
	abc := []string{"a", "b", "c"}
	texts := []Member{classifier(abc, []float64{0.5, 0.25, 0.25}), classifier(abc, []float64{0, 0.25, 0.75})}
	for _, c := range []struct {
		method  Method
		members []Member
		want    Member
	}{
		{mean, early, member(nil, []float64{2, 1, 1.5}, []float64{-0.5})},
		{vote, early, member(nil, []float64{0, 0.5, 1}, []float64{0.5})},
		{mean, texts, classifier(abc, []float64{0.25, 0.25, 0.5})},
		{vote, texts, classifier(abc, []float64{0.5, 0, 0.5})},
	} {
		if diff := cmp.Diff(c.want.Trace, apply(t, fit(t, c.method, make([]Member, 2), nil), c.members...)); diff != "" {
			t.Errorf("%s:\n%s", c.method.Name, diff)
		}
	}
}

func TestAVoteAlertsWithMoreThanHalf(t *testing.T) {
	for n := 1; n <= 12; n++ {
		members := make([]Member, n)
		for i := range members {
			members[i] = member([]int{i + 1}, make([]float64, n))
		}
		spec := vote.Schedule(n)
		s, err := schedule.New(spec.Kind, spec.Values)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Alerts(apply(t, fit(t, vote, members, nil), members...))[0]; got != n/2+1 {
			t.Errorf("%d members alert after %d votes", n, got)
		}
	}
}

func TestARoundNeedsEveryMember(t *testing.T) {
	gaps := member(nil, []float64{10, 30, 50})
	gaps.Trace.Subjects[0].At, gaps.Trace.Rounds, gaps.Trace.Finished = []int{1, 3, 5}, 5, false
	got := apply(t, fit(t, mean, make([]Member, 2), nil), member(nil, []float64{2, 4, 6, 8}), gaps)
	want := &trace.Trace{Subjects: []trace.History{{Scores: []float64{6, 18}, At: []int{1, 3}}}, Rounds: 4}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// The shapes in which plugins give the same evidence.
var shapes = map[string]func(float64) float64{
	"logits":        func(x float64) float64 { return x },
	"probabilities": sigmoid,
	"counts":        func(x float64) float64 { return max(0, math.Floor(x+1)) },
	"huge":          func(x float64) float64 { return 1e9 + 1e6*x },
}

// draw makes up subjects whose posts lean a little towards their label, as seen by a noisy member of each
// shape. Positives write more, which a fit must not take for evidence in the first rounds.
func draw(seed uint64, subjects, longest int, shapes ...func(float64) float64) (members []Member, labels []int) {
	random := rand.New(rand.NewPCG(seed, 1))
	histories, alerts := make([][][]float64, len(shapes)), make([][]int, len(shapes))
	for range subjects {
		label := random.IntN(4) / 3
		labels = append(labels, label)
		lean, posts := float64(label)+0.4*random.NormFloat64(), int(math.Pow(float64(longest), math.Pow(random.Float64(), 1/float64(1+label))))
		for m, shape := range shapes {
			scores := make([]float64, posts)
			for i := range scores {
				scores[i] = shape(lean + 1.5*random.NormFloat64())
			}
			histories[m], alerts[m] = append(histories[m], scores), append(alerts[m], random.IntN(posts+1))
		}
	}
	for m := range shapes {
		members = append(members, member(alerts[m], histories[m]...))
	}
	return members, labels
}

func TestNoScoreDependsOnALaterPostOrAnotherSubject(t *testing.T) {
	for seed := range uint64(20) {
		members, labels := draw(seed, 40, 24, shapes["logits"], shapes["probabilities"], shapes["counts"])
		for _, method := range Methods {
			c := fit(t, method, members, labels)
			for subject, whole := range apply(t, c, members...).Subjects {
				posts := 1 + int(seed)%len(whole.Scores)
				var alone []Member
				for _, m := range members {
					alert := m.Alerts[subject]
					if alert > posts {
						alert = 0
					}
					alone = append(alone, member([]int{alert}, m.Trace.Subjects[subject].Scores[:posts]))
				}
				if got := apply(t, c, alone...).Subjects[0].Scores; !slices.Equal(got, whole.Scores[:posts]) {
					t.Fatalf("%s, seed %d: alone and cut short %v, but in the whole %v", method.Name, seed, got, whole.Scores)
				}
			}
		}
	}
}

func TestFollowingAStoredCombinerEqualsApplying(t *testing.T) {
	for seed := range uint64(20) {
		members, labels := draw(seed, 40, 24, shapes["logits"], shapes["probabilities"])
		for _, method := range Methods {
			c, stored := fit(t, method, members, labels), &Combiner{}
			text, err := json.Marshal(c)
			if err != nil || json.Unmarshal(text, stored) != nil {
				t.Fatalf("%s: %v", text, err)
			}
			live := []Member{{trace.New(40, nil), make([]int, 40)}, {trace.New(40, nil), make([]int, 40)}}
			follower, got := stored.Follow(40, nil), trace.New(40, nil)
			for round := 1; round <= members[0].Trace.Rounds; round++ {
				for i, m := range members {
					live[i].Trace.Add(m.Trace.Steps()[round-1])
					for subject, alert := range m.Alerts {
						if alert == round {
							live[i].Alerts[subject] = round
						}
					}
				}
				got.Add(follower.Next(live, round))
			}
			got.Finished = true
			if diff := cmp.Diff(apply(t, c, members...), got); diff != "" {
				t.Fatalf("%s, seed %d:\n%s", method.Name, seed, diff)
			}
		}
	}
}

func TestLearnedIsCalibratedAndGrowsSurer(t *testing.T) {
	for name, shape := range shapes {
		members, labels := draw(1, 4000, 120, shape)
		c := fit(t, learned, members, labels)
		members, labels = draw(2, 8000, 120, shape)
		combined, before := apply(t, c, members...), 1.0
		for _, round := range []int{1, 4, 12} {
			var said, were, n [3]float64
			brier := 0.0
			for subject, h := range combined.Subjects {
				if len(h.Scores) >= round {
					p, label := h.Scores[round-1], float64(labels[subject])
					bin := int(2.999 * p)
					said[bin], were[bin], n[bin] = said[bin]+p, were[bin]+label, n[bin]+1
					brier += (p - label) * (p - label)
				}
			}
			for bin := range n {
				if n[bin] > 500 && math.Abs(said[bin]-were[bin])/n[bin] > 0.07 {
					t.Errorf("%s, round %d: said %.3f of subjects of whom %.3f were positive", name, round, said[bin]/n[bin], were[bin]/n[bin])
				}
			}
			if brier /= n[0] + n[1] + n[2]; brier >= before {
				t.Errorf("%s, round %d: the Brier score rose from %.3f to %.3f", name, round, before, brier)
			}
			before = brier
		}
	}
}

func TestConstantAndWildMembersDoNoHarm(t *testing.T) {
	constant := func(score float64) func(float64) float64 { return func(float64) float64 { return score } }
	members, labels := draw(1, 200, 24, shapes["logits"], constant(0.3), constant(-7), func(x float64) float64 { return math.Copysign(math.MaxFloat64, x) })
	alone := apply(t, fit(t, learned, members[:1], labels), members[0])
	if diff := cmp.Diff(alone, apply(t, fit(t, learned, members[:3], labels), members[:3]...), cmpopts.EquateApprox(0, 1e-3)); diff != "" {
		t.Error(diff)
	}
	for _, some := range [][]Member{members[1:2], members} {
		for _, h := range apply(t, fit(t, learned, some, labels), some...).Subjects {
			if slices.ContainsFunc(h.Scores, func(p float64) bool { return !(0 < p && p < 1) }) {
				t.Fatalf("%d members: %v", len(some), h.Scores)
			}
		}
	}
}

func TestLearnedClassifierTrustsTheBetterMember(t *testing.T) {
	for _, classes := range [][]string{{"a", "b"}, {"a", "b", "c"}} {
		random := rand.New(rand.NewPCG(1, 2))
		var good, noise [][]float64
		var labels []int
		for i := range 600 {
			labels = append(labels, i%len(classes))
			good, noise = append(good, nil), append(noise, nil)
			for range classes {
				good[i], noise[i] = append(good[i], random.NormFloat64()), append(noise[i], 100*random.NormFloat64())
			}
			good[i][labels[i]] += 4
		}
		members := []Member{classifier(classes, noise...), classifier(classes, good...)}
		combined, wrong := apply(t, fit(t, learned, members, labels), members...), 0
		for i, class := range combined.Predictions() {
			if class != labels[i] {
				wrong++
			}
		}
		if wrong > 12 || len(combined.Subjects[0].Scores) != len(classes) {
			t.Errorf("%v: %d of 600 wrong, with scores like %v", classes, wrong, combined.Subjects[0].Scores)
		}
	}
}

func TestRefusals(t *testing.T) {
	one, two := member(nil, []float64{1}), member(nil, []float64{1}, []float64{2})
	fitting := func(members []Member, labels ...int) error {
		_, err := learned.Fit(members, labels)
		return err
	}
	applying := func(m Method, members ...Member) error {
		_, err := fit(t, m, make([]Member, 2), nil).Apply(members)
		return err
	}
	_, unknown := Find("median")
	for want, err := range map[string]error{
		"choose from: learned, mean, vote":   unknown,
		"no run to combine":                  fitting(nil),
		"member 1 has no scores":             fitting(make([]Member, 1)),
		"for each of the 2 subjects":         fitting([]Member{two}, 0),
		`no training post has the label "1"`: fitting([]Member{two}, 0, 0),
		"made for 2 runs, not 1":             applying(mean, one),
		"member 2 has 2 subjects":            applying(mean, one, two),
		"member 1 has no alerts":             applying(vote, one, one),
		"train all members on the same":      applying(mean, classifier([]string{"a", "b"}, []float64{0, 1}), classifier([]string{"a", "c"}, []float64{0, 1})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkLearned has two members and about 700,000 posts.
func BenchmarkLearned(b *testing.B) {
	members, labels := draw(1, 2200, 2000, shapes["logits"], shapes["probabilities"])
	c := fit(b, learned, members, labels)
	b.Run("fit", func(b *testing.B) {
		for b.Loop() {
			fit(b, learned, members, labels)
		}
	})
	b.Run("apply", func(b *testing.B) {
		for b.Loop() {
			apply(b, c, members...)
		}
	})
}
