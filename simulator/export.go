package simulator

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Exporting names a stored run, and says how to write it.
type Exporting struct {
	// Run may be an earlier version, such as "bow@1". Board is needed where it is on several.
	Dir, Run, Board string
	// Format is "tsv" or "csv". By default it is the usual one for the task.
	Format string
}

// Export writes a stored run as a file that [Score] reads back: a decision log, or a classifier's labels.
func Export(w io.Writer, how Exporting) error {
	separator, known := map[string]rune{"": 0, "tsv": '\t', "csv": ','}[strings.ToLower(how.Format)]
	if !known {
		return fmt.Errorf("--format must be tsv or csv, not %q", how.Format)
	}
	boards, err := Selection{Board: how.Board}.from(how.Dir)
	if err != nil {
		return err
	}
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
		return fmt.Errorf("%s: has no run %q (it has: %s)", how.Dir, how.Run, textfile.Some(slices.Compact(names)))
	}
	if len(found) > 1 {
		return fmt.Errorf("%s: run %q is on several boards (%s); pick one with --board", how.Dir, how.Run, boardNames(found))
	}
	b := found[0]
	(&store.Store{Dir: how.Dir}).LoadTraces(b)
	e := b.Runs[0]
	if e.Error != "" {
		return fmt.Errorf("%s: run %q %s", how.Dir, how.Run, e.Error)
	}
	out := bufio.NewWriterSize(w, 64<<10)
	return store.Unwritten(cmp.Or(b.Task.Write(out, cmp.Or(separator, b.Task.Separator), b.Truth.IDs, e.Trace, b.Decide(e)), out.Flush()))
}
