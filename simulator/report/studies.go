package report

import (
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/task"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard/render"
	"earlymark/simulator/report/figure"
)

// A study is a close look at what one run made of a few subjects.
type study struct {
	Run, Colour string
	// Plate is nil where there are no scores to draw, and Absence may then say why.
	Plate    *plate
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

// studies looks at each featured run, and says how the subjects were picked.
func studies(board string, scene figure.Scene, opt Options) (chosen string, list []study) {
	posts, subjects := opt.Posts[scene.Posts], opt.subjects(scene.Board)
	switch {
	case scene.Task == task.Classify && posts == nil:
		return "", nil
	case subjects != nil:
		chosen = "The subjects that were asked for."
	case scene.Task == task.Classify:
		chosen = "Among each class's wrong answers, those with the lowest, the middle and the highest score."
	default:
		chosen = "Among each run's misses, and then among its false alarms: the narrowest, the middle and the widest."
	}
	if posts != nil && scene.Task != task.Classify {
		chosen += " The marked post is that of the alert, or the one that came nearest to it."
	}
	for _, r := range scene.Featured {
		s := study{Run: grid.Visible(render.Label(r)), Colour: scene.Colour(r)}
		cases := scene.Cases(r, subjects)
		switch f := scene.Trajectories(r, cases); {
		case f != nil:
			s.Plate = newPlate(board, f)
		case len(cases) == 0:
			s.Absence = "This run made no mistake."
		case scene.Task != task.Classify:
			s.Absence = "This run sent no scores for these subjects, so there is nothing to draw."
		}
		for _, c := range cases {
			if s.subjects = append(s.subjects, c.Name); posts != nil {
				quoted := quote(posts.Subjects[c.Subject].Posts, c.Round, scene.Task)
				s.Excerpts = append(s.Excerpts, excerpt{grid.Visible(c.Name), grid.Visible(c.Outcome), quoted})
			}
		}
		list = append(list, s)
	}
	return chosen, list
}

// quote gives the post of a round and the two before it. For round 0 it gives the last ones.
func quote(posts []collection.Post, round int, kind task.Task) []quotation {
	last := len(posts)
	if round > 0 {
		last = min(round, last)
	}
	var quoted []quotation
	for i := max(0, last-3); i < last; i++ {
		q := quotation{Title: shorten(posts[i].Title), Text: shorten(posts[i].Text)}
		if kind != task.Classify {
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
