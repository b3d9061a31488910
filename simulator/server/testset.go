package server

import (
	"fmt"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
	"earlymark/simulator/erisk"
)

// A testSet is a collection as teams see it.
type testSet struct {
	*collection.Collection
	feed   erisk.Feed
	rounds int
	// order lists the subjects of the first round, by number. The others are never heard of.
	order []int
	// nicks and lengths, the histories', are by subject.
	nicks   []string
	lengths []int
	byNick  map[string]int
}

func newTestSet(c *collection.Collection) *testSet {
	t := &testSet{Collection: c, feed: erisk.Writings, rounds: c.Rounds(), byNick: map[string]int{}}
	for i, s := range c.Subjects {
		t.nicks, t.lengths = append(t.nicks, erisk.Nick(s.Number)), append(t.lengths, len(s.Posts))
		if len(s.Posts) > 0 {
			t.byNick[t.nicks[i]] = i
		}
		if slices.ContainsFunc(s.Posts, func(p collection.Post) bool { return p.Thread != nil }) {
			t.feed = erisk.Discussions
		}
	}
	t.order = slices.DeleteFunc(c.Order(), func(i int) bool { return t.lengths[i] == 0 })
	return t
}

// round counts from 0, as the protocol does.
func (t *testSet) round(number int) erisk.Round {
	round := erisk.Round{Number: number, Posts: make([]erisk.Post, 0, len(t.order))}
	for _, i := range t.order {
		if number < t.lengths[i] {
			round.Posts = append(round.Posts, erisk.Post{Nick: t.nicks[i], Post: t.Subjects[i].Posts[number]})
		}
	}
	return round
}

// bodyLimit is ten times what a submission usually takes.
func (t *testSet) bodyLimit() int64 { return 64<<10 + 600*int64(len(t.order)) }

// readStep reads a submission for a round, from 1. An alert on a subject whose history has ended
// counts; its score does not.
func (t *testSet) readStep(body []byte, round int) (trace.Step, error) {
	const passed, alerted = 1, 2
	decided, scores := make([]byte, len(t.Subjects)), make([]float64, len(t.Subjects))
	err := erisk.ReadDecisions(body, func(e *erisk.Entry) error {
		subject, known := t.byNick[e.Nick()]
		if !known {
			return fmt.Errorf("there is no subject %s", textfile.Quote(e.Nick()))
		}
		if decided[subject] != 0 {
			return fmt.Errorf("subject %s is listed twice", textfile.Quote(e.Nick()))
		}
		alert, err := e.Alert()
		if decided[subject] = passed; alert {
			decided[subject] = alerted
		}
		if err == nil && round <= t.lengths[subject] {
			scores[subject], err = e.Score()
		}
		return err
	})
	if err != nil {
		return trace.Step{}, err
	}
	var missing []string
	for _, subject := range t.order {
		if decided[subject] == 0 {
			missing = append(missing, t.nicks[subject])
		}
	}
	if missing != nil {
		return trace.Step{}, fmt.Errorf("the list lacks %s: %s; send every subject of round 0, ended and alerted ones too",
			textfile.Count(len(missing), "subject"), textfile.Some(missing))
	}
	step := trace.Step{Round: round, Subjects: make([]int, 0, len(t.order)), Scores: scores[:0]}
	for subject, length := range t.lengths {
		if round <= length {
			step.Subjects, step.Scores = append(step.Subjects, subject), append(step.Scores, scores[subject])
		}
		if decided[subject] == alerted {
			step.Alerts = append(step.Alerts, subject)
		}
	}
	return step, nil
}
