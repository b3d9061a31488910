package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/simulator/result"
)

// A board is a folder with a file for each version of each run. Saving only adds to it, and which
// versions are current is worked out on reading, so commands need no lock and none loses another's work.

// boardDir depends on the test set, so that campaigns which share a results folder and a board's
// name do not mix.
func (s *Store) boardDir(b result.Board) string {
	return filepath.Join(s.Dir, "boards", FileName(b.Name)+"-"+hash(b))
}

func hash(b result.Board) string { return Key(b.Task, b.Truth, b.Posts)[:12] }

// alike reports whether two boards are shown as one. Submitted files know only the truth, and go with any posts.
func alike(x, y result.Board) bool {
	return x.Name == y.Name && x.Task == y.Task && (x.Posts == y.Posts || x.Posts == "" || y.Posts == "") && reflect.DeepEqual(x.Truth, y.Truth)
}

// Load reads a results folder's boards with the traces of their current runs.
func Load(dir string) ([]result.Board, error) {
	s := &Store{Dir: dir}
	boards, err := s.Boards()
	for _, b := range boards {
		s.LoadTraces(b)
	}
	return boards, err
}

// Boards reads every board, by name, with its runs, by name, and without their traces. Of different
// test sets that share a name the latest keeps it, and the others get their hash after it.
func (s *Store) Boards() ([]result.Board, error) {
	boards, err := s.current()
	if err == nil && boards == nil {
		return nil, fmt.Errorf("%s holds no results; name the folder that run, score or serve wrote with --out", s.Dir)
	}
	for i := len(boards) - 1; i >= 0; i-- {
		boards[i].Corrected = slices.ContainsFunc(boards[:i], func(later result.Board) bool { return later.Labelled() && later.SameTest(boards[i]) })
		if i > 0 && boards[i].Name == boards[i-1].Name {
			boards[i].Name += "-" + hash(boards[i])
		}
		result.TellApart(boards[i].Runs)
		slices.SortFunc(boards[i].Runs, func(x, y result.Entry) int { return cmp.Compare(x.Name, y.Name) })
	}
	return boards, err
}

// Find gives the stored board that b would join, if there is one.
func (s *Store) Find(b result.Board) (stored result.Board, found bool) {
	boards, _ := s.current() // what cannot be read is not joined
	return find(boards, b)
}

// Submitted gives the last version of each run that was submitted or played on b's test set, under any of its labels.
func (s *Store) Submitted(b result.Board) ([]result.Entry, error) {
	boards, err := s.readBoards()
	var all result.Board
	for _, other := range boards {
		if b.SameTest(other) {
			all.Runs = append(all.Runs, other.Runs...)
		}
	}
	runs, _ := latest(all)
	return slices.DeleteFunc(runs, func(e result.Entry) bool { return e.Provenance.Source == result.FromReplay }), err
}

func find(boards []result.Board, b result.Board) (result.Board, bool) {
	return lo.Find(boards, func(other result.Board) bool { return alike(b, other) })
}

// current is Boards under the names that they and their runs were saved with.
func (s *Store) current() ([]result.Board, error) {
	stored, err := s.readBoards()
	if err != nil {
		return nil, err
	}
	holds, err := readAll[holding](filepath.Join(s.Dir, "campaigns"))
	if err != nil {
		return nil, err
	}
	var live, dropped []result.Board
	slices.SortStableFunc(stored, func(x, y result.Board) int { return y.Saved.Compare(x.Saved) })
	for _, b := range stored {
		if b = divide(b, holds); b.Dropped {
			dropped = append(dropped, b)
		} else if i := slices.IndexFunc(live, func(later result.Board) bool { return alike(later, b) }); i >= 0 {
			into := &live[i]
			into.Runs, into.Earlier = append(into.Runs, b.Runs...), append(into.Earlier, b.Earlier...)
			into.Posts = cmp.Or(into.Posts, b.Posts)
		} else {
			live = append(live, b)
		}
	}
	boards := append(live, dropped...)
	for i, b := range boards {
		boards[i].Runs, boards[i].Earlier = latest(b)
	}
	slices.SortStableFunc(boards, func(x, y result.Board) int { return cmp.Compare(x.Name, y.Name) })
	return boards, nil
}

// readBoards gives each board's folder as it is, with all versions among its Runs.
func (s *Store) readBoards() (boards []result.Board, err error) {
	dirs, err := list(filepath.Join(s.Dir, "boards"))
	for _, dir := range dirs {
		b, err := ReadJSON[result.Board](filepath.Join(dir, "board.json"))
		if errors.Is(err, fs.ErrNotExist) { // another command is just making it
			continue
		}
		if err != nil {
			return nil, err
		}
		if b.Runs, err = readVersions(dir); err != nil {
			return nil, err
		}
		boards = append(boards, b)
	}
	return boards, err
}

// unreadable is the source of the failed entry that stands for a file which cannot be read.
const unreadable result.Source = "unreadable"

func readVersions(dir string) (versions []result.Entry, err error) {
	paths, err := list(filepath.Join(dir, "runs"))
	for _, path := range paths {
		e, err := ReadJSON[result.Entry](path)
		if err != nil {
			e = result.Entry{Name: filepath.Base(path), Error: "cannot be read: " + err.Error()}
			e.Provenance.Source = unreadable
		}
		if !errors.Is(err, fs.ErrNotExist) {
			versions = append(versions, e)
		}
	}
	return versions, err
}

// list leaves out hidden files, which unfinished writes are. A folder that is not there is empty.
func list(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return paths, err
}
