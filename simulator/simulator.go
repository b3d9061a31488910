// Package simulator is earlymark as a library: what the commands do, as functions that print nothing.
//
// [Run], [Score] and [Open] give [Results], which can be ranked, compared and reported under any rules.
// All that is a function of the runs' traces, so only the functions that take a campaign start plugins.
package simulator

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/textfile"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Results are boards whose runs have their traces.
type Results struct {
	Boards []result.Board
	// Notes are what the user should be told beside the figures. Methods may add to them.
	Notes []string

	dirs []string // the results folders that they are stored in
}

func (r *Results) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Failed reports whether any run has failed.
func (r *Results) Failed() bool { return slices.ContainsFunc(r.Boards, result.Board.Failed) }

// A Selection picks among stored results. The zero value is all that is current.
type Selection struct {
	// Board names the only board to use, which may be one that its campaign no longer has.
	Board string
	// Earlier adds the boards that campaigns no longer have, and the earlier versions of runs, named as in "bow@1".
	Earlier bool
	// Runs, if set, names the only runs to use. A name also stands for the runs crossed from it.
	Runs []string
}

// Open reads the labelled boards of results folders, and merges those on the same test set.
func Open(pick Selection, dirs ...string) (*Results, error) {
	r := &Results{dirs: dirs}
	var folders []leaderboard.Folder
	for _, dir := range dirs {
		boards, err := pick.from(dir)
		if err != nil {
			return nil, err
		}
		if boards = withoutValidation(r.labelled(boards)); len(boards) == 0 {
			return nil, fmt.Errorf("%s has no runs on a labelled test set; "+
				"give the campaign its truth and run it again, or export a run and score it", dir)
		}
		for _, b := range boards {
			(&store.Store{Dir: dir}).LoadTraces(b)
		}
		folders = append(folders, leaderboard.Folder{Dir: filepath.Clean(dir), Boards: boards})
	}
	boards, notes, err := leaderboard.Merge(folders)
	r.Boards, r.Notes = boards, append(r.Notes, notes...)
	if err == nil && pick.Runs != nil {
		err = r.keep(pick.Runs)
	}
	return r, err
}

// keep drops the runs that are not named, and the boards that have none left.
func (r *Results) keep(names []string) error {
	all := lo.FlatMap(r.Boards, func(b result.Board, _ int) []result.Entry { return b.Runs })
	for _, name := range names {
		if !slices.ContainsFunc(all, func(e result.Entry) bool { return e.Name == name || e.Stem() == name }) {
			known := lo.Uniq(lo.Map(all, func(e result.Entry, _ int) string { return e.Name }))
			return fmt.Errorf("no run is named %q (there are: %s)", name, textfile.Some(known))
		}
	}
	for i, b := range r.Boards {
		r.Boards[i].Runs = slices.DeleteFunc(b.Runs, func(e result.Entry) bool { return !lo.Some(names, []string{e.Name, e.Stem()}) })
	}
	r.Boards = slices.DeleteFunc(r.Boards, func(b result.Board) bool { return len(b.Runs) == 0 })
	return nil
}

// from gives the chosen boards of a folder, without their traces.
func (pick Selection) from(dir string) (picked []result.Board, err error) {
	boards, err := (&store.Store{Dir: dir}).Boards()
	for _, b := range boards {
		if pick.Earlier {
			b.Runs = append(b.Runs, b.Earlier...)
		}
		if strings.EqualFold(b.Name, pick.Board) || pick.Board == "" && (pick.Earlier || !b.Dropped) {
			picked = append(picked, b)
		}
	}
	if err == nil && picked == nil {
		err = fmt.Errorf("%s has no board %q (it has: %s)", dir, pick.Board, boardNames(boards))
	}
	return picked, err
}

// Shown gives the board with a name or, without one, those that a command prints. The validation board is
// among them if it is asked for, or if no other can be ranked.
func (r *Results) Shown(name string, validation bool) []result.Board {
	ranked := slices.ContainsFunc(r.Boards, func(b result.Board) bool { return b.Labelled() && !b.Validation })
	return slices.DeleteFunc(slices.Clone(r.Boards), func(b result.Board) bool {
		if name != "" {
			return b.Name != name && !strings.HasPrefix(b.Name, name+" (")
		}
		return b.Validation && ranked && !validation
	})
}

// withoutValidation leaves out the validation board where there is any other.
func withoutValidation(boards []result.Board) []result.Board {
	if tests := slices.DeleteFunc(slices.Clone(boards), func(b result.Board) bool { return b.Validation }); len(tests) > 0 {
		return tests
	}
	return boards
}

// labelled leaves out the boards that cannot be ranked, and says so.
func (r *Results) labelled(boards []result.Board) (kept []result.Board) {
	for _, b := range boards {
		if b.Labelled() {
			kept = append(kept, b)
		} else {
			r.notef("test set %q has no labels, so its runs are not ranked", b.Name)
		}
	}
	return kept
}

func boardNames(boards []result.Board) string {
	return strings.Join(lo.Map(boards, func(b result.Board, _ int) string { return b.Name }), ", ")
}
