package client

import (
	"cmp"
	"fmt"
	"slices"

	"earlymark/harness/replay"
	"earlymark/harness/sdk"
	"earlymark/harness/textfile"
	"earlymark/simulator/live/erisk"
)

// subjects are those of round 0, in order of nick.
type subjects struct {
	nicks []string
	index map[string]int
	// numbers are what plugins know them by, and shown how many posts each has had.
	numbers, shown []int
}

// maxNumber keeps a plugin that sizes its tables by the subjects' numbers from wasting memory.
const maxNumber = 1 << 20

// newSubjects takes the numbers from nicks such as subject12, so that against our server a plugin
// sees what it does in a local replay. Other nicks are numbered in order.
func newSubjects(first erisk.Round) *subjects {
	s := &subjects{index: map[string]int{}, shown: make([]int, len(first.Posts))}
	for _, post := range first.Posts {
		s.nicks = append(s.nicks, post.Nick)
	}
	slices.Sort(s.nicks)
	numbered := true
	for i, nick := range s.nicks {
		number, ok := erisk.Number(nick)
		s.index[nick], s.numbers, numbered = i, append(s.numbers, number), numbered && ok && number < maxNumber
	}
	if !numbered {
		for i := range s.numbers {
			s.numbers[i] = i
		}
	}
	return s
}

// A showing is a round as plugins see it, with the subject of each post.
type showing struct {
	sdk.Round
	subjects []int
}

// show takes the next round. A subject that was not in the one before has no place in a trace.
func (s *subjects) show(round erisk.Round) (showing, error) {
	posts := make([]*erisk.Post, len(s.nicks))
	shown := showing{Round: sdk.Round{Number: round.Number + 1, Posts: make([]sdk.Post, len(round.Posts))}}
	for i, post := range round.Posts {
		subject, known := s.index[post.Nick]
		if !known || s.shown[subject] != round.Number {
			return shown, fmt.Errorf("the server's round %d has subject %s, which the round before did not have; the protocol allows no such thing",
				round.Number, textfile.Quote(post.Nick))
		}
		s.shown[subject]++
		posts[subject], shown.subjects = &round.Posts[i], append(shown.subjects, subject)
	}
	slices.SortFunc(shown.subjects, func(a, b int) int { return cmp.Compare(s.numbers[a], s.numbers[b]) })
	for at, subject := range shown.subjects {
		shown.Posts[at] = replay.Post(s.numbers[subject], posts[subject].Post)
	}
	return shown, nil
}
