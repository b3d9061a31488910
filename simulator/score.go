package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/submission"
	"earlymark/harness/table"
	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// A Truth is a file of ids and gold labels.
type Truth struct {
	Path string
	// Task is early detection unless it is set.
	Task task.Task
	// Label is the heading or number of the labels' column, and Columns are any others that need naming.
	Label   string
	Columns table.Columns
}

// Labels says how the labels are read.
func (t Truth) Labels() collection.Labels {
	labels := cmp.Or(t.Task, task.All[0]).Labels
	labels.Column, labels.Columns = t.Label, t.Columns
	return labels
}

// board is an empty board on the truth, under the official rules.
func (t Truth) board(name string) (b result.Board, err error) {
	kind := cmp.Or(t.Task, task.All[0])
	b = result.Board{Name: cmp.Or(name, "test"), Task: kind, Params: metrics.Official(), RankBy: kind.RankBy, Seed: 1}
	if t.Path == "" {
		return b, errors.New("--truth is missing: name the file of ids and gold labels")
	}
	if b.Truth, err = collection.ReadTruth(t.Path, t.Labels()); err != nil {
		return b, err
	}
	if err := kind.CheckTruth(b.Truth); err != nil {
		return b, fmt.Errorf("%s: %w", t.Path, err)
	}
	return b, nil
}

// Scoring says how submitted files are scored. Only the truth's path is needed.
type Scoring struct {
	Truth Truth
	// Columns name those of the submitted files' columns that are not recognised.
	Columns table.Columns
	// Unsent are subjects of the truth that the teams were never shown. They count as never alerted.
	Unsent []string
	// Out is a results folder to store the runs in, and Board their board's name, "test" by default.
	Out, Board string
	// Rules and RankBy change those that the board has in Out or, if it is new, the official ones.
	Rules  Rules
	RankBy string
}

// Score makes a board of submitted files, each a run named after its file. A file that is refused is
// a failed run, unless all are. If the board cannot be stored, it is returned with the error.
func Score(how Scoring, paths ...string) (*Results, error) {
	b, err := how.Truth.board(how.Board)
	if err != nil {
		return nil, err
	}
	readings, err := how.readings(&b)
	if err == nil {
		b, err = how.withRules(b)
	}
	if err != nil {
		return nil, err
	}
	if b.Runs, err = how.read(b, readings, paths); err != nil {
		return nil, err
	}
	r := &Results{}
	r.noteGaps(b, how.Unsent)
	var notes []string
	if how.Out != "" {
		r.dirs = []string{how.Out}
		notes, err = (&store.Store{Dir: how.Out}).Save(b)
	}
	if renamed := result.TellApart(b.Runs); how.Out == "" {
		notes = renamed
	}
	r.Boards, r.Notes = []result.Board{b}, append(r.Notes, notes...)
	return r, err
}

func (how Scoring) withRules(b result.Board) (_ result.Board, err error) {
	if how.Out != "" {
		if stored, found := (&store.Store{Dir: how.Out}).Find(b); found {
			b.Params, b.RankBy, b.Seed = stored.Params, stored.RankBy, stored.Seed
		}
	}
	if how.Rules.given() || how.RankBy != "" {
		b.RulesOf = how.Truth.Path
	}
	if b.Params, err = how.Rules.Apply(b.Params); err != nil || how.RankBy == "" {
		return b, err
	}
	b.Params = b.Params.Including(how.RankBy)
	by, err := metrics.Find(b.Measures(), how.RankBy)
	if b.RankBy = by.Name; err != nil {
		return b, fmt.Errorf("--rank-by: %w", err)
	}
	return b, nil
}

func (how Scoring) read(b result.Board, readings []reading, paths []string) ([]result.Entry, error) {
	anySent := slices.ContainsFunc(b.Truth.IDs, func(id string) bool { return !slices.Contains(how.Unsent, id) })
	for _, id := range how.Unsent {
		if !slices.Contains(b.Truth.IDs, id) || !b.Task.Rounds || !anySent {
			return nil, fmt.Errorf("--unsent %s: it takes some of the subjects in %s, for early detection", textfile.Quote(id), how.Truth.Path)
		}
	}
	runs, errs := make([]result.Entry, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(other string) bool { return filepath.Clean(other) == filepath.Clean(path) }) {
			return nil, errors.Join(fmt.Errorf("%s is named twice; name it once", path), group.Wait())
		}
		e := &runs[i]
		*e = result.Entry{Name: textfile.Stem(path), Origin: path, Provenance: result.NewProvenance(result.FromFile)}
		if team, _, numbered := strings.Cut(e.Name, "#"); numbered {
			e.Team = team
		}
		group.Go(func() error {
			if e.Trace, errs[i] = how.readFile(path, b, readings); errs[i] != nil {
				e.Error = "was refused: " + errs[i].Error()
			}
			return nil
		})
	}
	// A file that is not there is a slip in the command, and no fault of a team's.
	if err := errors.Join(group.Wait(), errors.Join(errs...)); !slices.Contains(errs, nil) || errors.Is(err, fs.ErrNotExist) {
		if errors.Is(err, submission.ErrOtherIDs) && b.Task.Rounds {
			err = fmt.Errorf("%w; name with --unsent any subject that the teams were never sent", err)
		}
		return nil, err
	}
	return runs, nil
}

// noteGaps tells what the files leave out or have besides, since their figures do not show it.
func (r *Results) noteGaps(b result.Board, unsent []string) {
	var unranked []string
	for _, e := range b.Runs {
		if e.Error != "" {
			r.notef("run %q %s", e.Name, e.Error)
			continue
		}
		var unscored []string
		for i, h := range e.Trace.Subjects {
			if len(h.Scores) == 0 && !slices.Contains(unsent, b.Truth.IDs[i]) {
				unscored = append(unscored, b.Truth.IDs[i])
			}
		}
		if !b.Task.ScorePerClass && e.Trace.ScoresAfter(e.Trace.Rounds) == nil {
			unranked = append(unranked, e.Name)
		} else if unscored != nil {
			r.notef("%s: has no score for %s; they come last in its rankings", e.Origin, textfile.Some(unscored))
		}
		if foreign := submission.Foreign(e.Trace.Classes, b.Truth); len(foreign) > 0 {
			r.notef("%s: the truth has no label %s, so those answers count as wrong", e.Origin, textfile.Some(foreign))
		}
	}
	if unranked != nil {
		r.notef("no ranking measures for %s: found no column named score, or it is empty", textfile.Some(unranked))
	}
}
