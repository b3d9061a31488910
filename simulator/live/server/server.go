// Package server plays the eRisk server, so that a team's client needs only a new URL.
//
// A round cannot be taken back, so nothing is answered before it is on disk: not a submission, and
// not the handing out of a round, since that decides which round the next POST is for. A run's
// journal is its trace in the results folder, and every other command can read it at any time.
//
// A team sees numbered subjects, its present round and its own answers. It never sees a label, a
// measure, a real id or another team. No token is ever logged or shown.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"earlymark/harness/collection"
	"earlymark/simulator/campaign"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Config says what to serve to whom.
type Config struct {
	Collection *collection.Collection
	// Board is the collection's empty board.
	Board result.Board
	Teams *campaign.Teams
	// Practice, if set, has other posts, on which teams try their clients.
	Practice *collection.Collection
	// Out is the results folder.
	Out string
	Log *log.Logger
	// Patience is how long a request, or its answer, may take to travel. The default is two minutes.
	Patience time.Duration
}

// A Server is an open campaign. It is an [http.Handler].
type Server struct {
	Config
	store *store.Store
	test  *testSet
	teams []*team
	// byToken has nil for the organiser.
	byToken  map[tokenHash]*team
	unlock   func()
	practice *practice
	// isRehearsal marks one team's go at the practice set, which has no board.
	isRehearsal bool
	// saving keeps an older record of a run from replacing a newer one.
	saving sync.Mutex
}

// Open takes a campaign up where the results folder has it. The caller must close the server.
func Open(c Config) (_ *Server, err error) {
	s := &Server{Config: c}
	s.Patience = cmp.Or(s.Patience, 2*time.Minute)
	if s.store, err = store.Create(c.Out); err != nil {
		return nil, err
	}
	if s.unlock, err = s.store.Claim("server"); err != nil {
		return nil, fmt.Errorf("%s: %w; stop the other server, or name another folder with --out", c.Out, err)
	}
	defer func() {
		if err != nil {
			_ = s.release() // the first error says more
		}
	}()
	nicks, err := s.nameSubjects()
	if err != nil {
		return nil, err
	}
	s.test = newTestSet(c.Collection, nicks)
	for _, given := range c.Teams.List {
		if err := s.enter(given); err != nil {
			return nil, fmt.Errorf("team %q: %w", given.Name, err)
		}
	}
	s.noteAbsentTeams()
	if err := s.openPractice(); err != nil {
		return nil, err
	}
	if err := s.issueTokens(); err != nil {
		return nil, err
	}
	for _, dir := range []string{s.path(), filepath.Dir(s.store.TracePath("")), c.Out} {
		if err := store.SyncDir(dir); err != nil {
			return nil, err
		}
	}
	return s, cmp.Or(s.save(s.teams...), s.retireRuns())
}

// path lies in the server's own part of the results folder, which is private.
func (s *Server) path(name ...string) string {
	return filepath.Join(append([]string{s.Out, "server"}, name...)...)
}

// noteAbsentTeams points out progress that no team claims, as after a change of name.
func (s *Server) noteAbsentTeams() {
	entries, _ := os.ReadDir(s.path()) // the folder has just been used
	for _, entry := range entries {
		name, isClock := strings.CutSuffix(entry.Name(), ".rounds")
		if isClock && !slices.ContainsFunc(s.teams, func(t *team) bool { return store.FileName(t.name) == name }) {
			s.Log.Printf("note: %s has the progress of %s, which the teams file does not name; "+
				"a renamed team starts again at round 0", s.Out, name)
		}
	}
}

// Serve answers requests until ctx ends, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler: s, ErrorLog: s.Log, MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: s.Patience / 10, ReadTimeout: s.Patience, WriteTimeout: 2 * s.Patience, IdleTimeout: s.Patience,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	// Traces are always up to date. Only the times wait for this.
	refresh := time.NewTicker(5 * time.Second)
	defer refresh.Stop()
	for {
		select {
		case err := <-failed:
			return err
		case <-refresh.C:
			if err := s.saveTimes(); err != nil {
				s.Log.Printf("cannot store the teams' times: %v", err)
			}
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
			defer cancel()
			_ = web.Shutdown(grace) // what is not answered by then is sent again
			return web.Close()
		}
	}
}

// save puts those of the teams' runs on the stored board whose records are out of date.
func (s *Server) save(teams ...*team) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	board := s.Board
	teams = slices.DeleteFunc(slices.Clone(teams), func(t *team) bool { return t.saved.Swap(true) })
	if len(teams) == 0 || s.isRehearsal {
		return nil
	}
	for _, t := range teams {
		board.Runs = append(board.Runs, t.records()...)
	}
	_, err := s.store.Save(board)
	if err != nil {
		for _, t := range teams {
			t.saved.Store(false)
		}
	}
	return err
}

func (s *Server) saveTimes() error {
	err := s.save(s.teams...)
	for _, t := range s.teams {
		t.mu.Lock()
		err = cmp.Or(err, t.storeContact())
		t.mu.Unlock()
	}
	return err
}

// Close stores the teams' times and frees the results folder.
func (s *Server) Close() error { return errors.Join(s.saveTimes(), s.release()) }

func (s *Server) release() error {
	defer s.unlock()
	defer s.practice.close()
	return errors.Join(lo.Map(s.teams, func(t *team, _ int) error { return t.close() })...)
}
