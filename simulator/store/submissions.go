package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"earlymark/simulator/result"
)

// writeSubmissions gives each run on an unlabelled test set the file to hand in. The folder is named
// as the board is: that of another test set with this name makes way.
func (s *Store) writeSubmissions(before []result.Board, b result.Board) (notes []string, err error) {
	dir := filepath.Join(s.Dir, "submissions", FileName(b.Name))
	last := slices.IndexFunc(before, func(old result.Board) bool { return old.Name == b.Name && !old.Labelled() })
	if last >= 0 && !alike(before[last], b) {
		aside := dir + "-" + hash(before[last])
		if err := os.Rename(dir, aside); err == nil {
			notes = append(notes, "the answers on the earlier test set have moved to "+aside)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		_ = os.Rename(dir+"-"+hash(b), dir) // it is there if this set has made way before
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return notes, err
	}
	path := func(e result.Entry) string { return filepath.Join(dir, FileName(e.Name)+".csv") }
	saved := b.Runs
	b.Runs = slices.Clone(saved)
	result.TellApart(b.Runs)
	s.LoadTraces(b)
	for i, e := range b.Runs {
		if e.Error != "" {
			continue
		}
		var text bytes.Buffer
		err := b.Task.Write(&text, ',', b.Truth.IDs, e.Trace, b.Decide(e))
		if err := cmp.Or(err, renameio.WriteFile(path(e), text.Bytes(), 0o666)); err != nil {
			return notes, err
		}
		if e.Name != saved[i].Name {
			_ = os.Remove(path(saved[i])) // nobody could tell whose it is
		}
		note := fmt.Sprintf("run %q: its answers on %q are in %s", e.Name, b.Name, path(e))
		if e.Repeats != nil {
			note += fmt.Sprintf("; they are those of seed %d, and `export --seed` gives the others", e.Seed)
		}
		notes = append(notes, note)
	}
	return notes, nil
}
