package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"

	"earlymark/harness/collection"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/store"
)

// A practice gives each team a server of its own, in a folder of its own, so that nothing can reach the campaign.
type practice struct {
	test       *testSet
	log        *log.Logger
	rehearsals map[*team]*rehearsal
}

type rehearsal struct {
	// The lock is shared by requests, and held alone to replace the server.
	sync.RWMutex
	server *Server
}

// isPractice takes any spelling, since a round played on the test set by mistake cannot be taken back.
func isPractice(word string) bool {
	return strings.EqualFold(word, "practice") || strings.EqualFold(word, "practise")
}

func (s *Server) openPractice() error {
	if err := os.RemoveAll(s.path("practice")); err != nil || s.Practice == nil { // a crash leaves it
		return err
	}
	if s.Practice.Digest() == s.Board.Posts || shareHistory(s.Practice, s.Collection) {
		return errors.New("the practice set has posts of the test set, which teams would see ahead of their round; practise on other subjects")
	}
	prefix := erisk.FreePrefix(s.Practice.Truth().IDs)
	var nicks []string
	for _, subject := range s.Practice.Subjects {
		nicks = append(nicks, prefix+strconv.Itoa(subject.Number))
	}
	s.practice = &practice{
		test: newTestSet(s.Practice, nicks), rehearsals: map[*team]*rehearsal{},
		log: log.New(s.Log.Writer(), "practice: ", s.Log.Flags()|log.Lmsgprefix),
	}
	for _, t := range s.teams {
		s.practice.rehearsals[t] = &rehearsal{}
	}
	return nil
}

// shareHistory reports whether two subjects begin with the same text, too long for that to be chance.
func shareHistory(x, y *collection.Collection) bool {
	const long = 200 // bytes
	opening := func(s collection.Subject) (text string) {
		for _, post := range s.Posts {
			if text += post.Text; len(text) >= long {
				return text
			}
		}
		return ""
	}
	seen := map[string]bool{}
	for _, s := range x.Subjects {
		seen[opening(s)] = true
	}
	for _, s := range y.Subjects {
		if text := opening(s); text != "" && seen[text] {
			return true
		}
	}
	return false
}

func (s *Server) practise(w http.ResponseWriter, r *http.Request, words []string) {
	restarts := len(words) > 2 && words[len(words)-2] == "restart"
	own, err := s.rehearsalFor(r, words, restarts)
	if err != nil || restarts {
		s.respond(w, r, words, func(c *call, _ []string) error {
			return errors.Join(err, c.answer(map[string]bool{"restarted": true}))
		})
		return
	}
	own.RLock()
	defer own.RUnlock()
	own.server.respond(w, r, words, own.server.route)
}

// rehearsalFor finds the team by its token, and starts its rehearsal if need be.
func (s *Server) rehearsalFor(r *http.Request, words []string, restarts bool) (*rehearsal, error) {
	var t *team
	var token tokenHash
	for i := 0; i < len(words) && t == nil; i++ {
		token = hashToken(words[i])
		t = s.byToken[token]
	}
	switch {
	case t == nil:
		return nil, errNoTeam
	case t.withdrawn:
		return nil, errWithdrawn
	case s.practice == nil:
		return nil, refuse(http.StatusNotFound, "this campaign has no practice set")
	case restarts && r.Method != http.MethodPost:
		return nil, refuse(http.StatusMethodNotAllowed, "restart takes a POST")
	}
	own := s.practice.rehearsals[t]
	own.RLock()
	started := own.server != nil
	own.RUnlock()
	if started && !restarts {
		return own, nil
	}
	own.Lock()
	defer own.Unlock()
	if own.server != nil && !restarts { // another request was quicker
		return own, nil
	}
	fresh, err := s.rehearse(t, token)
	if err != nil {
		s.practice.log.Printf("team %q: %v", t.name, err)
		return nil, err
	}
	own.end()
	own.server = fresh
	return own, nil
}

func (s *Server) rehearse(t *team, token tokenHash) (_ *Server, err error) {
	dir := s.path("practice", fmt.Sprint(store.FileName(t.name), "-", rand.Text()))
	fresh := &Server{
		Config: Config{Teams: &campaign.Teams{}, Out: dir, Log: s.practice.log, Patience: s.Patience},
		test:   s.practice.test, isRehearsal: true,
		unlock: func() { _ = os.RemoveAll(dir) }, // or else the next start does
	}
	if fresh.store, err = store.Create(dir); err == nil {
		err = os.Mkdir(fresh.path(), 0o700)
	}
	if err == nil {
		err = fresh.enter(campaign.Team{Name: t.name, Runs: len(t.runs)})
	}
	if err != nil {
		return nil, errors.Join(err, fresh.release())
	}
	fresh.byToken = map[tokenHash]*team{token: fresh.teams[0]}
	return fresh, nil
}

// end needs the lock.
func (r *rehearsal) end() {
	if r.server != nil {
		_ = r.server.release() // nothing of it is kept
	}
}

func (p *practice) close() {
	if p == nil {
		return
	}
	for _, r := range p.rehearsals {
		r.Lock()
		r.end()
		r.Unlock()
	}
}
