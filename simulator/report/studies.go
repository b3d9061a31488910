package report

import (
	"strings"

	"earlymark/harness/collection"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// A study is a close look at what one run made of a few subjects.
type study struct {
	Run    render.Cell
	Colour string
	// Drawing is nil where there are no scores to draw, and Absence may then say why.
	Drawing  *drawing
	Absence  string
	Excerpts []excerpt
	subjects []string
}

// An excerpt is the posts that led up to the moment of a case.
type excerpt struct {
	Subject, Outcome string
	Posts            []quotation
}

type quotation struct {
	// Round is 0 where a subject is a single text.
	Round       int
	Title, Text string
	Decisive    bool
}

// study looks at each featured run, and says how the subjects were picked.
func (s *section) study(opt Options) {
	posts, subjects, rounds := opt.Posts[s.Posts], opt.subjects(s.Board), s.Task.Rounds
	switch {
	case !rounds && posts == nil:
		return
	case subjects != nil:
		s.Chosen = "The subjects that were asked for."
	case rounds:
		s.Chosen = "Among each run's misses, and then among its false alarms: the narrowest, the middle and the widest."
	default:
		s.Chosen = "Among each class's wrong answers, those with the lowest, the middle and the highest score."
	}
	if posts != nil && rounds {
		s.Chosen += " The marked post is that of the alert, or the one that came nearest to it."
	}
	s.Chosen = strings.Join(append([]string{s.Chosen}, leaderboard.SeedShown(s.Featured...)...), " ")
	for _, r := range s.Featured {
		look, cases := study{Run: r.Label(), Colour: s.Colour(r.Name)}, s.Cases(r, subjects)
		switch f := s.Trajectories(r, cases); {
		case f != nil:
			look.Drawing = s.add(f)
		case len(cases) == 0:
			look.Absence = "This run made no mistake."
		case rounds:
			look.Absence = "This run sent no scores for these subjects, so there is nothing to draw."
		}
		for _, c := range cases {
			if look.subjects = append(look.subjects, c.Name); posts != nil {
				look.Excerpts = append(look.Excerpts, excerpt{c.Name, c.Outcome, quote(posts.Subjects[c.Subject].Posts, c.Round, rounds)})
			}
		}
		s.Studies = append(s.Studies, look)
	}
}

// quote gives the post of a round and the two before it. For round 0 it gives the last ones.
func quote(posts []collection.Post, round int, numbered bool) []quotation {
	last := len(posts)
	if round > 0 {
		last = min(round, last)
	}
	var quoted []quotation
	for i := max(0, last-3); i < last; i++ {
		q := quotation{Title: shorten(posts[i].Title), Text: shorten(posts[i].Text)}
		if numbered {
			q.Round, q.Decisive = i+1, i+1 == round
		}
		quoted = append(quoted, q)
	}
	return quoted
}

func shorten(text string) string {
	const longest = 2000
	if letters := []rune(strings.TrimSpace(text)); len(letters) > longest {
		return string(letters[:longest]) + " […]"
	}
	return strings.TrimSpace(text)
}
