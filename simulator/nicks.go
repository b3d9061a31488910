package simulator

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"earlymark/harness/collection"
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
	if n.IDs = inOrder(names, n.places); truth.Classes != nil {
		n.Labels = inOrder(truth.Labels, n.places)
	}
	return n
}

func inOrder[T any](values []T, places []int) []T {
	ordered := make([]T, len(places))
	for i, place := range places {
		ordered[i] = values[place]
	}
	return ordered
}

// restore puts a trace of the renamed subjects in the order of the original truth.
func (n naming) restore(t *trace.Trace, subjects int) *trace.Trace {
	histories := make([]trace.History, subjects)
	for i, place := range n.places {
		histories[place] = t.Subjects[i]
	}
	t.Subjects = histories
	return t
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
