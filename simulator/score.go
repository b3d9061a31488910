package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/submission"
	"earlymark/harness/table"
	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Scoring says how submitted files are read and measured. Only Truth is needed.
type Scoring struct {
	// Truth is the file of ids and gold labels, and Label the heading or number of the labels' column.
	Truth, Label string
	// Task is that of the edition in Rules, or of the board in Out, or else early detection, unless it is set.
	Task task.Task
	// Columns and TruthColumns name those columns of the files and of the truth that are not recognised.
	Columns, TruthColumns table.Columns
	// Rules and RankBy change those that the board has in Out or, if it is new, the official ones.
	Rules  Rules
	RankBy string
	// Schedule, if set, makes the decisions from the files' scores.
	Schedule *schedule.Schedule
	// Unsent are subjects of the truth that the teams were never shown. They count as never alerted.
	Unsent []string
	// Writings is the file of each subject's number of posts, for chunk answers and saved rounds.
	Writings string
	// Out is a results folder to store the runs in, and Board their board's name, "test" by default.
	Out, Board string
	// Check, if set, may refuse the board before it is stored.
	Check func(result.Board) error

	reading submission.Reading
}

func (how Scoring) task() task.Task {
	if e := how.Rules.Edition; e != nil {
		return cmp.Or(how.Task, e.Task)
	}
	return cmp.Or(how.Task, task.All[0])
}

// Source says how the truth is read, along with any files of posts.
func (how Scoring) Source(posts ...string) collection.Source {
	labels := how.task().Labels
	labels.Column, labels.Columns = how.Label, how.TruthColumns
	return collection.Source{Posts: posts, Truth: how.Truth, Labels: labels, Columns: how.Columns}
}

// board is an empty board on the truth, with the ways in which files may name its subjects.
func (how *Scoring) board() (b result.Board, readings []reading, err error) {
	kind := how.task()
	b = result.Board{Name: how.boardName(), Task: kind, Params: metrics.Official(), RankBy: kind.RankBy, Seed: 1}
	if how.Truth == "" {
		return b, nil, errors.New("the truth is missing: name the file of ids and gold labels")
	}
	if e := how.Rules.Edition; e != nil && e.Fits(kind) != nil {
		return b, nil, e.Fits(kind)
	}
	if b.Truth, err = collection.ReadTruth(how.Truth, how.Source().Labels); err != nil {
		return b, nil, err
	}
	if err := kind.CheckTruth(b.Truth); err != nil {
		return b, nil, fmt.Errorf("%s: %w", how.Truth, err)
	}
	if readings, err = how.readings(&b); err != nil {
		return b, nil, err
	}
	from := b
	if stored, found := how.stored(b); found {
		from = stored
	}
	err = how.setRules(&b, from)
	return b, readings, err
}

// setRules gives b the rules of another board, with the changes that were asked for.
func (how Scoring) setRules(b *result.Board, from result.Board) (err error) {
	b.RankBy, b.Seed = from.RankBy, from.Seed
	if e := how.Rules.Edition; e != nil {
		b.RankBy = e.RankBy
	}
	if how.Rules.given() || how.RankBy != "" {
		b.RulesOf = how.Truth
	}
	b.Params, err = how.Rules.Apply(from.Params)
	b.Params = b.Params.Including(cmp.Or(how.RankBy, b.RankBy))
	return err
}

// stored finds the board that Out has on the same truth.
func (how Scoring) stored(b result.Board) (_ result.Board, found bool) {
	if how.Out == "" {
		return b, false
	}
	return (&store.Store{Dir: how.Out}).Find(b)
}

