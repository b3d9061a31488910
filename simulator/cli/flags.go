package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/table"
	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator"
	"earlymark/simulator/render"
)

// registerFormat adds --format to a command.
func registerFormat(cmd *cobra.Command, format *render.Format) {
	cmd.Flags().Var(format, "format", render.List(render.Names(), "or"))
}

func registerColumns(cmd *cobra.Command, columns *table.Columns, flag, of, example string) {
	cmd.Flags().Var(columns, flag, "the columns of "+of+", as `FIELD=HEADING,...` such as "+example)
}

// registerInput adds the flags that say where the labels are, and which columns the files have.
func registerInput(cmd *cobra.Command, truth *simulator.Truth, columns *table.Columns) {
	cmd.Flags().StringVar(&truth.Path, "truth", "", "the `file` of ids and gold labels")
	registerColumns(cmd, columns, "input-columns", "the files given", "subject=nick")
	registerColumns(cmd, &truth.Columns, "truth-columns", "the truth", "label=gold")
}

func registerTask(cmd *cobra.Command, truth *simulator.Truth) {
	cmd.Flags().TextVar(&truth.Task, "task", task.All[0], "the `kind` of task: "+strings.Join(task.Names(), " or "))
	cmd.Flags().StringVar(&truth.Label, "label", "", "the heading or number of the `column` that holds the gold labels")
}

func registerRules(cmd *cobra.Command, rules *simulator.Rules) {
	number := func(value **float64) func(string) error {
		return func(text string) error {
			parsed, err := strconv.ParseFloat(text, 64)
			*value = &parsed
			return errors.Unwrap(err)
		}
	}
	flags := cmd.Flags()
	flags.IntSliceVar(&rules.O, "o", nil, "ERDE's deadlines, in `posts` (eRisk: 5,50)")
	flags.Func("p", "the `rate` at which the penalty for delay grows (eRisk: 0.0078)", number(&rules.P))
	flags.Func("fp-cost", "ERDE's `cost` of a false positive (eRisk: the share of positives)", number(&rules.FalseAlarmCost))
	flags.IntSliceVar(&rules.Checkpoints, "checkpoints", nil, "`rounds` after which rankings are measured (eRisk: 1,100,500,1000)")
}

// registerStored adds the flags that pick stored runs and change how they are scored.
func registerStored(cmd *cobra.Command, pick *simulator.Selection, how *simulator.Ranking) {
	registerRules(cmd, &how.Rules)
	flags := cmd.Flags()
	flags.StringVar(&pick.Board, "board", "", "use only the board with this `name`")
	flags.BoolVar(&pick.Earlier, "earlier", false, "add the earlier versions of runs, as bow@1, and of boards")
	flags.IntVar(&how.Deadline, "deadline", 0, "count only the alerts within this many `posts`")
	flags.Float64Var(&how.Prevalence, "prevalence", 0, "weigh the negatives so that positives are this `share`, such as 0.02")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for _, name := range []string{"deadline", "prevalence"} {
			if flag := flags.Lookup(name); flag.Changed && flag.Value.String() == "0" { // to the library, 0 is none
				return fmt.Errorf("--%s must be above 0", name)
			}
		}
		return nil
	}
}

// checkFolderOf refuses, before any work, a file that has no folder to be written in.
func checkFolderOf(path string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, textfile.Plain(err))
	}
	return nil
}

var shellWord = simulator.ShellWord
