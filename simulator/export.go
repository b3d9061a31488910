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

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Exporting names a stored run or truth, and says how to write it.
type Exporting struct {
	// Run may be an earlier version, such as "bow@1". Board is needed where there are several to choose from.
	Dir, Run, Board string
	// Truth asks for the board's labels in place of a run.
	Truth bool
	// Nicks names the subjects as the server did to the teams.
	Nicks bool
	// Format is "tsv" or "csv". By default it is the usual one for the task.
	Format string
}

// Export writes a file that [Score] reads back: a decision log, a classifier's labels, or a truth.
func Export(w io.Writer, how Exporting) error {
	separator, known := map[string]rune{"": 0, "tsv": '\t', "csv": ','}[strings.ToLower(how.Format)]
	if !known {
		return fmt.Errorf("--format must be tsv or csv, not %q", how.Format)
	}
	if how.Truth == (how.Run != "") {
		return errors.New("name a run to export, or else ask for the labels with --truth")
	}
	boards, err := Selection{Board: how.Board}.from(how.Dir)
	if err != nil {
		return err
	}
	pick := how.pickRun
	if how.Truth {
		pick = how.pickTruth
	}
	b, err := pick(boards)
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
	return store.Unwritten(cmp.Or(b.Task.Write(out, separator, named.IDs, t, decided), out.Flush()))
}

// pickRun gives the run's board with that run alone, and its trace.
func (how Exporting) pickRun(boards []result.Board) (b result.Board, err error) {
	var found []result.Board
	var names []string
	for _, b := range boards {
		for _, e := range b.Runs {
			names = append(names, e.Name)
		}
		all := slices.Concat(b.Runs, b.Earlier)
		if i := slices.IndexFunc(all, func(e result.Entry) bool { return e.Name == how.Run }); i >= 0 {
			b.Runs = all[i : i+1]
			found = append(found, b)
		}
	}
	if slices.Sort(names); found == nil {
		return b, fmt.Errorf("%s: has no run %q (it has: %s)", how.Dir, how.Run, textfile.Some(slices.Compact(names)))
	}
	if found = withoutValidation(found); len(found) > 1 {
		return b, fmt.Errorf("%s: run %q is on several boards (%s); pick one with --board", how.Dir, how.Run, boardNames(found))
	}
	b = found[0]
	if (&store.Store{Dir: how.Dir}).LoadTraces(b); b.Runs[0].Error != "" {
		return b, fmt.Errorf("%s: run %q %s", how.Dir, how.Run, b.Runs[0].Error)
	}
	return b, nil
}

func (how Exporting) pickTruth(boards []result.Board) (b result.Board, err error) {
	switch found := withoutValidation((&Results{}).labelled(boards)); len(found) {
	case 0:
		return b, fmt.Errorf("%s: has no labels (for: %s); give the campaign its truth, and run or serve it again", how.Dir, boardNames(boards))
	case 1:
		return found[0], nil
	default:
		return b, fmt.Errorf("%s: several boards have labels (%s); pick one with --board", how.Dir, boardNames(found))
	}
}

// writeTruth writes no header, as eRisk does.
func writeTruth(w io.Writer, separator rune, truth collection.Truth) error {
	rows := make([][]string, len(truth.IDs))
	for i, id := range truth.IDs {
		rows[i] = []string{id, truth.Classes[truth.Labels[i]]}
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	return out.WriteAll(rows)
}
