package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/table"
	"earlymark/harness/task"
	"earlymark/simulator/result"
)

// labelling holds the flags that say where labels are and how to read them.
type labelling struct {
	truth, task, column string
	// columns are those of the command's own files, and truthColumns those of the truth.
	columns, truthColumns table.Columns
}

func (l *labelling) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.truth, "truth", "", "the `file` of ids and gold labels")
	cmd.Flags().StringVar(&l.task, "task", task.All[0].Name, strings.Join(task.Names(), " or "))
	cmd.Flags().StringVar(&l.column, "label", "", "the heading or number of the `column` that holds the gold labels")
	l.registerColumns(cmd)
}

func (l *labelling) registerColumns(cmd *cobra.Command) {
	registerColumns(cmd, &l.columns, "input-columns", "the files given", "subject=nick")
	registerColumns(cmd, &l.truthColumns, "truth-columns", "the truth", "label=gold")
}

func registerColumns(cmd *cobra.Command, columns *table.Columns, flag, of, example string) {
	cmd.Flags().Var(columns, flag, "the columns of "+of+", as `FIELD=HEADING,...` such as "+example)
}

func (l *labelling) labels() (task.Task, collection.Labels, error) {
	kind, err := task.Find(cmp.Or(l.task, task.All[0].Name))
	if err != nil {
		return kind, collection.Labels{}, fmt.Errorf("--task %w", err)
	}
	how := kind.Labels
	how.Column, how.Columns = l.column, l.truthColumns
	return kind, how, nil
}

// board is an empty board on the truth.
func (l *labelling) board(rules *rules) (result.Board, error) {
	kind, how, err := l.labels()
	if err != nil {
		return result.Board{}, err
	}
	if l.truth == "" {
		return result.Board{}, errors.New("--truth is missing: name the file of ids and gold labels")
	}
	b := result.Board{Name: "test", Task: kind, RankBy: kind.RankBy, Seed: 1}
	if b.Params, err = rules.apply(metrics.Official()); err != nil {
		return b, err
	}
	if b.Truth, err = collection.ReadTruth(l.truth, how); err == nil && kind == task.Early && !b.Truth.HasPositives() {
		err = fmt.Errorf("%s: %w", l.truth, collection.ErrNoPositives)
	}
	return b, err
}
