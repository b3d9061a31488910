package leaderboard

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"earlymark/harness/collection"
	"earlymark/simulator/result"
)

// A Folder is the labelled boards of one results folder.
type Folder struct {
	Dir    string
	Boards []result.Board
}

// A part is a stored board and where it came from.
type part struct {
	result.Board
	dir string
	// position counts through the boards of all folders.
	position int
}

// Merge joins the boards that have the same test set, under the name and rules of the first. It
// never loses a run, and refuses folders that are about different test sets: one of them must have
// every set that any has. The notes tell of what had to be decided.
func Merge(folders []Folder) (boards []result.Board, notes []string, err error) {
	sets, err := groupByTestSet(folders)
	if err != nil {
		return nil, nil, err
	}
	if err := refuseStrangers(folders, sets); err != nil {
		return nil, nil, err
	}
	for _, set := range sets {
		first := set[0]
		for _, p := range set[1:] {
			if p.RankBy != first.RankBy || !reflect.DeepEqual(p.Params, first.Params) {
				notes = append(notes, fmt.Sprintf("board %q of %s has other rules; all runs are scored by those of board %q of %s",
					p.Name, p.dir, first.Name, first.dir))
			}
			first.Posts = cmp.Or(first.Posts, p.Posts)
		}
		first.Runs = gather(set)
		boards, notes = append(boards, first.Board), append(notes, result.TellApart(first.Runs)...)
	}
	return boards, notes, nil
}

// groupByTestSet places the boards whose posts are known first. One that was scored from files has
// only a truth, and joins the set that has the same.
func groupByTestSet(folders []Folder) ([][]part, error) {
	var parts []part
	for _, f := range folders {
		for _, b := range f.Boards {
			parts = append(parts, part{b, f.Dir, len(parts)})
		}
	}
	slices.SortStableFunc(parts, func(x, y part) int { return cmp.Compare(min(1, len(y.Posts)), min(1, len(x.Posts))) })
	var sets [][]part
	for _, p := range parts {
		var fits, namesakes []int
		for i, set := range sets {
			if difference(set[0].Board, p.Board) == "" {
				fits = append(fits, i)
				if set[0].Name == p.Name {
					namesakes = append(namesakes, i)
				}
			}
		}
		if len(namesakes) == 1 {
			fits = namesakes
		}
		switch len(fits) {
		case 0:
			sets = append(sets, []part{p})
		case 1:
			sets[fits[0]] = append(sets[fits[0]], p)
		default:
			return nil, fmt.Errorf("board %q of %s has the truth of both %q and %q, whose posts differ; keep their results in separate folders",
				p.Name, p.dir, sets[fits[0]][0].Name, sets[fits[1]][0].Name)
		}
	}
	byPosition := func(x, y part) int { return cmp.Compare(x.position, y.position) }
	for _, set := range sets {
		slices.SortFunc(set, byPosition)
	}
	slices.SortFunc(sets, func(x, y []part) int { return byPosition(x[0], y[0]) })
	return sets, nil
}

// difference says how two boards' test sets differ, or is empty if they are the same.
func difference(x, y result.Board) string {
	if x.Task != y.Task {
		return fmt.Sprintf("one is for the task %s, the other for %s", x.Task, y.Task)
	}
	if len(x.Truth.IDs) != len(y.Truth.IDs) {
		return fmt.Sprintf("one has %d subjects, the other %d", len(x.Truth.IDs), len(y.Truth.IDs))
	}
	label := func(t collection.Truth, subject int) string { return t.Classes[t.Labels[subject]] }
	for i, id := range x.Truth.IDs {
		if id != y.Truth.IDs[i] {
			return fmt.Sprintf("only one has the subject %q", min(id, y.Truth.IDs[i]))
		}
		if !strings.EqualFold(label(x.Truth, i), label(y.Truth, i)) {
			return fmt.Sprintf("they label the subject %q differently", id)
		}
	}
	if x.Posts != "" && y.Posts != "" && x.Posts != y.Posts {
		return "their posts differ"
	}
	return ""
}

func refuseStrangers(folders []Folder, sets [][]part) error {
	lacks := func(dir string) func([]part) bool {
		return func(set []part) bool { return !slices.ContainsFunc(set, func(p part) bool { return p.dir == dir }) }
	}
	if sets == nil || slices.ContainsFunc(folders, func(f Folder) bool { return !slices.ContainsFunc(sets, lacks(f.Dir)) }) {
		return nil
	}
	known := func(set []part) part { // the part that tells the most about the set
		return slices.MaxFunc(set, func(x, y part) int { return cmp.Compare(len(x.Posts), len(y.Posts)) })
	}
	stranger := sets[slices.IndexFunc(sets, lacks(sets[0][0].dir))]
	x, y := known(sets[slices.IndexFunc(sets, lacks(stranger[0].dir))]), known(stranger)
	return fmt.Errorf("board %q of %s and board %q of %s are on different test sets: %s; "+
		"rank the folders one at a time, or pick a board that they share with --board",
		x.Name, x.dir, y.Name, y.dir, difference(x.Board, y.Board))
}

// gather lists a run once however often it is stored, with its folder or board as its origin.
func gather(set []part) (runs []result.Entry) {
	oneFolder := !slices.ContainsFunc(set, func(p part) bool { return p.dir != set[0].dir })
	for _, p := range set {
		for _, run := range p.Runs {
			if run.Origin = p.dir; oneFolder {
				run.Origin = p.Name
			}
			same := func(other result.Entry) bool {
				return run.Name == other.Name && reflect.DeepEqual(run.Outcome(), other.Outcome()) && reflect.DeepEqual(run.Trace, other.Trace)
			}
			if !slices.ContainsFunc(runs, same) {
				runs = append(runs, run)
			}
		}
	}
	return runs
}
