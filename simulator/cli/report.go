package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/simulator/campaign"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/report"
)

func (a *app) reportCommand() *cobra.Command {
	var (
		w          whatIf
		options    report.Options
		out, posts string
	)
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
			boards, err := a.rankStored(&w, dirs)
			if err != nil {
				return err
			}
			if posts != "" {
				if options.Posts, err = a.readPosts(posts, boards); err != nil {
					return err
				}
			}
			made, err := report.New(boards, options)
			if err != nil {
				return err
			}
			if out = cmp.Or(out, dirs[0]); slices.ContainsFunc(dirs, func(dir string) bool { return sameFolder(dir, out) }) {
				out = filepath.Join(out, filepath.FromSlash(report.Folder(boards)))
			}
			if err := writeReport(out, made.Files, posts != ""); err != nil {
				return fmt.Errorf("cannot write the report: %w; name another folder with --out", textfile.Plain(err))
			}
			if len(made.Unprintable) > 0 {
				a.note("the PDFs show boxes for some letters of %s; the page and the SVGs have them", textfile.Some(made.Unprintable))
			}
			_, err = fmt.Fprintln(a.stdout, filepath.Join(out, report.PageName))
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "", "write to this `folder` (default: the first DIR or, under other rules, a folder in DIR/what-if)")
	flags.StringArrayVar(&options.Runs, "run", nil, "single out the run with this `name` (repeatable; default: the best few)")
	flags.StringArrayVar(&options.Subjects, "subject", nil, "show the subject with this `id` (repeatable; default: some of each run's mistakes)")
	flags.BoolVar(&options.IDs, "ids", false, "name the subjects that are shown, which discloses their labels, and say why runs failed")
	flags.StringVar(&posts, "posts", "", "quote the shown subjects' posts, from the test sets of this campaign `file`")
	w.register(cmd)
	return cmd
}

func sameFolder(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// readPosts loads those test sets of a campaign that are the very ones on some boards, by their digest.
func (a *app) readPosts(path string, boards []*leaderboard.Board) (map[string]*collection.Collection, error) {
	c, err := campaign.Read(path)
	if err != nil {
		return nil, err
	}
	sets := map[string]*collection.Collection{}
	for _, test := range c.Tests {
		set, err := test.Load()
		if err != nil {
			return nil, err
		}
		sets[set.Digest()] = set
	}
	var unquoted []string
	for _, b := range boards {
		if set := sets[b.Posts]; set == nil || !slices.Equal(set.Truth().IDs, b.Truth.IDs) {
			unquoted = append(unquoted, b.Name)
			delete(sets, b.Posts)
		}
	}
	const cause = "no test set has the very posts that were replayed on board %s (a board of submitted files has none)"
	if len(unquoted) == len(boards) {
		return nil, c.Errorf(cause+"; name the campaign that made the results, with its data unchanged", textfile.Some(unquoted))
	}
	if unquoted != nil {
		a.note("%s: "+cause, path, textfile.Some(unquoted))
	}
	return sets, nil
}

// writeReport leaves each file whole or as it was. A page that quotes posts is for its owner alone.
func writeReport(dir string, files []report.File, quotes bool) error {
	var group errgroup.Group
	group.SetLimit(8) // each write waits for the disk
	for _, file := range files {
		group.Go(func() error {
			path, mode := filepath.Join(dir, filepath.FromSlash(file.Path)), os.FileMode(0o666)
			if quotes && file.Path == report.PageName {
				mode = 0o600
			}
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			return writeWithMode(path, mode, func(w io.Writer) error {
				_, err := w.Write(file.Content)
				return err
			})
		})
	}
	return group.Wait()
}
