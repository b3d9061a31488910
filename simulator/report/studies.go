package report

import (
	"cmp"
	"strings"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/render/figure"
)

// A study is a close look at what one run made of a few subjects.
type study struct {
	Run    render.Cell
	Colour string
	// Drawing is nil where there are no scores to draw, and Absence may then say why.
	Drawing *drawing
	Absence string
	Cases   []figure.Case
}

type quotation struct {
	// Round is 0 where a subject is a single text.
	Round       int
	Title, Text string
	Decisive    bool
}

// study looks at each featured run, and says how the subjects were picked.
func (s *section) study(opt Options) {
	subjects, rounds := opt.subjects(s.Board), s.Task.Rounds
	switch {
	case !rounds && s.Quoted == nil:
		return
	case subjects != nil:
		s.Chosen = "The subjects that were asked for."
	case rounds:
		s.Chosen = "Among each run's misses, and then among its false alarms: the narrowest, the middle and the widest."
	default:
		s.Chosen = "Among each class's wrong answers, those with the lowest, the middle and the highest score."
	}
	if s.Quoted != nil && rounds {
		s.Chosen += " The marked post is that of the alert, or the one that came nearest to it."
	}
	s.Chosen = strings.Join(append([]string{s.Chosen}, leaderboard.SeedShown(s.Featured...)...), " ")
	for _, r := range s.Featured {
		look := study{Run: r.Label(), Colour: s.Colour(r.Name), Cases: s.Cases(r, subjects)}
		switch f := s.Trajectories(r, look.Cases); {
		case f != nil:
			look.Drawing = s.add(f)
		case len(look.Cases) == 0:
			look.Absence = "This run made no mistake."
		case rounds:
			look.Absence = "This run sent no scores for these subjects, so there is nothing to draw."
		}
		s.Studies = append(s.Studies, look)
	}
}

// Quote gives the post of a case's round and the two before it. Without a round it gives the last ones.
func (s *section) Quote(c figure.Case) (quoted []quotation) {
	posts := s.Quoted.Subjects[c.Subject].Posts
	last := min(cmp.Or(c.Round, len(posts)), len(posts))
	for i := max(0, last-3); i < last; i++ {
		q := quotation{Title: shorten(posts[i].Title), Text: shorten(posts[i].Text)}
		if s.Task.Rounds {
			q.Round, q.Decisive = i+1, i+1 == c.Round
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
