package simulator

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/collection"
	"earlymark/harness/submission"
	"earlymark/harness/trace"
	"earlymark/simulator/live/server"
	"earlymark/simulator/result"
)

// A naming is a truth's subjects, or some of them, under the names that a file has for them.
type naming struct {
	// Truth is in the order of those names.
	collection.Truth
	// places has each one's index in the original truth.
	places []int
}

// rename gives each subject of a truth the name at its index, and leaves out those whose name is empty.
func rename(truth collection.Truth, names []string) naming {
	n := naming{Truth: collection.Truth{Classes: truth.Classes}}
	for i, name := range names {
		if name != "" {
			n.places = append(n.places, i)
		}
	}
	slices.SortFunc(n.places, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	n.IDs = inOrder(names, n.places)
	if truth.Classes != nil {
		n.Labels = inOrder(truth.Labels, n.places)
	}
	return n
}

func inOrder[T any](values []T, places []int) []T {
	return lo.Map(places, func(place, _ int) T { return values[place] })
}

// nicksOf gives the nick under which a results folder has served each subject of a board.
func nicksOf(dir string, b result.Board) ([]string, error) {
	served, err := server.ReadServed(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err == nil && served.Nicks == nil:
		return nil, fmt.Errorf("%s: an earlier earlymark served it, and did not store the nicks; start serve on it once, which does", dir)
	case !b.Task.Rounds || !slices.Equal(served.IDs, b.Truth.IDs) || b.Posts != "" && b.Posts != served.Posts:
		return nil, fmt.Errorf("%s: board %q has no nicks, since serve has not served it from this folder", dir, b.Name)
	}
	return served.Nicks, nil
}

// A reading is one way to name the subjects of a board: by the name at each one's index.
type reading struct {
	as    string
	names []string
}

// readings says how files may name the subjects. Where Out has served them, that may be by nick.
// The truth may be too, and then b and Unsent get the real ids.
func (how *Scoring) readings(b *result.Board) ([]reading, error) {
	byID := []reading{{"real ids", b.Truth.IDs}}
	served, err := server.ReadServed(how.Out)
	if how.Out == "" || !b.Task.Rounds || errors.Is(err, fs.ErrNotExist) {
		return byID, nil
	}
	hasIDs, byNick := slices.Equal(b.Truth.IDs, served.IDs), reading{"nicks", served.Nicks}
	if sorted := rename(collection.Truth{}, served.Nicks); slices.Equal(b.Truth.IDs, sorted.IDs) {
		renamed := *b
		renamed.Truth = rename(b.Truth, inOrder(served.IDs, sorted.places)).Truth
		_, storedByNick := how.stored(renamed)
		_, storedByID := how.stored(*b)
		// The first release could give nicks that are real ids too. Then the labels tell.
		if !hasIDs || storedByNick && !storedByID {
			unsent := served.Unsent
			for _, nick := range how.Unsent {
				if i := slices.Index(served.Nicks, nick); i >= 0 {
					nick = served.IDs[i]
				}
				unsent = append(unsent, nick)
			}
			*b, how.Unsent = renamed, unsent
			return []reading{byNick}, nil
		}
	}
	if hasIDs {
		how.Unsent = slices.Concat(how.Unsent, served.Unsent)
		return append(byID, byNick), nil
	}
	return byID, err
}

// readFile reads a file in the one way that fits it.
func (how Scoring) readFile(run *submission.Run, b result.Board, readings []reading) (found *trace.Trace, err error) {
	var errs []error
	for _, r := range readings {
		t, err := how.readAs(run, b, r.names)
		switch {
		case err == nil && found != nil:
			return nil, fmt.Errorf("%s: its subjects could be real ids or nicks, which are alike in %s; for nicks, score it with the truth "+
				"that export --truth --nicks gives, and for real ids, name another folder with --out", run.Origin, how.Out)
		case err == nil:
			found = t
		case len(readings) > 1 && errors.Is(err, submission.ErrOtherIDs):
			errs = append(errs, fmt.Errorf("read as %s, %w", r.as, err))
		default:
			return nil, err
		}
	}
	if found == nil {
		return nil, errors.Join(errs...)
	}
	return found, nil
}

// readAs reads a file that may lack the unsent subjects, as a trace of all subjects.
func (how Scoring) readAs(run *submission.Run, b result.Board, names []string) (*trace.Trace, error) {
	read := func(names []string) (*trace.Trace, error) {
		named := rename(b.Truth, names)
		t, err := run.Read(how.reading, named.Truth)
		if err != nil {
			return nil, err
		}
		histories := make([]trace.History, len(names))
		for i, place := range named.places {
			histories[place] = t.Subjects[i]
		}
		t.Subjects = histories
		return t, nil
	}
	sent := slices.Clone(names)
	for _, id := range how.Unsent {
		sent[slices.Index(b.Truth.IDs, id)] = ""
	}
	t, err := read(sent)
	if err != nil && len(how.Unsent) > 0 {
		if whole, refused := read(names); refused == nil { // an export has a row for every subject
			return whole, nil
		}
	}
	return t, err
}
