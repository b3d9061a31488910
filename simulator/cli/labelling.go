package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/metrics"
	"earlymark/harness/sdk"
	"earlymark/simulator/store"
)

// labelling holds the flags that say where labels are and how to read them.
type labelling struct{ truth, task, column string }

func (l *labelling) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.truth, "truth", "", "the `file` of ids and gold labels")
	cmd.Flags().StringVar(&l.task, "task", string(sdk.Early), "early or classify")
	cmd.Flags().StringVar(&l.column, "label", "", "the heading or number of the `column` that holds the gold labels")
}

func (l *labelling) labels() (sdk.Task, collection.Labels, error) {
	task := sdk.Task(strings.ToLower(cmp.Or(l.task, string(sdk.Early))))
	if task != sdk.Early && task != sdk.Classify {
		return "", collection.Labels{}, fmt.Errorf("--task must be early or classify, not %q", l.task)
	}
	return task, collection.Labels{Classify: task == sdk.Classify, Column: l.column}, nil
}

// board is an empty board on the truth.
func (l *labelling) board(rules *rules) (store.Board, error) {
	task, how, err := l.labels()
	if err != nil {
		return store.Board{}, err
	}
	if l.truth == "" {
		return store.Board{}, errors.New("--truth is missing: name the file of ids and gold labels")
	}
	b := store.Board{Name: "test", Task: task, RankBy: store.DefaultRankBy(task), Seed: 1}
	if b.Params, err = rules.apply(metrics.Official()); err != nil {
		return b, err
	}
	if b.Truth, err = collection.ReadTruth(l.truth, how); err == nil && task == sdk.Early && !b.Truth.HasPositives() {
		err = fmt.Errorf("%s: %w", l.truth, collection.ErrNoPositives)
	}
	return b, err
}
