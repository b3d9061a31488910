package server

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"earlymark/simulator/campaign"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// resetFolder holds the files of the teams that have been reset so often. A reset thus overwrites nothing.
const resetFolder = "reset-%d"

// enter takes a team up where it is since its last reset.
func (s *Server) enter(given campaign.Team) error {
	name, dir := store.FileName(given.Name), s.path()
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	before := 0
	for _, entry := range entries {
		var resets int
		if _, err := fmt.Sscanf(entry.Name(), resetFolder, &resets); err == nil {
			if _, err := os.Stat(s.path(entry.Name(), name+".rounds")); err == nil {
				before = max(before, resets)
			}
		}
	}
	if given.Resets < before {
		return fmt.Errorf("has been reset, which cannot be taken back; keep resets = %d in %s", before, s.Teams.Path)
	}
	if given.Resets > 0 {
		dir = s.path(fmt.Sprintf(resetFolder, given.Resets))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	t := &team{name: given.Name, resets: given.Resets, withdrawn: given.Withdrawn, path: filepath.Join(dir, name), test: s.test}
	s.teams = append(s.teams, t)
	return cmp.Or(t.open(s, given.Runs), store.SyncDir(dir))
}

// retireRuns turns into earlier versions the runs of withdrawn teams, and those from before a reset.
func (s *Server) retireRuns() error {
	stored, _ := s.store.Find(s.Board)
	board := s.Board
	for _, e := range stored.Runs {
		retires := func(t *team) bool { return t.name == e.Team && (t.withdrawn || t.resets != e.Provenance.Resets) }
		if e.Provenance.Source == result.FromServer && slices.ContainsFunc(s.teams, retires) {
			board.Runs = append(board.Runs, result.Entry{
				Name: e.Name, Team: e.Team, Provenance: e.Provenance, Withdrawn: true, Error: "its team was withdrawn or reset",
			})
		}
	}
	if board.Runs == nil {
		return nil
	}
	_, err := s.store.Save(board)
	return err
}

var errWithdrawn = refuse(http.StatusForbidden, "the team has been withdrawn; ask the organiser")

// bar says why a team may not play at a time, if it may not.
func (s *Server) bar(t *team, now time.Time) error {
	switch opens, closes := s.Teams.Opens, s.Teams.Closes; {
	case t.withdrawn:
		return errWithdrawn
	case now.Before(opens):
		return refuse(http.StatusForbidden, "the campaign opens at %s; try again then", opens.Format(time.RFC3339))
	case !closes.IsZero() && !now.Before(closes):
		return refuse(http.StatusForbidden, "the campaign closed at %s; the answers sent before then are kept", closes.Format(time.RFC3339))
	}
	return nil
}
