package store

import (
	"cmp"
	"fmt"
	"slices"

	"earlymark/simulator/result"
)

// A holding is what a campaign had when it was last saved.
type holding struct {
	Origin string   `json:"origin"`
	Boards []string `json:"boards"` // as NAME-HASH
	// Runs has each run's declaration, by name.
	Runs map[string]string `json:"runs"`
}

// divide moves to Earlier what the campaigns no longer have or have changed, unless they have dropped the whole board.
// Submitted files and the server have no holding: their runs always stay.
func divide(b result.Board, all []holding) result.Board {
	id, versions := b.Name+"-"+hash(b), b.Runs
	b.Runs, b.Dropped = nil, versions != nil
	for _, e := range versions {
		i := slices.IndexFunc(all, func(h holding) bool { return h.Origin == e.Origin })
		hasBoard := i < 0 || slices.Contains(all[i].Boards, id)
		b.Dropped = b.Dropped && !hasBoard
		if i < 0 || hasBoard && all[i].Runs[e.Name] == e.Declared {
			b.Runs = append(b.Runs, e)
		} else {
			b.Earlier = append(b.Earlier, e)
		}
	}
	if b.Dropped {
		b.Runs, b.Earlier = versions, nil
	}
	return b
}

// version is equal for entries that are the same run with the same results.
func version(e result.Entry) string { return Key(e.TraceKey, e.Outcome()) }

// latest keeps the last version of each run among a board's Runs, and numbers the earlier ones that
// have results. It lists equal versions once.
func latest(b result.Board) (current, earlier []result.Entry) {
	type run struct {
		source       result.Source
		origin, name string
	}
	// A run whose origin was not recorded gives way to any later one of its name.
	ids := func(e result.Entry) (own, unrecorded run) {
		return run{e.Provenance.Source, e.Origin, e.Name}, run{e.Provenance.Source, "", e.Name}
	}
	byAge := func(x, y result.Entry) int { return x.Saved.Compare(y.Saved) }
	all := slices.SortedStableFunc(slices.Values(slices.Concat(b.Runs, b.Earlier)), byAge)
	last, listed := map[run]result.Entry{}, map[string]bool{}
	for _, e := range all {
		own, unrecorded := ids(e)
		last[own], last[unrecorded] = e, e
	}
	for _, e := range b.Runs {
		if own, _ := ids(e); byAge(e, last[own]) == 0 && !e.Withdrawn && !listed[version(e)] {
			current, listed[version(e)] = append(current, e), true
		}
	}
	count, lastGood := map[string]int{}, map[run]string{}
	for _, e := range all {
		if v := version(e); e.Error == "" && !listed[v] {
			own, _ := ids(e)
			count[e.Name]++
			e.Name = fmt.Sprint(e.Name, "@", count[e.Name])
			earlier, listed[v], lastGood[own] = append(earlier, e), true, e.Name
		}
	}
	for i, e := range current {
		own, unrecorded := ids(e)
		if name := cmp.Or(lastGood[own], lastGood[unrecorded]); e.Error != "" && name != "" {
			current[i].Error += fmt.Sprintf("; `board --earlier` shows its last good figures as %q", name)
		}
	}
	return current, earlier
}
