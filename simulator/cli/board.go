package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"earlymark/simulator/leaderboard"
)

func (a *app) boardCommand() *cobra.Command {
	var w whatIf
	var d display
	cmd := &cobra.Command{
		Use:   "board DIR...",
		Short: "Rank stored runs again, under the official rules or others",
		Long: "Board merges the results folders and ranks their runs without starting a plugin.\n" +
			"Under other rules it shows who moves, and how far the order agrees with the official one.",
		Example: "  earlymark board results theirs\n" +
			"  earlymark board results --rank-by erde30\n" +
			"  earlymark board results --deadline 10 --best-per-team\n" +
			"  earlymark board results --published runs/published/erisk-2022-lausan.csv",
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, dirs []string) error {
			boards, err := a.rankStored(&w, dirs)
			if err == nil {
				err = a.print(&d, boards)
			}
			if err == nil && slices.ContainsFunc(boards, func(b *leaderboard.Board) bool { return hasFailure(b.Board) }) {
				return errFailed
			}
			return err
		},
	}
	w.register(cmd)
	d.register(cmd)
	return cmd
}
