package cli

import (
	"fmt"
	"strings"

	"earlymark/simulator"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

func (cmd *command) overview() action {
	cmd.Long = cmd.Short + ".\nFolders are merged and scored as by `earlymark board`, and no table names a subject."
	cmd.Example = "  earlymark overview results --format latex > tables.tex\n" +
		"  earlymark overview results --table decisions --rank-by f1 --format csv"
	flags := cmd.Flags()
	flags.StringSliceVar(&cmd.layout.Tables, "table", nil, "show only these `tables`: "+strings.Join(leaderboard.OverviewTables, ", "))
	flags.StringSliceVar(&cmd.layout.Measures, "measures", nil, "show only these `measures`, in this order")
	flags.StringVar(&cmd.ranking.RankBy, "rank-by", "", "order the teams by their best value of this `measure`")
	cmd.addFormat()
	cmd.addStored()
	cmd.ranking.NoStatistics = true
	return cmd.onFolders(func(results *simulator.Results) error {
		boards, err := results.Rank(cmd.ranking)
		cmd.note(results.Notes...)
		if err != nil {
			return err
		}
		return leaderboard.WriteOverview(cmd.stdout, boards, cmd.layout)
	})
}

func (cmd *command) packages() action {
	cmd.Long = cmd.Short + ": the tables of `earlymark overview`\n" +
		"as a page, LaTeX, CSV and JSON. It holds nothing of another team's, and nothing of any subject."
	cmd.Example = "  earlymark packages results --out packages"
	out := cmd.Flags().String("out", "packages", "the `folder` for the teams' folders")
	cmd.require("out")
	cmd.addStored()
	return cmd.onFolders(func(results *simulator.Results) error {
		folders, err := results.Packages(cmd.ranking, *out)
		cmd.note(results.Notes...)
		for _, folder := range folders {
			fmt.Fprintln(cmd.stdout, render.Visible(folder))
		}
		return err
	})
}
