package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"earlymark/harness/textfile"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// Save adds a board's runs, which are submitted files or play against a server. Each takes the place
// of the run of its name and origin, which stays as an earlier version. The notes say what else changes.
func (s *Store) Save(b result.Board) (notes []string, err error) { return s.save(nil, b) }

// SaveCampaign stores all the boards of the campaign at a path. Declared has all its runs, evaluated
// now or not: any others, results under another declaration, and its other boards are from now on earlier versions.
func (s *Store) SaveCampaign(path string, declared map[string]string, boards []result.Board) (notes []string, err error) {
	h := &holding{Origin: path, Runs: declared}
	for _, b := range boards {
		h.Boards = append(h.Boards, b.Name+"-"+hash(b))
		for i := range b.Runs {
			b.Runs[i].Origin, b.Runs[i].Declared = path, declared[b.Runs[i].Name]
		}
	}
	return s.save(h, boards...)
}

func (s *Store) save(h *holding, boards ...result.Board) (notes []string, err error) {
	if _, err := Create(s.Dir); err != nil {
		return nil, err
	}
	before, _ := s.current() // saving may mend what cannot be read
	for _, b := range boards {
		b.RulesOf = s.origin(b.RulesOf)
		if old, found := find(before, b); found {
			notes = append(notes, s.agreeOnRules(&b, old)...)
		}
		err = cmp.Or(err, s.write(b))
	}
	if h != nil && err == nil {
		h.Origin = s.origin(h.Origin)
		err = s.put("campaigns", Key(h.Origin), h)
	}
	if err != nil {
		return notes, Unwritten(fmt.Errorf("cannot store the results: %w", err))
	}
	after, err := s.current()
	for _, b := range boards {
		now, found := find(after, b)
		notes = append(notes, s.changes(before, now)...)
		if found && h != nil && !b.Labelled() {
			written, failure := s.writeSubmissions(before, now)
			notes, err = append(notes, written...), cmp.Or(err, Unwritten(failure))
		}
	}
	return notes, err
}

// origin spells a path from the results folder, and so alike from wherever it is named.
func (s *Store) origin(path string) string {
	if path == "" {
		return ""
	}
	relative, _ := filepath.Rel(resolved(s.Dir), filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))) // both are absolute
	return relative
}

func resolved(dir string) string {
	dir, _ = filepath.Abs(dir) // it fails only without a working folder
	target, _ := filepath.EvalSymlinks(dir)
	return cmp.Or(target, dir)
}

// gone reports whether an origin has been renamed, moved or removed.
func (s *Store) gone(origin string) bool {
	_, err := os.Stat(filepath.Join(resolved(s.Dir), origin))
	return errors.Is(err, fs.ErrNotExist)
}

// agreeOnRules keeps a campaign from changing rules that another command has set.
func (s *Store) agreeOnRules(b *result.Board, old result.Board) (notes []string) {
	differ := Key(b.Params, b.RankBy) != Key(old.Params, old.RankBy)
	if b.Posts != "" && old.RulesOf != "" && old.RulesOf != b.RulesOf && !s.gone(old.RulesOf) {
		if differ {
			notes = []string{fmt.Sprintf("board %q in %s keeps the rules that came with %s; to store these, name another folder with --out",
				b.Name, s.Dir, filepath.Base(old.RulesOf))}
		}
		b.Params, b.RankBy, b.Seed, b.RulesOf = old.Params, old.RankBy, old.Seed, old.RulesOf
		return notes
	}
	if b.RulesOf == "" {
		b.RulesOf = old.RulesOf
	}
	isOther := func(e result.Entry) bool {
		return !slices.ContainsFunc(b.Runs, func(ours result.Entry) bool { return ours.Name == e.Name })
	}
	if differ && slices.ContainsFunc(old.Runs, isOther) {
		notes = []string{fmt.Sprintf("board %q in %s had other rules; its other runs are now scored and ranked by these too", b.Name, s.Dir)}
	}
	return notes
}

func (s *Store) write(b result.Board) error {
	dir := s.boardDir(b)
	if err := os.MkdirAll(filepath.Join(dir, "runs"), 0o777); err != nil {
		return err
	}
	stored, err := readVersions(dir)
	b.Saved = time.Now().UTC()
	for _, old := range stored {
		if !b.Saved.After(old.Saved) { // another machine's clock may be ahead
			b.Saved = old.Saved.Add(time.Nanosecond)
		}
	}
	var group errgroup.Group
	group.SetLimit(8) // each write waits for the disk
	puts := map[*trace.Trace]func() (string, error){}
	for _, e := range b.Runs {
		for _, r := range e.All() { // runs that differ only in schedule share a trace
			puts[r.Trace] = sync.OnceValues(func() (string, error) { return s.PutTrace(r.Trace) })
		}
	}
	for _, e := range b.Runs {
		group.Go(func() (err error) {
			seeds := e.All()
			for i, r := range seeds {
				if r.Trace != nil && r.TraceKey == "" {
					if seeds[i].TraceKey, err = puts[r.Trace](); err != nil {
						return err
					}
				}
				seeds[i].Partial = r.Trace != nil && !r.Trace.Finished
			}
			e = result.Replicated(seeds)
			e.Origin, e.Saved = s.origin(e.Origin), b.Saved
			if err := WriteJSON(versionPath(dir, e), e); err != nil {
				return err
			}
			return s.followMove(dir, stored, e)
		})
	}
	return cmp.Or(err, group.Wait(), WriteJSON(filepath.Join(dir, "board.json"), b))
}

func versionPath(dir string, e result.Entry) string {
	return filepath.Join(dir, "runs", FileName(e.Name)+"-"+Key(e.Origin, version(e))[:12]+".json")
}

// followMove gives a run the versions of a namesake whose origin is gone and which had these very
// results, since that is the same run from before its file was moved or renamed.
func (s *Store) followMove(dir string, stored []result.Entry, e result.Entry) error {
	i := slices.IndexFunc(stored, func(old result.Entry) bool {
		return old.Name == e.Name && old.Origin != e.Origin && version(old) == version(e) && s.gone(old.Origin)
	})
	for _, old := range stored {
		if i < 0 || old.Name != e.Name || old.Origin != stored[i].Origin {
			continue
		}
		from := versionPath(dir, old)
		old.Origin = e.Origin
		if version(old) != version(e) {
			if err := WriteJSON(versionPath(dir, old), old); err != nil {
				return err
			}
		}
		_ = os.Remove(from) // another command may have been quicker
	}
	return nil
}

// changes tells what saving did beyond adding and updating runs.
func (s *Store) changes(before []result.Board, now result.Board) (notes []string) {
	i := slices.IndexFunc(before, func(old result.Board) bool { return old.Name == now.Name })
	if i >= 0 && !alike(before[i], now) {
		notes = append(notes, fmt.Sprintf("%s has an earlier board %q on other posts or labels; it stays, as %q",
			s.Dir, now.Name, now.Name+"-"+hash(before[i])))
	} else if i >= 0 {
		var left []string
		for _, old := range before[i].Runs {
			if old.Error == "" && !slices.ContainsFunc(now.Runs, func(e result.Entry) bool { return e.Name == old.Name }) {
				left = append(left, old.Name)
			}
		}
		if left != nil {
			notes = append(notes, fmt.Sprintf("the campaign has changed or no longer has %s; only `board --earlier` shows them", textfile.Some(left)))
		}
	}
	return append(notes, result.TellApart(slices.Clone(now.Runs))...)
}
