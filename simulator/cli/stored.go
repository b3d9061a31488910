package cli

import (
	"github.com/spf13/cobra"

	"earlymark/simulator"
	"earlymark/simulator/leaderboard"
)

// stored holds the flags of the commands that rank stored runs.
type stored struct {
	view
	pick simulator.Selection
}

func (s *stored) registerWhatIf(cmd *cobra.Command) {
	registerStored(cmd, &s.pick, &s.Ranking)
	cmd.Flags().BoolVar(&s.BestPerTeam, "best-per-team", false, "keep only each team's best run")
}

func (s *stored) open(dirs []string) (*simulator.Results, error) {
	if err := s.read(); err != nil {
		return nil, err
	}
	return simulator.Open(s.pick, dirs...)
}

func (a *app) boardCommand() *cobra.Command {
	var s stored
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
			results, err := s.open(dirs)
			if err != nil {
				return err
			}
			return a.print(&s.view, results)
		},
	}
	s.register(cmd)
	s.registerWhatIf(cmd)
	return cmd
}

func (a *app) compareCommand() *cobra.Command {
	var s stored
	cmd := &cobra.Command{
		Use:   "compare DIR... RUN_A RUN_B",
		Short: "Test whether two stored runs really differ",
		Long: "Compare gives the difference A minus B, its 95% interval, the p-value of a paired\n" +
			"bootstrap test, and the subjects on which the runs disagree.",
		Example: "  earlymark compare results bow lexicon --metric erde50",
		Args:    takes(3, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			results, err := s.open(args[:len(args)-2])
			if err != nil {
				return err
			}
			a.notes(results.Notes)
			c, err := results.Compare(args[len(args)-2], args[len(args)-1], s.Ranking)
			if err != nil {
				return err
			}
			return leaderboard.WriteComparison(a.stdout, c, s.layout)
		},
	}
	registerStored(cmd, &s.pick, &s.Ranking)
	registerFormat(cmd, &s.layout.Format)
	flags := cmd.Flags()
	flags.StringVar(&s.RankBy, "metric", "", "the `measure` to compare on (default: the one that ranks the board)")
	flags.StringVar(&s.RankBy, "rank-by", "", "the same as --metric `measure`")
	flags.BoolVar(&s.layout.Details, "details", false, "list every subject on which the runs disagree")
	return cmd
}

func (a *app) exportCommand() *cobra.Command {
	var how simulator.Exporting
	cmd := &cobra.Command{
		Use:     "export DIR {RUN | --truth}",
		Short:   "Print a stored run as a decision log or a classifier's labels, or print the truth",
		Example: "  earlymark export results keywords > keywords.tsv\n  earlymark export results --truth --nicks > truth.txt",
		Args:    takes(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if how.Dir = args[0]; len(args) > 1 {
				how.Run = args[1]
			}
			return simulator.Export(a.stdout, how)
		},
	}
	cmd.Flags().StringVar(&how.Board, "board", "", "the test set's `name`, where there are several")
	cmd.Flags().BoolVar(&how.Truth, "truth", false, "print the gold labels in place of a run")
	cmd.Flags().BoolVar(&how.Nicks, "nicks", false, "name the subjects as serve did to the teams")
	cmd.Flags().StringVar(&how.Format, "format", "", "tsv or csv (default tsv for a decision log, csv for labels)")
	return cmd
}
