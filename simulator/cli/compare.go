package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

func (a *app) compareCommand() *cobra.Command {
	var s scenario
	var options leaderboard.Options
	var layout leaderboard.Layout
	cmd := &cobra.Command{
		Use:   "compare DIR... RUN_A RUN_B",
		Short: "Test whether two stored runs really differ",
		Long: "Compare gives the difference A minus B, its 95% interval, the p-value of a paired\n" +
			"bootstrap test, and the subjects on which the runs disagree.",
		Example: "  earlymark compare results bow lexicon --metric erde50",
		Args:    takes(3, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			dirs, nameA, nameB := args[:len(args)-2], args[len(args)-2], args[len(args)-1]
			boards, err := a.load(&s, options, dirs)
			if err != nil {
				return err
			}
			b, err := boardWith(boards, nameA, nameB)
			if err != nil {
				return err
			}
			if options, err = s.rules.change(options, b); err != nil {
				return err
			}
			c, err := leaderboard.Compare(b, nameA, nameB, options)
			if err != nil {
				return err
			}
			return leaderboard.WriteComparison(a.stdout, c, layout)
		},
	}
	s.register(cmd, &options)
	registerFormat(cmd, &layout.Format)
	flags := cmd.Flags()
	flags.StringVar(&options.RankBy, "metric", "", "the `measure` to compare on (default: the one that ranks the board)")
	flags.StringVar(&options.RankBy, "rank-by", "", "the same as --metric `measure`")
	flags.BoolVar(&layout.Details, "details", false, "list every subject on which the runs disagree")
	return cmd
}

// boardWith picks the one board that has both runs or, for the sake of its error, the closest.
func boardWith(boards []result.Board, nameA, nameB string) (result.Board, error) {
	found := func(b result.Board) int {
		n := 0
		for _, name := range []string{nameA, nameB} {
			if slices.ContainsFunc(b.Runs, func(r result.Entry) bool { return r.Name == name }) {
				n++
			}
		}
		return n
	}
	if both := slices.DeleteFunc(slices.Clone(boards), func(b result.Board) bool { return found(b) < 2 }); len(both) > 1 {
		return result.Board{}, fmt.Errorf("several boards have both runs (%s); pick one with --board", boardNames(both))
	}
	return slices.MaxFunc(boards, func(x, y result.Board) int { return found(x) - found(y) }), nil
}
