package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/harness/tune"
	"earlymark/simulator"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

func (cmd *command) score() action {
	cmd.Long = cmd.Short + ". A run is named after its file, less the extension; in a name like\nTEAM#2, TEAM is its team.\n\n" +
		"A decision log is a table with the columns subject, round (from 1), decision (0 or 1) and,\n" +
		"optionally, score. For --task classify, a file has the columns id and label.\n" +
		"For --task early-classes, the decision is a class.\n\n" +
		"A folder or an archive is searched for logs, chunk answers, the server's results and saved\n" +
		"rounds; the folders in it are teams. Without files, the runs in --out are scored on this truth."
	cmd.Example = "  earlymark score --truth truth.txt runs/*.tsv\n" +
		"  earlymark score --truth truth.txt --schedule \"exponential min=1 max=3 c=8\" scores.tsv\n" +
		"  earlymark score --rules erisk-2018 --truth truth.txt --writings writings.txt submissions\n" +
		"  earlymark score --task classify --truth gold.csv team1.csv team2.csv"
	how, flags := &cmd.scoring, cmd.Flags()
	flags.StringVar(&how.Out, "out", "", "also store the runs in this results `folder`, under the rules that its board has")
	flags.StringVar(&how.Board, "board", "test", "the board's `name`")
	flags.StringVar(&how.Writings, "writings", "", "the `file` of each subject's number of writings, for chunk answers and saved rounds")
	flags.StringSliceVar(&how.Unsent, "unsent", nil, "`subjects` of the truth that the teams were never sent; they count as never alerted")
	flags.Func("schedule", "decide from the scores by this `schedule`, as tune prints it", func(text string) error {
		parsed, err := schedule.Parse(text)
		how.Schedule = &parsed
		return err
	})
	cmd.addInput()
	cmd.require("truth")
	cmd.addTask()
	cmd.addRules(&how.Rules)
	cmd.addBoards()
	return func(paths []string) error {
		if !flags.Changed("task") { // the edition or the stored board may have one
			how.Task = task.Task{}
		}
		how.RankBy = cmd.ranking.RankBy
		how.Check = func(b result.Board) error { return cmd.ranking.Check(cmd.layout, b) }
		results, err := simulator.Score(*how, paths...)
		if results == nil {
			return err
		}
		return cmp.Or(err, cmd.print(results)) // the board is shown even if it cannot be stored
	}
}

func (cmd *command) measures() action {
	cmd.Example = "  earlymark measures"
	return func([]string) error {
		params := metrics.Official()
		params.Checkpoints = []int{100} // the others read the same
		for _, m := range task.Measures(params) {
			better := lo.Ternary(m.LowerIsBetter, "lower", "higher")
			fmt.Fprintf(cmd.stdout, "%s (%s is better)\n%s\n", m.Name, better, indented(m.Definition+" Source: "+m.Source+"."))
		}
		return nil
	}
}

// indented sets a paragraph under a heading in the help.
func indented(paragraph string) string {
	const width = 90
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if len(lines) == 0 || len(lines[len(lines)-1])+len(word) >= width {
			lines = append(lines, "   ")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}

func (cmd *command) tune() action {
	cmd.Long = cmd.Short + ", a table with the columns subject, round and score.\n" +
		"Tune on validation subjects, never on a test set. The kinds of schedule are:\n"
	for _, kind := range schedule.Kinds() {
		cmd.Long += "\n" + kind.Name + "\n" + indented(kind.Definition)
	}
	cmd.Long += "\n\nEvery kind also has wait, the number of first posts on which there is no alert."
	cmd.Example = "  earlymark tune --truth truth.txt --metric erde50 scores.tsv\n" +
		"  earlymark tune --truth truth.txt --grid min=-1,0,1 --grid max=0:3:0.5 --grid c=1:10 scores.tsv"
	flags := cmd.Flags()
	flags.StringVar(&cmd.scoring.RankBy, "metric", "flatency", "the decision `measure` to tune for")
	kinds := flags.StringSlice("kind", []string{"exponential"}, "the `kinds` of schedule to choose among")
	lists := flags.StringArray("grid", nil, "values to try, as `NAME=LIST` of numbers and ranges FROM:TO:STEP; the rest come from the scores")
	all := flags.String("all", "", "write every schedule's measures to this CSV `file`")
	cmd.addInput()
	cmd.require("truth")
	cmd.addFormat()
	cmd.addRules(&cmd.scoring.Rules)
	return func(args []string) error {
		// In --grid min=0,1 max=2,3 the later lists arrive as arguments.
		at := slices.IndexFunc(args, func(arg string) bool { return !strings.Contains(arg, "=") })
		if at < 0 {
			at = len(args) - 1
		}
		grid, err := parseGrid(slices.Concat(*lists, args[:at], args[at+1:]))
		if err != nil {
			return err
		}
		tuned, err := simulator.Tune(cmd.Context(), cmd.scoring, args[at], tune.Space{Kinds: *kinds, Grid: grid}, *all)
		if err != nil {
			return err
		}
		return cmd.showTuned(tuned)
	}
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

func (cmd *command) showTuned(found *simulator.Tuned) error {
	const inSample = "These figures are in-sample: the schedule was chosen on these very subjects, and will do worse on others."
	format := cmd.layout.Format
	if note := found.EdgeNote(); note != "" {
		cmd.note(note)
	}
	if medium := format.Medium(); medium == render.Program || medium == render.Spreadsheet {
		cmd.note(inSample)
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
	return render.Write(cmd.stdout, format, render.Members("schedule", found.Best,
		"metrics", leaderboard.Values(found.Measures, found.Values),
		"metric", found.By.Name, "schedules", found.Schedules, "in_sample", true), table)
}
