package server

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"earlymark/harness/textfile"
	"earlymark/simulator/live/erisk"
)

// handOut refuses the other feed, on which a team would silently miss the threads or invent them.
func (s *Server) handOut(c *call) error {
	if c.endpoint.name != string(s.test.feed) {
		return refuse(http.StatusNotFound, "this campaign's rounds come from %s", s.test.feed)
	}
	first := c.team.fetched() == 0
	round, err := c.team.fetch()
	if err != nil {
		return err
	}
	if first {
		s.Log.Printf("team %q has started", c.team.name)
	}
	return s.test.feed.Write(c.buffer, s.test.round(round-1))
}

// A receipt is the answer to a POST that counts, or has counted.
type receipt struct {
	Run      int  `json:"run"`
	Number   int  `json:"number"`
	Repeated bool `json:"repeated"`
}

func (s *Server) submit(c *call) error {
	// The round is fixed before the body is read, during which the team may move on.
	run, round := c.numbers[0], c.team.fetched()
	if round == 0 {
		return refuse(http.StatusConflict, "no round has been fetched yet; start with GET %s", s.test.feed)
	}
	if named := c.Header.Get(erisk.RoundHeader); named != "" {
		number, err := strconv.Atoi(named)
		if err != nil || number < 0 || number >= round {
			return refuse(http.StatusConflict, "%s must name a round that was fetched, from 0 to %d", erisk.RoundHeader, round-1)
		}
		round = number + 1
	}
	if err := s.readBody(c); err != nil {
		return err
	}
	step, err := s.test.readStep(c.buffer.Bytes(), round)
	if err != nil {
		return refuse(http.StatusBadRequest, "%v; nothing was stored", err)
	}
	repeated, finished, err := c.team.submit(run, step)
	if err == nil && (round == 1 || round == s.test.rounds) {
		err = s.save(c.team) // a run is on the board from its first answer
	}
	if err != nil {
		return err
	}
	if finished {
		s.Log.Printf("team %q has finished", c.team.name)
	}
	return c.answer(receipt{run, round - 1, repeated})
}

func (s *Server) readBody(c *call) error {
	limit := s.test.bodyLimit()
	var err error
	if c.ContentLength <= limit {
		_, err = c.buffer.ReadFrom(http.MaxBytesReader(nil, c.Body, limit))
	}
	switch {
	case c.ContentLength > limit || errors.As(err, new(*http.MaxBytesError)):
		return refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refuse(http.StatusRequestTimeout, "the body did not arrive whole within %v; nothing was stored", s.Patience)
	case err != nil: // the same status, since to send it again may help
		return refuse(http.StatusRequestTimeout, "the connection broke off after %s of the body; nothing was stored",
			textfile.Count(c.buffer.Len(), "byte"))
	}
	return nil
}

// status gives a team its own line of the live board, which has no measure.
func (s *Server) status(c *call) error {
	return c.answer(struct {
		progress
		Opens  time.Time `json:"opens,omitzero"`
		Closes time.Time `json:"closes,omitzero"`
	}{c.team.progress(), s.Teams.Opens, s.Teams.Closes})
}

func (s *Server) results(c *call) error {
	t := c.team.snapshot(c.numbers[0])
	var results []erisk.Result
	for _, subject := range s.test.order {
		switch h := t.Subjects[subject]; {
		case h.Alert > 0:
			results = append(results, erisk.Result{Nick: s.test.nicks[subject], Decision: 1, Sequence: h.Alert - 1})
		case len(h.Scores) > 0:
			results = append(results, erisk.Result{Nick: s.test.nicks[subject], Sequence: len(h.Scores) - 1})
		}
	}
	return c.answer(results)
}

// retrieve takes a number of posts, from 1, as the official scorer expects and as a checkpoint is. It
// leaves equal scores in the order of the subjects' numbers.
func (s *Server) retrieve(c *call) error {
	t, round := c.team.snapshot(c.numbers[0]), c.numbers[1]
	var ranking []erisk.Decision
	if scores := t.ScoresAfter(round); scores != nil {
		for _, subject := range s.test.order {
			d := erisk.Decision{Nick: s.test.nicks[subject], Score: scores[subject]}
			if alert := t.Subjects[subject].Alert; alert > 0 && alert <= round {
				d.Decision = 1
			}
			ranking = append(ranking, d)
		}
	}
	slices.SortStableFunc(ranking, func(a, b erisk.Decision) int { return cmp.Compare(b.Score, a.Score) })
	return c.answer(ranking)
}
