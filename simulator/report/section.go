package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"earlymark/harness/collection"
	"earlymark/harness/edition"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/render/figure"
)

// A section is the part of the page about one board. The page's template reads its fields and methods.
type section struct {
	figure.Scene
	// ID is safe as a folder's name, and differs among sections.
	ID       string
	Overview []*drawing
	// Chosen says how the subjects of the Studies were picked.
	Chosen  string
	Studies []study
	// Quoted is the test set, if the page quotes it.
	Quoted *collection.Collection
	// drawings are those of the Overview and of the Studies.
	drawings []*drawing
}

// A finding is a headline figure.
type finding struct{ Label, Value, Remark string }

type fact struct{ Term, Text string }

func newSection(id string, scene figure.Scene, opt Options) *section {
	s := &section{Scene: scene, ID: id, Quoted: opt.Posts[scene.Posts]}
	for _, f := range scene.Figures() {
		s.Overview = append(s.Overview, s.add(f))
	}
	s.study(opt)
	return s
}

func (s *section) add(f *figure.Figure) *drawing {
	d := &drawing{Figure: f, Path: path.Join("figures", s.ID, f.Name)}
	s.drawings = append(s.drawings, d)
	return d
}

func (s *section) unprintable() []string {
	names := slices.Clone(s.Truth.Classes)
	for _, name := range s.Leaderboard().Column("name").Cells {
		names = append(names, name.Text)
	}
	for _, study := range s.Studies {
		for _, c := range study.Cases {
			names = append(names, c.Name)
		}
	}
	return slices.DeleteFunc(names, figure.Printable)
}

// Leaderboard is the standings, less the changed rules, which the page puts above them.
func (s *section) Leaderboard() render.Table {
	t := s.Coloured(s.Standings(render.Page))
	changes := s.Changes()
	t.Notes = slices.DeleteFunc(t.Notes, func(note string) bool { return slices.Contains(changes, note) })
	return t
}

// Coloured gives the runs of a table the colours that they have in the figures.
func (s *section) Coloured(t render.Table) render.Table {
	names := t.Column("name").Cells
	for i, name := range names {
		if !slices.Contains(name.Marks, "published") {
			names[i].Colour = s.Colour(name.Text)
		}
	}
	return t
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

// Summary says what was measured.
func (s *section) Summary() string {
	return fmt.Sprintf("%s on %s. %s, ranked by %s.", s.Task.Title, s.Size(), count(len(s.Rows)+len(s.Failures), "run"), s.By.Title)
}

// Findings answer the first questions: who leads, by what value, and whether the lead is real.
func (s *section) Findings() []finding {
	if len(s.Rows) == 0 {
		return nil
	}
	leader := s.Rows[0]
	ends, has := leader.Intervals[s.By.Name]
	by := leaderboard.Column(s.By, leader.Values[s.By.Name], ends[0], ends[1])
	list := []finding{{Label: "Best run", Value: leader.Label().String()}, {Label: by.Heading, Value: by.Cells[0].Text}}
	if has {
		list[1].Remark = fmt.Sprintf("95%% interval %s–%s", by.Cells[1], by.Cells[2])
	}
	if level := slices.DeleteFunc(slices.Clone(s.Rows[1:]), func(r leaderboard.Row) bool { return r.Rank > 1 }); len(level) > 0 {
		list[0].Remark = "level with " + count(len(level), "other run")
	}
	ahead := slices.DeleteFunc(slices.Clone(s.Published), func(p leaderboard.Published) bool {
		return !(by.Better*p.Values[s.By.Name] > by.Better*leader.Values[s.By.Name])
	})
	if len(ahead) > 0 {
		list[0].Remark = strings.TrimPrefix(list[0].Remark+", behind "+count(len(ahead), "published result"), ", ")
	}
	if s.Pairs == nil {
		return list
	}
	var open, significant int
	for _, p := range s.Pairs {
		if p.Significant() {
			significant++
		} else if p.A == 0 {
			open++
		}
	}
	lead := finding{"Is the lead real?", "Yes", "significantly better than every run it was tested against"}
	if open > 0 {
		lead.Value, lead.Remark = "Unproven", "the tests cannot tell it from "+count(open, "other run")
	} else if len(ahead) > 0 {
		lead.Value = "Only among the runs"
	}
	return append(list, lead, finding{
		"Significant differences", humanize.Comma(int64(significant)), "of " + count(len(s.Pairs), "pair") + ", after Holm's correction",
	})
}

// Facts are what it takes to get the same board again.
func (s *section) Facts() []fact {
	list := []fact{{"Test set", cmp.Or(leaderboard.Digest("Posts with the digest", s.Posts), "Only its truth is known") + "."}}
	if s.Task.Rounds {
		cost := "the share of positives"
		if s.Params.FalseAlarmCost != nil {
			cost = fmt.Sprint(*s.Params.FalseAlarmCost)
		}
		rules := fmt.Sprintf("The penalty for delay has p = %g, and ERDE's cost of a false positive is %s.", s.Params.P, cost)
		if e, err := edition.Find(s.Params.Edition); err == nil {
			rules = fmt.Sprintf("The edition is %s. %s Inferred, not published: %s", e.Name, rules, e.Inferred)
		}
		list = append(list, fact{"Rules", rules})
	}
	if s.Draws > 0 {
		list = append(list, fact{"Statistics", fmt.Sprintf("%s Seed %d.", s.Method(), s.Seed)})
	}
	return list
}
