package simulator

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/submission"
	"earlymark/harness/trace"
	"earlymark/simulator/live/server"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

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
		// The first release could give nicks that are real ids too. Then the labels tell.
		if !hasIDs || how.stores(renamed) && !how.stores(*b) {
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

func (how Scoring) stores(b result.Board) bool {
	_, found := (&store.Store{Dir: how.Out}).Find(b)
	return found
}

// readFile reads a file in the one way that fits it.
func (how Scoring) readFile(path string, b result.Board, readings []reading) (found *trace.Trace, err error) {
	var errs []error
	for _, r := range readings {
		t, err := how.readAs(path, b, r.names)
		switch {
		case err == nil && found != nil:
			return nil, fmt.Errorf("%s: its subjects could be real ids or nicks, which are alike in %s; for nicks, score it with the truth "+
				"that export --truth --nicks gives, and for real ids, name another folder with --out", path, how.Out)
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
func (how Scoring) readAs(path string, b result.Board, names []string) (*trace.Trace, error) {
	read := func(names []string) (*trace.Trace, error) {
		named := rename(b.Truth, names)
		t, err := b.Task.Read(path, how.Columns, named.Truth)
		if err != nil {
			return nil, err
		}
		return named.restore(t, len(names)), nil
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
