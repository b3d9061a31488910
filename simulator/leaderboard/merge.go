package leaderboard

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"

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
	// set is the first part with the same test set, among those that tell the most about it.
	set *part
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
		}
		first.Posts, first.Runs = first.set.Posts, gather(set)
		boards, notes = append(boards, first.Board), append(notes, result.TellApart(first.Runs)...)
	}
	return boards, notes, nil
}

// groupByTestSet places the boards whose posts are known first. One that was scored from files has
// only a truth, and joins the set that has the same.
func groupByTestSet(folders []Folder) ([][]*part, error) {
	parts := lo.FlatMap(folders, func(f Folder, _ int) []*part {
		return collect(f.Boards, func(b result.Board) *part { return &part{Board: b, dir: f.Dir} })
	})
	replayed, scored := lo.FilterReject(parts, func(p *part, _ int) bool { return p.Posts != "" })
	for _, p := range append(replayed, scored...) {
		fits := filter(parts, func(other *part) bool { return other.set == other && difference(other.Board, p.Board) == "" })
		if namesakes := filter(fits, func(other *part) bool { return other.Name == p.Name }); len(namesakes) == 1 {
			fits = namesakes
		}
		if len(fits) > 1 {
			return nil, fmt.Errorf("board %q of %s has the truth of both %q and %q, whose posts differ; keep their results in separate folders",
				p.Name, p.dir, fits[0].Name, fits[1].Name)
		}
		p.set = lo.FirstOr(fits, p)
	}
	return lo.PartitionBy(parts, func(p *part) *part { return p.set }), nil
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

func refuseStrangers(folders []Folder, sets [][]*part) error {
	lacked := func(dir string) [][]*part {
		return filter(sets, func(set []*part) bool { return !slices.ContainsFunc(set, func(p *part) bool { return p.dir == dir }) })
	}
	if len(sets) == 0 || slices.ContainsFunc(folders, func(f Folder) bool { return len(lacked(f.Dir)) == 0 }) {
		return nil
	}
	stranger := lacked(sets[0][0].dir)[0][0]
	x, y := lacked(stranger.dir)[0][0].set, stranger.set
	return fmt.Errorf("board %q of %s and board %q of %s are on different test sets: %s; "+
		"rank the folders one at a time, or pick a board that they share with --board",
		x.Name, x.dir, y.Name, y.dir, difference(x.Board, y.Board))
}

// gather lists a run once however often it is stored, with its folder or board as its origin.
func gather(set []*part) (runs []result.Entry) {
	oneFolder := !slices.ContainsFunc(set, func(p *part) bool { return p.dir != set[0].dir })
	for _, p := range set {
		for _, run := range p.Runs {
			run.Origin = lo.Ternary(oneFolder, p.Name, p.dir)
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
