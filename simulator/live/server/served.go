package server

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"earlymark/simulator/live/erisk"
	"earlymark/simulator/store"
)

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
		if now.Nicks = append(now.Nicks, now.Prefix+strconv.Itoa(subject.Number)); len(subject.Posts) == 0 {
			now.Unsent = append(now.Unsent, subject.ID)
		}
	}
	return now.Nicks, store.WriteJSON(servedPath(s.Out), now)
}