// Score makes a board of the runs in some files, folders and archives. A run that is refused is a failed
// run, unless all are. A corrected truth takes over the task, the rules and the runs of the board in Out.
// Without paths, those runs are the result.
// If the board cannot be stored, it is returned with the error.
func Score(how Scoring, paths ...string) (*Results, error) {
	old, noOld := how.earlier() // with files to score, the folder may be new
	hasOld := noOld == nil
	if hasOld && how.Task.Kind == nil && how.Rules.Edition == nil && (len(paths) == 0 || how.hasSubjectsOf(old)) {
		how.Task = old.Task
	}
	b, readings, err := how.board()
	if err != nil {
		return nil, err
	}
	if how.Schedule != nil && !b.Task.Rounds {
		return nil, errors.New("--schedule is for early detection, and a classifier has none; leave it out")
	}
	if how.Schedule != nil && b.Task.ScorePerClass {
		return nil, errors.New("--schedule needs scores, and a log of classes has only decisions; leave it out")
	}
	r := &Results{}
	var carried result.Board
	if len(paths) > 0 && hasOld && b.SameTest(old) && !reflect.DeepEqual(b.Truth, old.Truth) {
		if carried, r.Notes, err = how.carry(&b, old); err != nil {
			return nil, err
		}
		r.notef("board %q keeps its rules and %s on these labels; if they are another test set's, score it with another --board",
			b.Name, textfile.Count(len(carried.Runs), "stored run"))
	}
	var notes []string
	switch {
	case len(paths) > 0:
		b.Runs, notes, err = how.read(b, readings, paths)
	case how.Schedule != nil:
		err = errNoFiles
	case !hasOld:
		err = noOld
	default:
		notes, err = how.relabel(&b, old)
	}
	if err != nil {
		return nil, err
	}
	r.Notes = append(r.Notes, notes...)
	if how.RankBy != "" {
		by, err := metrics.Find(metrics.Offering(b.Measures(), how.RankBy), how.RankBy)
		if err != nil {
			return nil, fmt.Errorf("cannot rank by that: %w", err)
		}
		b.RankBy = by.Name
	}
	if how.Check != nil {
		if err := how.Check(b); err != nil {
			return nil, err
		}
	}
	r.Boards = []result.Board{b}
	r.noteGaps(b, how.Unsent)
	if how.Out == "" {
		r.Notes = append(r.Notes, result.TellApart(b.Runs)...)
		return r, nil
	}
	notes, err = how.save(b, carried)
	result.TellApart(b.Runs) // only now, since runs are stored under their own names
	r.Notes, r.dirs = append(r.Notes, notes...), []string{how.Out}
	return r, err
}

// save stores b after any runs that it takes over, so that its own replace their earlier versions.
func (how Scoring) save(b, carried result.Board) (notes []string, err error) {
	s := &store.Store{Dir: how.Out}
	if len(carried.Runs) > 0 {
		if notes, err = s.Save(carried); err != nil {
			return notes, err
		}
	}
	more, err := s.Save(b)
	return lo.Union(notes, more), err
}

func (how Scoring) read(b result.Board, readings []reading, paths []string) (_ []result.Entry, notes []string, err error) {
	anySent := slices.ContainsFunc(b.Truth.IDs, func(id string) bool { return !slices.Contains(how.Unsent, id) })
	for _, id := range how.Unsent {
		if !slices.Contains(b.Truth.IDs, id) || !b.Task.Rounds || !anySent {
			return nil, nil, fmt.Errorf("%s cannot be unsent: that is for some of the subjects in %s, in early detection",
				textfile.Quote(id), how.Truth)
		}
	}
	if twice := lo.FindDuplicatesBy(paths, filepath.Clean); len(twice) > 0 {
		return nil, nil, fmt.Errorf("%s is named twice; name it once", twice[0])
	}
	how.reading = submission.Reading{Table: b.Task.Read, Columns: how.Columns, Scores: how.Schedule != nil}
	if how.Writings != "" {
		if how.reading.Writings, err = submission.ReadWritings(how.Writings); err != nil {
			return nil, nil, err
		}
	}
	search := submission.Search{Early: b.Task.Rounds && !b.Task.ScorePerClass, Columns: how.Columns, Skip: []string{how.Truth, how.Writings, how.Out}}
	found, notes, err := search.Find(paths...)
	if err != nil {
		return nil, nil, err
	}
	runs, errs := make([]result.Entry, len(found)), make([]error, len(found))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, run := range found {
		e := &runs[i]
		*e = result.Entry{Name: run.Name, Team: run.Team, Origin: run.Origin, Schedule: how.Schedule, Provenance: result.NewProvenance(result.FromFile)}
		group.Go(func() error {
			if e.Trace, errs[i] = how.readFile(run, b, readings); errs[i] != nil {
				e.Error = "was refused: " + errs[i].Error()
			}
			return nil
		})
	}
	// A file that is not there is a slip in the command, and no fault of a team's.
	err = errors.Join(group.Wait(), errors.Join(errs...))
	if !slices.Contains(errs, nil) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, submission.ErrNoWritings) {
		if errors.Is(err, submission.ErrOtherIDs) && b.Task.Rounds {
			err = fmt.Errorf("%w; name with --unsent any subject that the teams were never sent", err)
		}
		return nil, nil, err
	}
	for i, run := range found {
		if errs[i] == nil && run.Gap != "" {
			notes = append(notes, run.Gap)
		}
	}
	return runs, notes, nil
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
		} else if unscored != nil && !b.Task.ScorePerClass {
			r.notef("%s: has no score for %s; they come last in its rankings", cmp.Or(e.Origin, e.Name), textfile.Some(unscored))
		}
		if foreign := submission.Foreign(e.Trace.Classes, b.Truth); len(foreign) > 0 {
			r.notef("%s: the truth has no label %s, so those answers count as wrong", e.Origin, textfile.Some(foreign))
		}
	}
	if unranked != nil && len(b.Params.Checkpoints) > 0 {
		r.notef("no ranking measures for %s: found no column named score, or it is empty", textfile.Some(unranked))
	}
}
