package server

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/store"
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
			t.sizes[round]++
			if s.Posts[round].Thread != nil {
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

// Served is what a results folder remembers of the test set that it serves. Earlymark's first
// release stored only Posts, and always used [erisk.UsualPrefix].
type Served struct {
	// Posts is the collection's digest.
	Posts  string `json:"posts"`
	Prefix string `json:"prefix"`
	// IDs are sorted, and Nicks has the nick of each.
	IDs   []string `json:"ids"`
	Nicks []string `json:"nicks"`
	// Unsent are the ids of the subjects without posts, of which no team hears.
	Unsent []string `json:"unsent,omitempty"`
}

func servedPath(dir string) string { return filepath.Join(dir, "server", "campaign.json") }

// ReadServed fails with [fs.ErrNotExist] if no server has used the results folder.
func ReadServed(dir string) (Served, error) { return store.ReadJSON[Served](servedPath(dir)) }

// nameSubjects keeps the nicks that a campaign began with. It refuses other posts than before, on
// which every team would silently start again.
func (s *Server) nameSubjects() (nicks []string, err error) {
	if err := os.MkdirAll(s.path(), 0o700); err != nil {
		return nil, err
	}
	now := Served{Posts: s.Board.Posts, IDs: s.Board.Truth.IDs}
	switch before, err := ReadServed(s.Out); {
	case errors.Is(err, fs.ErrNotExist):
		now.Prefix = erisk.FreePrefix(now.IDs)
	case err != nil:
		return nil, err
	case before.Posts != now.Posts:
		return nil, fmt.Errorf("%s holds a campaign on other posts; serve those, or name another folder with --out", s.Out)
	default:
		now.Prefix = cmp.Or(before.Prefix, erisk.UsualPrefix)
	}
	for _, subject := range s.Collection.Subjects {
		now.Nicks = append(now.Nicks, now.Prefix+strconv.Itoa(subject.Number))
		if len(subject.Posts) == 0 {
			now.Unsent = append(now.Unsent, subject.ID)
		}
	}
	return now.Nicks, store.WriteJSON(servedPath(s.Out), now)
}
