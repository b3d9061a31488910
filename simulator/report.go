package simulator

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/simulator/campaign"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/plan"
	"earlymark/simulator/report"
	"earlymark/simulator/store"
)

// Reporting says what a report shows, and where it goes.
type Reporting struct {
	report.Options
	// Campaign is the path of a campaign from whose test sets the page quotes posts.
	Campaign string
	// Out is the folder for the page and its figures, by default the first results folder. In a results
	// folder, or one that holds an official report, a report under other rules goes below what-if.
	Out string
}

// Report writes a page that works offline, and its figures as SVG and PDF. It returns the page's path.
func (r *Results) Report(ranking Ranking, how Reporting) (page string, err error) {
	boards, err := r.Rank(ranking)
	if err == nil && how.Campaign != "" {
		how.Posts, err = r.readPosts(how.Campaign, boards)
	}
	if err != nil {
		return "", err
	}
	made, err := report.New(boards, how.Options)
	if err != nil {
		return "", err
	}
	if how.Out == "" && r.dirs != nil {
		how.Out = r.dirs[0]
	}
	earlier, _ := os.ReadFile(filepath.Join(how.Out, report.PageName)) // mostly there is none
	if report.Official(earlier) || slices.ContainsFunc(r.dirs, func(dir string) bool { return sameFolder(dir, how.Out) }) {
		how.Out = filepath.Join(how.Out, filepath.FromSlash(report.Folder(boards)))
	}
	if err := writeReport(how.Out, made.Files, how.Posts != nil); err != nil {
		return "", store.Unwritten(fmt.Errorf("cannot write the report: %w; name another folder with --out", textfile.Plain(err)))
	}
	if len(made.Unprintable) > 0 {
		r.notef("the PDFs show boxes for some letters of %s; the page and the SVGs have them", textfile.Some(made.Unprintable))
	}
	return filepath.Join(how.Out, report.PageName), nil
}

func sameFolder(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// readPosts loads those test sets of a campaign that are the very ones on some boards, by their digest.
func (r *Results) readPosts(path string, boards []*leaderboard.Board) (map[string]*collection.Collection, error) {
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
	if slices.ContainsFunc(boards, func(b *leaderboard.Board) bool { return b.Validation }) {
		held, err := plan.Held(c)
		if err != nil {
			return nil, err
		}
		if held != nil {
			sets[held.Digest()] = held.Collection
		}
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
		r.notef("%s: "+cause, path, textfile.Some(unquoted))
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
			return writeFile(path, mode, func(w io.Writer) error {
				_, err := w.Write(file.Content)
				return err
			})
		})
	}
	return group.Wait()
}

// writeFile leaves a file whole or as it was. It gets the permissions less the umask, whichever it had.
func writeFile(path string, mode os.FileMode, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(mode))
	if err != nil {
		return store.Unwritten(textfile.Plain(err))
	}
	defer file.Cleanup() //nolint:errcheck // it does nothing once the file is in place
	if err := write(file); err != nil {
		return err
	}
	return store.Unwritten(file.CloseAtomicallyReplace())
}
