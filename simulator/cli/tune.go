package cli

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/submission"
	"earlymark/harness/tune"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

const inSample = "These figures are in-sample: the schedule was chosen on these very subjects, and will do worse on others."

func (a *app) tuneCommand() *cobra.Command {
	var (
		gold         labelling
		rules        rules
		measure, all string
		space        tune.Space
		lists        []string
		format       render.Format
	)
	cmd := &cobra.Command{
		Use:   "tune --truth FILE LOG",
		Short: "Find the best schedule for a log of scores",
		Long: "Find the best schedule for a log of scores, a table with the columns subject, round and score.\n" +
			"Tune on validation subjects, never on a test set. The kinds of schedule are:\n" + kindsHelp(),
		Example: "  earlymark tune --truth truth.txt --metric erde50 scores.tsv\n" +
			"  earlymark tune --truth truth.txt --grid min=-1,0,1 --grid max=0:3:0.5 --grid c=1:10 scores.tsv",
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// In --grid min=0,1 max=2,3 the later lists arrive as arguments.
			at := slices.IndexFunc(args, func(arg string) bool { return !strings.Contains(arg, "=") })
			if at < 0 {
				at = len(args) - 1
			}
			path, lists := args[at], slices.Concat(lists, args[:at], args[at+1:])
			b, err := gold.board(&rules)
			if err != nil {
				return err
			}
			b.Params = b.Params.Including(measure)
			search := tune.Search{Labels: b.Truth.Labels, Space: space}
			if search.Measure, err = metrics.Find(b.Params.Decision(), measure); err != nil {
				return fmt.Errorf("--metric must be a measure of decisions: %w", err)
			}
			if search.Space.Grid, err = parseGrid(lists); err != nil {
				return err
			}
			if err := search.Space.Check(); err != nil {
				return err
			}
			if err := checkGridFile(all); err != nil {
				return err
			}
			if search.Trace, err = submission.ReadScores(path, gold.columns, b.Truth); err != nil {
				return err
			}
			var found tune.Result
			if all == "" {
				found, err = search.Run(cmd.Context())
			} else {
				err = writeAtomically(all, func(w io.Writer) (err error) {
					out := csv.NewWriter(w)
					search.Report = b.Params.Decision()
					search.Visit = gridWriter(out, space.Kinds, search.Report)
					found, err = search.Run(cmd.Context())
					out.Flush()
					return cmp.Or(err, out.Error())
				})
			}
			if err != nil {
				return err
			}
			return a.showTuned(format, b, search, found)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&gold.truth, "truth", "", "the `file` of ids and gold labels")
	flags.StringVar(&measure, "metric", "flatency", "the decision `measure` to tune for")
	flags.StringSliceVar(&space.Kinds, "kind", []string{"exponential"}, "the `kinds` of schedule to choose among")
	flags.StringArrayVar(&lists, "grid", nil, "values to try, as `NAME=LIST` of numbers and ranges FROM:TO:STEP; the rest come from the scores")
	flags.StringVar(&all, "all", "", "write every schedule's measures to this CSV `file`")
	gold.registerColumns(cmd)
	registerFormat(cmd, &format)
	rules.register(cmd)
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

func (a *app) showTuned(format render.Format, b result.Board, search tune.Search, found tune.Result) error {
	if note := found.EdgeNote(); note != "" {
		a.note("%s", note)
	}
	values := leaderboard.Measure(b, result.Entry{Trace: search.Trace, Schedule: &found.Best})
	if medium := format.Medium(); medium == render.Program || medium == render.Spreadsheet {
		a.note("%s", inSample)
	}
	table := render.NewTable(fmt.Sprintf("The best of %d schedules by %s", found.Schedules, search.Measure.Title), "Schedule")
	table.Keys, table.Notes = 1, []string{inSample}
	table.Add(render.Text(found.Best.String()))
	for _, m := range b.Params.Decision() {
		column := leaderboard.Column(m, values[m.Name])
		column.Key = column.Heading // in a spreadsheet too
		table.Columns = append(table.Columns, column)
	}
	return render.Write(a.stdout, format, render.Members("schedule", found.Best, "metrics", leaderboard.Values(b.Measures(), values),
		"metric", search.Measure.Name, "schedules", found.Schedules, "in_sample", true), table)
}
