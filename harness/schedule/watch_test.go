package schedule_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"earlymark/harness/schedule"
	"earlymark/harness/trace"
)

func TestWatchDecidesEachRoundAsTheWholeTraceDoes(t *testing.T) {
	values := map[string][]schedule.Values{
		"constant":    {{"threshold": 0.9, "wait": 3}},
		"exponential": {{"min": 1.2, "max": 0.9, "c": 20}},
		"average":     {{"threshold": 0.6, "wait": 4}, {"threshold": 0.7, "n": 3, "until": 20}},
		"historic":    {{"threshold": 0.8, "m": 3, "n": 5}},
		"cusum":       {{"drift": 0.5, "limit": 1.5}},
		"relative":    {{"gamma": 1.9}},
		"plugin":      {{"wait": 5}},
	}
	const subjects = 60
	whole, random := trace.New(subjects, nil), rand.New(rand.NewPCG(1, 2))
	for round := 1; round <= subjects; round++ {
		step := trace.Step{Round: round}
		for subject := round - 1; subject < subjects; subject++ {
			step.Subjects, step.Scores = append(step.Subjects, subject), append(step.Scores, random.Float64())
			if random.IntN(20) == 0 {
				step.Alerts = append(step.Alerts, subject)
			}
		}
		whole.Add(step)
	}
	for _, kind := range schedule.Kinds() {
		if values[kind.Name] == nil {
			t.Errorf("no values to try for %s", kind.Name)
		}
		for _, v := range values[kind.Name] {
			s, err := schedule.New(kind.Name, v)
			if err != nil {
				t.Fatal(err)
			}
			want := s.Alerts(whole)
			if slices.Max(want) < 6 || !slices.Contains(want, 0) {
				t.Errorf("%v: the alerts %v test nothing", s, want)
			}
			growing := trace.New(subjects, nil)
			watch := s.Watch(growing)
			for _, step := range whole.Steps() {
				if growing.Add(step); step.Round%7 == 3 { // as after a restart, some rounds come together
					continue
				}
				for subject, got := range watch.Alerts() {
					if due := want[subject] <= step.Round; due && got != want[subject] || !due && got != 0 {
						t.Fatalf("%v: after round %d, subject %d has the alert %d; in the end it has %d", s, step.Round, subject, got, want[subject])
					}
				}
			}
		}
	}
}
