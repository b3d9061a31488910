package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// boardDir depends on the test set, so that campaigns which share a results folder and a board's
// name do not mix.
func (s *Store) boardDir(b result.Board) string {
	return filepath.Join(s.Dir, "boards", FileName(b.Name)+"-"+hash(b))
}

func hash(b result.Board) string { return Key(b.Task, b.Truth, b.Posts)[:12] }

// Effects says what saving a board would do to the others' runs and names.
func (s *Store) Effects(b result.Board) []string {
	var effects []string
	own := s.boardDir(b)
	_, err := os.Stat(own)
	isNew := err != nil
	paths, _ := list(filepath.Join(s.Dir, "boards")) // what cannot be read is not affected
	for _, path := range paths {
		if !strings.HasPrefix(filepath.Base(path), FileName(b.Name)+"-") {
			continue
		}
		old, err := loadBoard(path)
		if err != nil || old.Name != b.Name {
			continue
		}
		othersStay := slices.ContainsFunc(old.Runs, func(r result.Entry) bool {
			return !slices.ContainsFunc(b.Runs, func(ours result.Entry) bool { return ours.Name == r.Name })
		})
		if path == own && othersStay && Key(old.Params, old.RankBy) != Key(b.Params, b.RankBy) {
			effects = append(effects, fmt.Sprintf("board %q in %s had other rules; its earlier runs are now scored and ranked by these too", b.Name, s.Dir))
		}
		samePosts := old.Posts == b.Posts || old.Posts == "" || b.Posts == ""
		if isNew && (!samePosts || Key(old.Truth) != Key(b.Truth)) {
			effects = append(effects, fmt.Sprintf("%s has an earlier board %q on other posts or labels; it stays, as %q", s.Dir, b.Name, b.Name+"-"+hash(old)))
		}
	}
	return effects
}

// Save stores a board and its runs, in place of any of the same name; other runs on it stay.
// A trace that has no key yet is stored too.
func (s *Store) Save(b result.Board) error {
	dir := s.boardDir(b)
	if err := os.MkdirAll(filepath.Join(dir, "runs"), 0o777); err != nil {
		return err
	}
	b.Saved = time.Now().UTC()
	if err := WriteJSON(filepath.Join(dir, "board.json"), b); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(8) // each write waits for the disk
	for _, run := range b.Runs {
		group.Go(func() error {
			if run.Trace != nil && run.TraceKey == "" {
				run.TraceKey = Key(run.Trace)
				if err := trace.Write(s.TracePath(run.TraceKey), run.Trace); err != nil {
					return err
				}
			}
			return WriteJSON(filepath.Join(dir, "runs", FileName(run.Name)+".json"), run)
		})
	}
	return group.Wait()
}

// Load reads every board of a results folder, by name, with its runs, by name, and their traces.
// Of boards that share a name the latest keeps it, and the others get their hash after it.
func Load(dir string) ([]result.Board, error) {
	s := &Store{Dir: dir}
	paths, err := list(filepath.Join(dir, "boards"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var boards []result.Board
	for _, path := range paths {
		b, err := loadBoard(path)
		if errors.Is(err, fs.ErrNotExist) { // another command is just making it
			continue
		}
		if err != nil {
			return nil, err
		}
		boards = append(boards, b)
	}
	if len(boards) == 0 {
		return nil, fmt.Errorf("%s holds no results; name the folder that run, score or serve wrote with --out", dir)
	}
	slices.SortStableFunc(boards, func(a, b result.Board) int { return cmp.Or(cmp.Compare(a.Name, b.Name), b.Saved.Compare(a.Saved)) })
	for i := len(boards) - 1; i > 0; i-- {
		if boards[i].Name == boards[i-1].Name {
			boards[i].Name += "-" + hash(boards[i])
		}
	}
	return boards, s.loadTraces(boards)
}

func loadBoard(dir string) (result.Board, error) {
	b, err := ReadJSON[result.Board](filepath.Join(dir, "board.json"))
	if err != nil {
		return b, err
	}
	paths, err := list(filepath.Join(dir, "runs"))
	if err != nil {
		return b, err
	}
	for _, path := range paths {
		run, err := ReadJSON[result.Entry](path)
		if err != nil {
			return b, err
		}
		b.Runs = append(b.Runs, run)
	}
	slices.SortFunc(b.Runs, func(x, y result.Entry) int { return cmp.Compare(x.Name, y.Name) })
	return b, nil
}

// list leaves out hidden files, which unfinished writes are.
func list(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

func (s *Store) loadTraces(boards []result.Board) error {
	type user struct {
		run      *result.Entry
		subjects int
	}
	users := map[string][]user{}
	for _, b := range boards {
		for i, run := range b.Runs {
			if run.Error == "" {
				users[run.TraceKey] = append(users[run.TraceKey], user{&b.Runs[i], len(b.Truth.IDs)})
			}
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for key, users := range users {
		group.Go(func() error {
			t, err := trace.Read(s.TracePath(key))
			for _, u := range users {
				if err == nil && (len(t.Subjects) != u.subjects || !t.Finished && u.run.Provenance.Source != result.FromServer) {
					err = fmt.Errorf("%s is damaged; repeat the run", s.TracePath(key))
				}
				if err != nil {
					return fmt.Errorf("run %q: %w", u.run.Name, err)
				}
				u.run.Trace = t
			}
			return nil
		})
	}
	return group.Wait()
}
