package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/submission"
	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

func (a *app) exportCommand() *cobra.Command {
	var board, format string
	cmd := &cobra.Command{
		Use:     "export DIR RUN",
		Short:   "Print a stored run as a decision log, or as a classifier's labels",
		Example: "  earlymark export results keywords > keywords.tsv",
		Args:    takes(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			boards, err := store.Load(args[0])
			if err != nil {
				return err
			}
			b, run, err := findRun(boards, board, args[1])
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if format == "" && b.Task == task.Classify {
				format = "csv"
			}
			separator, known := map[string]rune{"": '\t', "tsv": '\t', "csv": ','}[strings.ToLower(format)]
			if !known {
				return fmt.Errorf("--format must be tsv or csv, not %q", format)
			}
			w := bufio.NewWriterSize(a.stdout, 64<<10)
			return cmp.Or(export(w, separator, b, run), w.Flush())
		},
	}
	cmd.Flags().StringVar(&board, "board", "", "the test set's `name`, where the run is on several")
	cmd.Flags().StringVar(&format, "format", "", "tsv or csv (default tsv for a decision log, csv for labels)")
	return cmd
}

func export(w io.Writer, separator rune, b result.Board, run result.Entry) error {
	if b.Task == task.Classify {
		return submission.WriteLabels(w, separator, b.Truth.IDs, run.Trace)
	}
	return submission.WriteLog(w, separator, b.Truth.IDs, run.Trace, run.Alerts())
}

// findRun finds a run on the one board that has it, among those of a name if one is given.
func findRun(boards []result.Board, board, name string) (result.Board, result.Entry, error) {
	var found []result.Board
	var run result.Entry
	var boardNames, runNames []string
	for _, b := range boards {
		for _, r := range b.Runs {
			if r.Name == name && (board == "" || b.Name == board) {
				found, run, boardNames = append(found, b), r, append(boardNames, b.Name)
			}
			runNames = append(runNames, r.Name)
		}
	}
	slices.Sort(runNames)
	switch {
	case len(found) == 0 && slices.Contains(runNames, name):
		return result.Board{}, run, fmt.Errorf("run %q is on no board named %q", name, board)
	case len(found) == 0:
		return result.Board{}, run, fmt.Errorf("has no run %q (it has: %s)", name, textfile.Some(slices.Compact(runNames)))
	case len(found) > 1:
		return result.Board{}, run, fmt.Errorf("run %q is on several boards (%s); pick one with --board", name, textfile.Some(boardNames))
	case run.Error != "":
		return result.Board{}, run, fmt.Errorf("run %q %s", name, run.Error)
	}
	return found[0], run, nil
}
