package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

const runAgain = "correct the campaign's truth and run it again, which reuses the stored scores"

var errNoFiles = errors.New("name the submitted files; or give --out, and no --schedule, to score its stored runs on this truth")

func (how Scoring) boardName() string { return cmp.Or(how.Board, "test") }

// earlier gives the board that has the name in Out now, or says why there is none to score again.
func (how Scoring) earlier() (result.Board, error) {
	if how.Out == "" {
		return result.Board{}, errNoFiles
	}
	boards, err := (&store.Store{Dir: how.Out}).Boards()
	old, found := lo.Find(boards, func(old result.Board) bool { return old.Name == how.boardName() })
	if err == nil && !found {
		err = fmt.Errorf("%s has no board %q (it has: %s); pick one with --board", how.Out, how.boardName(), boardNames(boards))
	}
	return old, err
}

// hasSubjectsOf reports whether the truth, read as for a board's task, has that board's subjects.
func (how Scoring) hasSubjectsOf(old result.Board) bool {
	how.Task = old.Task
	truth, err := collection.ReadTruth(how.Truth, how.Source().Labels)
	return err == nil && slices.Equal(truth.IDs, old.Truth.IDs)
}

// relabel gives b the runs and the rules of an earlier board on the same subjects.
func (how Scoring) relabel(b *result.Board, old result.Board) (notes []string, err error) {
	switch {
	case old.Task != b.Task:
		return nil, fmt.Errorf("board %q is for the task %s; say so with --task", b.Name, old.Task)
	case !slices.Equal(old.Truth.IDs, b.Truth.IDs):
		return nil, fmt.Errorf("%s has other subjects than board %q in %s; name the submitted files to score them on it", how.Truth, b.Name, how.Out)
	}
	if *b, notes, err = how.carry(b, old); err == nil && len(b.Runs) == 0 {
		return nil, fmt.Errorf("board %q has no submitted runs; %s", b.Name, runAgain)
	}
	return notes, err
}

// carry gives b an earlier board's rules, unless it has its own, and returns it with that test set's stored runs.
// A campaign's runs stay behind, since the campaign file says which labels they are for.
func (how Scoring) carry(b *result.Board, old result.Board) (carried result.Board, notes []string, err error) {
	if err := how.setRules(b, old); err != nil {
		return carried, nil, err
	}
	s := &store.Store{Dir: how.Out}
	carried = *b
	carried.Posts = old.Posts
	if carried.Runs, err = s.Submitted(old); err != nil {
		return carried, nil, err
	}
	s.LoadTraces(carried)
	dir, _ := filepath.EvalSymlinks(how.Out) // it has just been read
	for i, e := range carried.Runs {
		if e.Origin != "" { // a stored one starts from the results folder
			carried.Runs[i].Origin = filepath.Join(dir, e.Origin)
		}
	}
	replayed := lo.FilterMap(old.Runs, func(e result.Entry, _ int) (string, bool) { return e.Name, e.Provenance.Source == result.FromReplay })
	if len(replayed) > 0 && !reflect.DeepEqual(b.Truth, old.Truth) {
		notes = []string{fmt.Sprintf("left out a campaign's runs (%s); %s", textfile.Some(replayed), runAgain)}
	}
	return carried, notes, nil
}
