package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/schedule"
	"earlymark/harness/tune"
	"earlymark/simulator"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

const inSample = "These figures are in-sample: the schedule was chosen on these very subjects, and will do worse on others."

func (a *app) tuneCommand() *cobra.Command {
	var (
		how    simulator.Tuning
		lists  []string
		format render.Format
	)
	cmd := &cobra.Command{
		Use:   "tune --truth FILE LOG",
		Short: "Find the best schedule for a log of scores",
		Long: "Find the best schedule for a log of scores, a table with the columns subject, round and score.\n" +
			"Tune on validation subjects, never on a test set. The kinds of schedule are:\n" + kindsHelp(),
		Example: "  earlymark tune --truth truth.txt --metric erde50 scores.tsv\n" +
			"  earlymark tune --truth truth.txt --grid min=-1,0,1 --grid max=0:3:0.5 --grid c=1:10 scores.tsv",
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			// In --grid min=0,1 max=2,3 the later lists arrive as arguments.
			at := slices.IndexFunc(args, func(arg string) bool { return !strings.Contains(arg, "=") })
			if at < 0 {
				at = len(args) - 1
			}
			if how.Space.Grid, err = parseGrid(slices.Concat(lists, args[:at], args[at+1:])); err != nil {
				return err
			}
			how.Log = args[at]
			tuned, err := simulator.Tune(cmd.Context(), how)
			if err != nil {
				return err
			}
			return a.showTuned(format, tuned)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&how.Measure, "metric", "flatency", "the decision `measure` to tune for")
	flags.StringSliceVar(&how.Space.Kinds, "kind", []string{"exponential"}, "the `kinds` of schedule to choose among")
	flags.StringArrayVar(&lists, "grid", nil, "values to try, as `NAME=LIST` of numbers and ranges FROM:TO:STEP; the rest come from the scores")
	flags.StringVar(&how.GridFile, "all", "", "write every schedule's measures to this CSV `file`")
	registerInput(cmd, &how.Truth, &how.Columns)
	registerFormat(cmd, &format)
	registerRules(cmd, &how.Rules)
	return cmd
}

func kindsHelp() string {
	var text strings.Builder
	for _, kind := range schedule.Kinds() {
		fmt.Fprintf(&text, "\n%s\n%s", kind.Name, indented(kind.Definition))
	}
	return text.String() + "\n\nEvery kind also has wait, the number of first posts on which there is no alert."
}

func parseGrid(lists []string) (tune.Grid, error) {
	values := tune.Grid{}
	for _, list := range lists {
		name, text, found := strings.Cut(list, "=")
		if name = strings.ToLower(strings.TrimSpace(name)); !found || values[name] != nil {
			return nil, fmt.Errorf("%q: tune takes one log, and one --grid NAME=LIST for each parameter", list)
		}
		var err error
		if values[name], err = tune.ParseValues(text); err != nil {
			return nil, fmt.Errorf("--grid %s: %w", name, err)
		}
	}
	return values, nil
}

func (a *app) showTuned(format render.Format, found *simulator.Tuned) error {
	if note := found.EdgeNote(); note != "" {
		a.note("%s", note)
	}
	if medium := format.Medium(); medium == render.Program || medium == render.Spreadsheet {
		a.note("%s", inSample)
	}
	table := render.NewTable(fmt.Sprintf("The best of %d schedules by %s", found.Schedules, found.By.Title), "Schedule")
	table.Keys, table.Notes = 1, []string{inSample}
	table.Add(render.Text(found.Best.String()))
	for _, m := range found.Measures {
		if m.Decision != nil {
			column := leaderboard.Column(m, found.Values[m.Name])
			column.Key = column.Heading // in a spreadsheet too
			table.Columns = append(table.Columns, column)
		}
	}
	return render.Write(a.stdout, format, render.Members("schedule", found.Best, "metrics", leaderboard.Values(found.Measures, found.Values),
		"metric", found.By.Name, "schedules", found.Schedules, "in_sample", true), table)
}
