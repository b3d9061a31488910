package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/result"
)

// labelling holds the flags that say where labels are and how to read them.
type labelling struct{ truth, task, column string }

func (l *labelling) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.truth, "truth", "", "the `file` of ids and gold labels")
	cmd.Flags().StringVar(&l.task, "task", task.All[0].Name, strings.Join(task.Names(), " or "))
	cmd.Flags().StringVar(&l.column, "label", "", "the heading or number of the `column` that holds the gold labels")
}

func (l *labelling) labels() (task.Task, collection.Labels, error) {
	kind, err := task.Find(cmp.Or(l.task, task.All[0].Name))
	if err != nil {
		return kind, collection.Labels{}, fmt.Errorf("--task %w", err)
	}
	how := kind.Labels
	how.Column = l.column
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
