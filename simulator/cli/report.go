package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"earlymark/simulator"
)

func (a *app) reportCommand() *cobra.Command {
	var s stored
	var how simulator.Reporting
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Write a page to look at, and its figures as SVG and PDF",
		Long: "Write DIR/report.html, one file that works offline, and its figures for papers under DIR/figures.\n\n" +
			"Folders are merged and ranked as by `earlymark board`. The page holds no post text without --posts,\n" +
			"and no file names a subject without --ids or --subject.",
		Example: "  earlymark report results\n" +
			"  earlymark report results --run bow/erde5 --run bow/erde50 --out paper\n" +
			"  earlymark report results --subject subject123 --posts campaign.toml",
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, dirs []string) error {
			results, err := s.open(dirs)
			if err != nil {
				return err
			}
			page, err := results.Report(s.Ranking, how)
			if a.notes(results.Notes); err == nil {
				_, err = fmt.Fprintln(a.stdout, page)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&how.Out, "out", "", "write to this `folder` (default: the first DIR or, under other rules, a folder in DIR/what-if)")
	flags.StringArrayVar(&how.Runs, "run", nil, "single out the run with this `name` (repeatable; default: the best few)")
	flags.StringArrayVar(&how.Subjects, "subject", nil, "show the subject with this `id` (repeatable; default: some of each run's mistakes)")
	flags.BoolVar(&how.IDs, "ids", false, "name the subjects that are shown, which discloses their labels, and say why runs failed")
	flags.StringVar(&how.Campaign, "posts", "", "quote the shown subjects' posts, from the test sets of this campaign `file`")
	s.registerRanking(cmd)
	s.registerWhatIf(cmd)
	return cmd
}
