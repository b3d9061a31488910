package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"earlymark/simulator"
)

func (a *app) scoreCommand() *cobra.Command {
	var how simulator.Scoring
	var v view
	cmd := &cobra.Command{
		Use:   "score --truth FILE LOG...",
		Short: "Rank submitted files",
		Long: "Rank submitted files. A run is named after its file, less the extension; in a name like\nTEAM#2, TEAM is its team.\n\n" +
			"A decision log is a table with the columns subject, round (from 1), decision (0 or 1) and,\n" +
			"optionally, score. For --task classify, a file has the columns id and label.",
		Example: "  earlymark score --truth truth.txt runs/*.tsv\n  earlymark score --task classify --truth gold.csv team1.csv team2.csv",
		Args:    takes(1, -1),
		RunE: func(_ *cobra.Command, paths []string) error {
			if err := v.read(); err != nil {
				return err
			}
			how.RankBy = v.RankBy
			results, err := simulator.Score(how, paths...)
			if results == nil {
				return err
			}
			return cmp.Or(err, a.print(&v, results)) // the board is shown even if it cannot be stored
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&how.Out, "out", "", "also store the runs in this results `folder`, under the rules that its board has")
	flags.StringVar(&how.Board, "board", "test", "the board's `name`")
	flags.StringSliceVar(&how.Unsent, "unsent", nil, "`subjects` of the truth that the teams were never sent; they count as never alerted")
	registerInput(cmd, &how.Truth, &how.Columns)
	registerTask(cmd, &how.Truth)
	registerRules(cmd, &how.Rules)
	v.register(cmd)
	return cmd
}
