// Package report writes leaderboards as one page to look at, and their figures as files for papers.
//
// The page holds no post unless it is handed the posts, and no file names a subject unless asked to.
package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/render/figure"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// PageName is the page's path among a report's files.
const PageName = "report.html"

var (
	//go:embed page/page.html
	pageSource string
	//go:embed page/page.css
	pageStyle string
	writePage = render.NewPage(pageSource)
)

// Options say what a report looks at closely. The zero value leaves the choice to the report.
type Options struct {
	// Runs names the runs to single out, in place of the best few.
	Runs []string
	// Subjects names the subjects to show for those runs, in place of some of their mistakes.
	Subjects []string
	// IDs names the subjects that the report picks, and says why runs failed, which may name some too.
	IDs bool
	// Posts holds test sets by their digest. The page quotes them for the subjects that it shows.
	Posts map[string]*collection.Collection
}

// A File is a part of a report, with a path that has forward slashes.
type File struct {
	Path    string
	Content []byte
}

// A Report is the figures and, last, the page.
type Report struct {
	Files []File
	// Unprintable lists the names with letters that the PDFs show as boxes.
	Unprintable []string
}

// New makes the report on some boards. Equal boards give equal files.
func New(boards []*leaderboard.Board, opt Options) (*Report, error) {
	if err := opt.check(boards); err != nil {
		return nil, err
	}
	var sections []*section
	var drawings []*drawing
	report := &Report{}
	for _, b := range boards {
		id := store.FileName(b.Name)
		for n := 2; slices.ContainsFunc(sections, func(s *section) bool { return s.ID == id }); n++ {
			id = fmt.Sprint(store.FileName(b.Name), "-", n)
		}
		if !opt.IDs {
			b = withoutCauses(*b)
		}
		s := newSection(id, figure.Scene{Board: b, Featured: opt.featured(b), IDs: opt.IDs}, opt)
		sections, drawings = append(sections, s), append(drawings, s.drawings...)
		report.Unprintable = append(report.Unprintable, s.unprintable()...)
	}
	slices.Sort(report.Unprintable)
	report.Unprintable = slices.Compact(report.Unprintable)

	report.Files = make([]File, 2*len(drawings))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, d := range drawings {
		group.Go(func() error {
			svg := d.SVG()
			d.Inline = template.HTML(svg)
			pdf, err := d.PDF()
			report.Files[2*i], report.Files[2*i+1] = File{d.Path + ".svg", svg}, File{d.Path + ".pdf", pdf}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	quotes := slices.ContainsFunc(sections, func(s *section) bool {
		return s.Quoted != nil && slices.ContainsFunc(s.Studies, func(s study) bool { return s.Cases != nil })
	})
	var page bytes.Buffer
	err := writePage(&page, map[string]any{"Sections": sections, "Quotes": quotes, "Build": result.Build(), "Style": template.CSS(pageStyle)})
	report.Files = append(report.Files, File{PageName, page.Bytes()})
	return report, err
}

// withoutCauses hides why runs failed. The cause is in a plugin's own words, or about a subject.
func withoutCauses(b leaderboard.Board) *leaderboard.Board {
	b.Failures = slices.Clone(b.Failures)
	for i := range b.Failures {
		b.Failures[i].Error = "failed; `earlymark board` says why."
	}
	return &b
}

// Folder is where the report on some boards goes within their results folder. A report under other
// rules has one of its own, so that it replaces neither the official one nor another.
func Folder(boards []*leaderboard.Board) string {
	var changes []string
	for _, b := range boards {
		if b.WhatIf != nil {
			changes = append(changes, b.WhatIf.Changes...)
		}
	}
	if slices.Sort(changes); changes == nil {
		return ""
	}
	name := strings.ToLower(strings.Join(slices.Compact(changes), " and "))
	return path.Join("what-if", store.FileName(strings.Join(regexp.MustCompile(`[a-z0-9.@]+`).FindAllString(name, -1), "-")))
}

// Official reports whether a page is a report under the official rules, which its title tells.
func Official(page []byte) bool {
	title, _, is := bytes.Cut(page, []byte("earlymark report</title>"))
	return is && !bytes.Contains(title, []byte(" (what if)"))
}

// A drawing is a figure with its place among the files, less the extension.
type drawing struct {
	*figure.Figure
	Path string
	// Inline is the figure as part of the page. The SVG's writer has escaped all text in it.
	Inline template.HTML
}

// check refuses a choice that is on no board.
func (opt Options) check(boards []*leaderboard.Board) error {
	if len(opt.Runs) > figure.MostFeatured {
		return fmt.Errorf("%d runs are too many to tell apart in a figure; name at most %d", len(opt.Runs), figure.MostFeatured)
	}
	const mostSubjects = 30
	if len(opt.Subjects) > mostSubjects {
		return fmt.Errorf("%d subjects are too many for a figure; name at most %d", len(opt.Subjects), mostSubjects)
	}
	var runs []string
	for _, b := range boards {
		for _, r := range b.Rows {
			if !slices.Contains(runs, r.Name) {
				runs = append(runs, r.Name)
			}
		}
	}
	for _, name := range opt.Runs {
		if !slices.Contains(runs, name) {
			return fmt.Errorf("no run with results is named %q (there are: %s)", name, textfile.Some(runs))
		}
	}
	for _, id := range opt.Subjects {
		if !slices.ContainsFunc(boards, func(b *leaderboard.Board) bool { return slices.Contains(b.Truth.IDs, id) }) {
			return fmt.Errorf("no test set has the subject %q (there are: %s)", id, textfile.Some(boards[0].Truth.IDs))
		}
	}
	return nil
}

// featured are the named runs of a board or, if it has none of them, its best: all, if they can
// be told apart.
func (opt Options) featured(b *leaderboard.Board) []leaderboard.Row {
	const few = 6
	named := slices.DeleteFunc(slices.Clone(b.Rows), func(r leaderboard.Row) bool { return !slices.Contains(opt.Runs, r.Name) })
	switch {
	case len(named) > 0:
		return named
	case len(b.Rows) <= figure.MostFeatured:
		return b.Rows
	}
	return b.Rows[:few]
}

// subjects are the named ones that a board has, or nil.
func (opt Options) subjects(b *leaderboard.Board) []int {
	var subjects []int
	for _, id := range opt.Subjects {
		if i := slices.Index(b.Truth.IDs, id); i >= 0 && !slices.Contains(subjects, i) {
			subjects = append(subjects, i)
		}
	}
	return subjects
}
