package simulator

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/collection"
	"earlymark/harness/submission"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Exporting names a stored run or truth, and says how to write it.
type Exporting struct {
	// Run may be an earlier version, such as "bow@1". Board is needed where there are several to choose from.
	Dir, Run, Board string
	// Seed is needed where the run has several.
	Seed *int64
	// Truth asks for the board's labels in place of a run.
	Truth bool
	// Nicks names the subjects as the server did to the teams.
	Nicks bool
	// Format is "tsv", "csv" or, for programs, "jsonl". By default it is the usual one for the task.
	Format string
}

// Export writes a file that [Score] reads back: a decision log, a classifier's labels, or a truth.
func Export(w io.Writer, how Exporting) error {
	separator, known := map[string]rune{"": 0, "tsv": '\t', "csv": ',', "jsonl": 0}[strings.ToLower(how.Format)]
	lines := strings.EqualFold(how.Format, "jsonl")
	if !known || lines && how.Truth {
		return fmt.Errorf("the format must be tsv, csv or, for a run, jsonl; not %q", how.Format)
	}
	if how.Truth == (how.Run != "") {
		return errors.New("name a run to export, or else ask for the truth (--truth)")
	}
	b, err := how.pick()
	names := b.Truth.IDs
	if err == nil && how.Nicks {
		names, err = nicksOf(how.Dir, b)
	}
	if err != nil {
		return err
	}
	separator = cmp.Or(separator, b.Task.Separator)
	named := rename(b.Truth, names)
	if how.Truth {
		return store.Unwritten(writeTruth(w, separator, named.Truth))
	}
	t, decided := b.Runs[0].Trace, b.Decide(b.Runs[0])
	if how.Nicks { // in the order of the nicks, which gives nothing away
		t.Subjects, decided.Alerts = inOrder(t.Subjects, named.places), inOrder(decided.Alerts, named.places)
	}
	out := bufio.NewWriterSize(w, 64<<10)
	if lines {
		return store.Unwritten(cmp.Or(submission.WriteHistories(out, named.IDs, t, decided.Alerts, decided.Names()), out.Flush()))
	}
	return store.Unwritten(cmp.Or(b.Task.Write(out, separator, named.IDs, t, decided), out.Flush()))
}

// pick gives the one board that has what is asked for. A run is alone on it, with its trace.
func (how Exporting) pick() (b result.Board, err error) {
	boards, err := Selection{Board: how.Board}.from(how.Dir)
	var found []result.Board
	var names []string
	for _, b := range boards {
		for _, e := range b.Runs {
			names = append(names, e.Name)
		}
		b.Runs = slices.DeleteFunc(slices.Concat(b.Runs, b.Earlier), func(e result.Entry) bool { return e.Name != how.Run })
		if len(b.Runs) > 0 || how.Truth && b.Labelled() {
			found = append(found, b)
		}
	}
	found = withoutValidation(found)
	switch {
	case err != nil:
		return b, err
	case found == nil && how.Truth:
		return b, fmt.Errorf("%s: has no labels (for: %s); give the campaign its truth, and run or serve it again", how.Dir, boardNames(boards))
	case found == nil:
		slices.Sort(names)
		return b, fmt.Errorf("%s: has no run %q (it has: %s)", how.Dir, how.Run, textfile.Some(slices.Compact(names)))
	case len(found) > 1 && how.Truth:
		return b, fmt.Errorf("%s: several boards have labels (%s); pick one with --board", how.Dir, boardNames(found))
	case len(found) > 1:
		return b, fmt.Errorf("%s: run %q is on several boards (%s); pick one with --board", how.Dir, how.Run, boardNames(found))
	}
	b = found[0]
	(&store.Store{Dir: how.Dir}).LoadTraces(b)
	if !how.Truth {
		b.Runs[0], err = how.pickSeed(b.Runs[0])
	}
	return b, err
}

func (how Exporting) pickSeed(run result.Entry) (result.Entry, error) {
	if run.Error != "" {
		return run, fmt.Errorf("%s: run %q %s", how.Dir, how.Run, run.Error)
	}
	var seeds []string
	for _, e := range run.All() {
		if how.Seed == nil && run.Repeats == nil || how.Seed != nil && *how.Seed == e.Seed {
			return e, nil
		}
		seeds = append(seeds, fmt.Sprint(e.Seed))
	}
	if run.Repeats == nil {
		return run, fmt.Errorf("%s: run %q has no choice of seeds on this board; leave out --seed", how.Dir, how.Run)
	}
	return run, fmt.Errorf("%s: run %q has the seeds %s; pick one with --seed", how.Dir, how.Run, strings.Join(seeds, ", "))
}

// writeTruth writes no header, as eRisk does.
func writeTruth(w io.Writer, separator rune, truth collection.Truth) error {
	rows := lo.Map(truth.IDs, func(id string, i int) []string { return []string{id, truth.Classes[truth.Labels[i]]} })
	out := csv.NewWriter(w)
	out.Comma = separator
	return out.WriteAll(rows)
}
