package simulator

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// relabel gives b the runs that Out has on the board of its name, and that board's rules unless b has its own.
// A campaign's runs stay behind, since the campaign file says which labels they are for.
func (how Scoring) relabel(b *result.Board) (notes []string, err error) {
	s := &store.Store{Dir: how.Out}
	boards, err := s.Boards()
	if err != nil {
		return nil, err
	}
	old, found := lo.Find(boards, func(old result.Board) bool { return old.Name == b.Name })
	switch {
	case !found:
		return nil, fmt.Errorf("%s has no board %q (it has: %s); pick one with --board", how.Out, b.Name, boardNames(boards))
	case old.Task != b.Task:
		return nil, fmt.Errorf("board %q is for the task %s; say so with --task", b.Name, old.Task)
	case !slices.Equal(old.Truth.IDs, b.Truth.IDs):
		return nil, fmt.Errorf("%s has other subjects than board %q in %s; name the submitted files to score them on it", how.Truth, b.Name, how.Out)
	}
	old, _ = s.Find(old) // with its runs under their own names
	var replayed []result.Entry
	b.Runs, replayed = lo.FilterReject(old.Runs, func(e result.Entry, _ int) bool { return e.Provenance.Source != result.FromReplay })
	const again = "correct the campaign's truth and run it again, which reuses the stored scores"
	if len(b.Runs) == 0 {
		return nil, fmt.Errorf("board %q has no submitted runs; %s", b.Name, again)
	}
	if len(replayed) > 0 {
		names := lo.Map(replayed, func(e result.Entry, _ int) string { return e.Name })
		notes = []string{fmt.Sprintf("left out a campaign's runs (%s); %s", textfile.Some(names), again)}
	}
	s.LoadTraces(*b)
	dir, _ := filepath.EvalSymlinks(how.Out) // it has just been read
	for i, e := range b.Runs {
		if e.Origin != "" { // a stored one starts from the results folder
			b.Runs[i].Origin = filepath.Join(dir, e.Origin)
		}
	}
	b.Posts = old.Posts
	return notes, how.setRules(b, old)
}
