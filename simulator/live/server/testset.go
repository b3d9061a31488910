package server

import (
	"fmt"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
	"earlymark/simulator/live/erisk"
)

// A testSet is a collection as teams see it.
type testSet struct {
	*collection.Collection
	feed   erisk.Feed
	rounds int
	// byNumber lists all subjects, and order those of the first round. The others are never heard of.
	byNumber, order []int
	// sizes gives the number of posts in each round.
	sizes []int
	// nicks and lengths, the histories', are by subject.
	nicks   []string
	lengths []int
}

func newTestSet(c *collection.Collection, nicks []string) *testSet {
	t := &testSet{Collection: c, feed: erisk.Writings, rounds: c.Rounds(), byNumber: c.Order(), nicks: nicks}
	t.sizes = make([]int, t.rounds+1)
	for _, s := range c.Subjects {
		t.lengths = append(t.lengths, len(s.Posts))
		for round := range s.Posts {
			if t.sizes[round]++; s.Posts[round].Thread != nil {
				t.feed = erisk.Discussions
			}
		}
	}
	t.order = slices.DeleteFunc(c.Order(), func(i int) bool { return t.lengths[i] == 0 })
	return t
}

// round counts from 0, as the protocol does.
func (t *testSet) round(number int) erisk.Round {
	round := erisk.Round{Number: number, Posts: make([]erisk.Post, 0, t.sizes[number])}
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
		number, ok := e.Number()
		if !ok || number >= len(t.byNumber) || t.lengths[t.byNumber[number]] == 0 || !e.Has(t.nicks[t.byNumber[number]]) {
			return fmt.Errorf("there is no subject %s", textfile.Quote(e.Nick()))
		}
		subject := t.byNumber[number]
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
	step := trace.Step{Round: round, Subjects: make([]int, 0, t.sizes[round-1]), Scores: scores[:0]}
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
