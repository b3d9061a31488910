package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"earlymark/harness/task"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
	"earlymark/simulator/report/figure"
)

// A section is the part of the page about one board.
type section struct {
	scene figure.Scene
	// ID is safe as a folder's name, and differs among sections.
	ID, Name, Summary string
	Changes           []string
	Findings          []finding
	Standings         table
	Supplements       []table
	Plates            []*plate
	// Chosen says how the subjects of the Studies were picked.
	Chosen     string
	Studies    []study
	Provenance table
	Facts      []fact
	Measures   []fact
}

// A finding is a headline figure.
type finding struct{ Label, Value, Remark string }

type fact struct{ Term, Text string }

func newSection(id string, scene figure.Scene, opt Options) *section {
	b := scene.Board
	s := &section{
		scene: scene, ID: id, Name: grid.Visible(b.Name), Summary: summary(b), Findings: findings(b),
		Standings: standings(scene), Provenance: provenance(scene), Facts: facts(b),
	}
	changes, marks := render.Caveats(b)
	s.Changes, s.Standings.Notes = changes, []string{explainStandings(b)}
	for _, note := range marks {
		s.Standings.Notes = append(s.Standings.Notes, grid.Visible(note))
	}
	for _, g := range render.Supplements(b) {
		s.Supplements = append(s.Supplements, fromGrid(g))
	}
	for _, f := range scene.Figures() {
		s.Plates = append(s.Plates, newPlate(id, f))
	}
	s.Chosen, s.Studies = studies(id, scene, opt)
	for _, m := range b.Resampled() {
		s.Measures = append(s.Measures, fact{m.Title, fmt.Sprintf("%s Source: %s.", m.Definition, m.Source)})
	}
	return s
}

func (s *section) plates() []*plate {
	plates := slices.Clone(s.Plates)
	for _, study := range s.Studies {
		if study.Plate != nil {
			plates = append(plates, study.Plate)
		}
	}
	return plates
}

func (s *section) unprintable() []string {
	names := slices.Clone(s.scene.Truth.Classes)
	for _, r := range s.scene.Rows {
		names = append(names, r.Name)
	}
	for _, study := range s.Studies {
		names = append(names, study.subjects...)
	}
	return slices.DeleteFunc(names, figure.Printable)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(int64(n)) + " " + many
}

func summary(b *leaderboard.Board) string {
	what := "Early detection on " + count(len(b.Truth.IDs), "subject", "subjects") + ", " + count(b.Positives(), "positive", "positive")
	if b.Task == task.Classify {
		what = "Classification of " + count(len(b.Truth.IDs), "text", "texts") + " into " + count(len(b.Truth.Classes), "class", "classes")
	}
	runs := 0
	for _, r := range b.Rows {
		if r.Published == "" {
			runs++
		}
	}
	return fmt.Sprintf("%s. %s, ranked by %s.", what, count(runs, "run", "runs"), b.By.Title)
}

// findings answer the first questions: who leads, by what value, and whether the lead is real.
func findings(b *leaderboard.Board) []finding {
	first := slices.IndexFunc(b.Rows, leaderboard.Row.Ranked)
	if first < 0 {
		return nil
	}
	leader := b.Rows[first]
	var level, open, pairs, significant int
	for i, r := range b.Rows {
		if r.Rank == 1 && i != first {
			level++
		}
		if b.Pairs == nil {
			continue
		}
		for j, p := range b.Pairs[i][:i] {
			switch {
			case math.IsNaN(p.Adjusted):
				continue
			case p.Significant():
				significant++
			case j == first:
				open++
			}
			pairs++
		}
	}
	list := []finding{{Label: "Best run", Value: grid.Visible(render.Label(leader))}, {Label: render.Heading(b.By)}}
	list[1].Value = render.Value(b.By, leader.Values[b.By.Name]).String()
	if span := interval(leader, b.By); span != "" {
		list[1].Remark = "95% interval " + span
	}
	if level > 0 {
		list[0].Remark = "level with " + count(level, "other run", "other runs")
	}
	if pairs == 0 {
		return list
	}
	lead := finding{"Is the lead real?", "Yes", "significantly better than every run it was tested against"}
	if open > 0 {
		lead.Value, lead.Remark = "Unproven", "the tests cannot tell it from "+count(open, "other run", "other runs")
	}
	return append(list, lead, finding{
		"Significant differences", humanize.Comma(int64(significant)), "of " + count(pairs, "pair", "pairs") + ", after Holm's correction",
	})
}
