package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"earlymark/harness/textfile"
	"earlymark/simulator"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/store"
)

// onResults makes the action of a command whose arguments are results folders, which it ranks under any rules.
func (cmd *command) onResults(do func(*simulator.Results) error) action {
	cmd.addStored()
	cmd.Flags().BoolVar(&cmd.ranking.BestPerTeam, "best-per-team", false, "keep only each team's best run")
	return cmd.onFolders(do)
}

// onFolders makes the action of a command whose arguments are results folders.
func (cmd *command) onFolders(do func(*simulator.Results) error) action {
	return func(dirs []string) error {
		results, err := simulator.Open(cmd.pick, dirs...)
		if err != nil {
			return err
		}
		return do(results)
	}
}

// print ranks and prints results. It returns errFailed if a run among them has failed.
func (cmd *command) print(results *simulator.Results) error {
	ranked, err := results.Rank(cmd.ranking)
	cmd.note(results.Notes...)
	if err != nil {
		return err
	}
	return cmp.Or(leaderboard.Write(cmd.stdout, ranked, cmd.layout), failure(results.Failed()))
}

func (cmd *command) board() action {
	cmd.Long = "Board merges the results folders and ranks their runs without starting a plugin.\n" +
		"Under other rules it shows who moves, and how far the order agrees with the official one."
	cmd.Example = "  earlymark board results theirs\n" +
		"  earlymark board results --rank-by erde30\n" +
		"  earlymark board results --run bow --table standings --measures f1,erde50 --format latex\n" +
		"  earlymark board results --deadline 10 --best-per-team\n" +
		"  earlymark board results --published runs/published/erisk-2022-lausan.csv"
	cmd.Flags().StringArrayVar(&cmd.pick.Runs, "run", nil, "rank only the run with this `name`, or those crossed from it (repeatable)")
	cmd.addBoards()
	return cmd.onResults(cmd.print)
}

func (cmd *command) compare() action {
	cmd.Long = "Compare gives the difference A minus B, its 95% interval, the p-value of a paired\n" +
		"bootstrap test, and the subjects on which the runs disagree."
	cmd.Example = "  earlymark compare results bow lexicon --metric erde50"
	cmd.Flags().StringVar(&cmd.ranking.RankBy, "metric", "", "the `measure` to compare on (default: the one that ranks the board)")
	cmd.Flags().StringVar(&cmd.ranking.RankBy, "rank-by", "", "the same as --metric `measure`")
	cmd.Flags().BoolVar(&cmd.layout.Details, "details", false, "list every subject on which the runs disagree")
	cmd.addStored()
	cmd.addFormat()
	return func(args []string) error {
		dirs, runs := args[:len(args)-2], args[len(args)-2:]
		results, err := simulator.Open(cmd.pick, dirs...)
		if err != nil {
			return err
		}
		cmd.note(results.Notes...)
		c, err := results.Compare(runs[0], runs[1], cmd.ranking)
		if err != nil {
			return err
		}
		return leaderboard.WriteComparison(cmd.stdout, c, cmd.layout)
	}
}

func (cmd *command) report() action {
	cmd.Long = "Write DIR/report.html, one file that works offline, and its figures for papers under DIR/figures.\n\n" +
		"Folders are merged and ranked as by `earlymark board`. The page holds no post text without --posts,\n" +
		"and no file names a subject without --ids or --subject."
	cmd.Example = "  earlymark report results\n" +
		"  earlymark report results --run bow/erde5 --run bow/erde50 --out paper\n" +
		"  earlymark report results --subject subject123 --posts campaign.toml"
	var how simulator.Reporting
	flags := cmd.Flags()
	flags.StringVar(&how.Out, "out", "", "write to this `folder` (default: the first DIR or, under other rules, a folder in DIR/what-if)")
	flags.StringArrayVar(&how.Runs, "run", nil, "single out the run with this `name` (repeatable; default: the best few)")
	flags.StringArrayVar(&how.Subjects, "subject", nil, "show the subject with this `id` (repeatable; default: some of each run's mistakes)")
	flags.BoolVar(&how.IDs, "ids", false, "name the subjects that are shown, which discloses their labels, and say why runs failed")
	flags.StringVar(&how.Campaign, "posts", "", "quote the shown subjects' posts, from the test sets of this campaign `file`")
	cmd.addRanking()
	return cmd.onResults(func(results *simulator.Results) error {
		page, err := results.Report(cmd.ranking, how)
		cmd.note(results.Notes...)
		if err == nil {
			_, err = fmt.Fprintln(cmd.stdout, page)
		}
		return err
	})
}

func (cmd *command) export() action {
	cmd.Example = "  earlymark export results keywords > keywords.tsv\n  earlymark export results --truth --nicks > truth.txt"
	var how simulator.Exporting
	cmd.Flags().StringVar(&how.Board, "board", "", "the test set's `name`, where there are several")
	seed := cmd.Flags().Int64("seed", 0, "the `seed` to export, where the run has several")
	cmd.Flags().BoolVar(&how.Truth, "truth", false, "print the gold labels in place of a run")
	cmd.Flags().BoolVar(&how.Nicks, "nicks", false, "name the subjects as serve did to the teams")
	cmd.Flags().StringVar(&how.Format, "format", "", "tsv, csv or jsonl (default tsv for a decision log, csv for labels)")
	return func(args []string) error {
		how.Dir, how.Run = args[0], strings.Join(args[1:], "")
		if cmd.Flags().Changed("seed") {
			how.Seed = seed
		}
		return simulator.Export(cmd.stdout, how)
	}
}

func (cmd *command) gc() action {
	cmd.Long = "Remove from a results folder the models and traces that no board, no server and no campaign\n" +
		"whose file is still there uses. While another command is at work there, nothing is removed."
	cmd.Example = "  earlymark gc results --dry-run"
	dry := cmd.Flags().Bool("dry-run", false, "list them, and remove nothing")
	return func(args []string) error {
		garbage, err := (&store.Store{Dir: args[0]}).Collect(!*dry)
		var bytes uint64
		for _, g := range garbage {
			bytes += uint64(g.Bytes)
			fmt.Fprintln(cmd.stdout, render.Visible(g.Path))
		}
		switch amount := textfile.Count(len(garbage), "item") + ", " + humanize.Bytes(bytes); {
		case errors.Is(err, store.ErrInUse):
			cmd.tell("note: nothing is removed from %s, since %v", args[0], err)
		case err != nil:
			return err
		case *dry:
			cmd.tell("would remove %s", amount)
		default:
			cmd.tell("removed %s", amount)
		}
		return nil
	}
}
