package leaderboard

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// Provenance says where each run came from.
func (b *Board) Provenance() render.Table {
	return bySeed("Where each run came from", filter(b.lines(), func(l line) bool { return !l.published() }),
		teamsColumn, newColumn("origin", "Source", origin), trainedOnColumn, overlapColumn, scheduleColumn,
		newColumn("digests", "Digests", func(l line) render.Cell {
			return detailed(Digest("trace", l.TraceKey), Digest("model", l.Provenance.Model)+" "+Digest("files", l.Provenance.Files))
		}),
		newColumn("made", "Made", func(l line) render.Cell {
			if l.Provenance.Time.IsZero() {
				return render.Cell{}
			}
			return detailed(l.Provenance.Time.UTC().Format("2006-01-02 15:04 UTC"), l.Provenance.Earlymark)
		}))
}

// bySeed is a view with a line for each seed of a run. It names the seeds of those that have several.
func bySeed(title string, runs []line, columns ...column) render.Table {
	lines := lo.FlatMap(runs, func(l line, _ int) []line {
		return collect(l.All(), func(e result.Entry) line { return line{Row: Row{Entry: e, Replicates: l.Replicates}} })
	})
	seed := words("seed", "Seed", func(l line) string { return lo.Ternary(l.seeded(), fmt.Sprint(l.Seed), "") })
	return view(title, lines, append([]column{nameColumn, seed}, columns...)...)
}

func (b *Board) tuned() render.Table {
	lines := filter(linesOf(b.Rows...), func(l line) bool { return l.Schedule != nil && l.Provenance.Tuning != nil })
	goal := words("tuned_for", "For", func(l line) string { return l.Provenance.Tuning.Measure })
	return bySeed("Tuned schedules", lines, goal, scheduleColumn)
}

func detailed(text, detail string) render.Cell {
	cell := render.Text(strings.TrimSpace(text))
	cell.Detail = strings.TrimSpace(detail)
	return cell
}

func origin(l line) render.Cell {
	p := l.Provenance
	switch p.Source {
	case result.FromFile:
		return render.Text("a submitted file")
	case result.FromServer:
		return render.Text("played over HTTP")
	}
	settings := fmt.Sprint("seed=", p.Seed)
	for _, name := range slices.Sorted(maps.Keys(p.Options)) {
		if value := fmt.Sprint(p.Options[name]); p.Options[name] != nil && value != "" && value != "[]" {
			settings += " " + name + "=" + value
		}
	}
	return detailed(p.Plugin+" "+p.Version, settings)
}

func scheduled(l line) (cell render.Cell) {
	if l.Schedule != nil {
		cell = render.Text(l.Schedule.String())
	}
	if t := l.Provenance.Tuning; t != nil { // on the validation board, each part has a schedule of its own
		on := lo.Ternary(l.Schedule == nil, t.On, "the "+t.On+" set")
		cell.Detail = fmt.Sprintf("tuned for %s on %s, among %s", t.Measure, on, plural(t.Schedules, "schedule"))
	}
	return cell
}

// Digest is the start of a digest after what it is of, or empty if there is none.
func Digest(of, hex string) string {
	if hex == "" {
		return ""
	}
	return of + "\u00a0" + hex[:min(len(hex), 12)]
}

// SeedShown is the note on what shows single answers, if any of its runs has several seeds.
func SeedShown(runs ...Row) (notes []string) {
	seeded := filter(linesOf(runs...), line.seeded)
	if seeds := lo.Uniq(collect(seeded, func(l line) string { return fmt.Sprint(l.Seed) })); len(seeds) > 0 {
		notes = []string{"Of a run's seeds, this shows only the first, seed " + render.List(seeds, "or") + "."}
	}
	return notes
}

func confusion(r Row) render.Table {
	t := render.NewTable("Confusion matrix of "+r.Label().String(), "Gold")
	t.Keys, t.Notes = 1, SeedShown(r)
	for _, class := range r.Classes {
		t.Columns = append(t.Columns, render.Column{Heading: class, Group: "predicted"})
	}
	for i, class := range r.Classes {
		if r.Confusion.Support(i) > 0 {
			t.Add(append([]render.Cell{render.Text(class)}, collect(r.Confusion[i], render.Int)...)...)
		}
	}
	return t
}

// stability sums up each run's ranks over the bootstrap samples.
func (b *Board) stability() render.Table {
	if b.Draws == 0 || len(b.Rows) < 2 {
		return render.Table{}
	}
	share := func(heading string, ranks func(line) []float64) column {
		return newColumn("", heading, func(l line) render.Cell {
			return render.Percent(math.Round(lo.Sum(ranks(l))*stats.Draws) / stats.Draws)
		})
	}
	t := view("Rank stability", linesOf(b.Rows...), rankColumn, nameColumn,
		share("First", func(l line) []float64 { return l.Stability[:1] }),
		share("Rises", func(l line) []float64 { return l.Stability[:l.Rank-1] }), holdsColumn,
		share("Falls", func(l line) []float64 { return l.Stability[l.Rank:] }))
	t.Notes = []string{"Shares of " + count(b.Draws) + " bootstrap samples. They show stability, and are no confidence interval for a rank."}
	return t
}

func (b *Board) pairs() render.Table {
	t := render.NewTable("Paired tests on "+b.By.Title, "Run", "Against", "Difference", "p", "Holm's p", "Significant")
	t.Keys, t.Notes = 2, []string{b.Method()}
	for _, p := range b.Pairs {
		verdict := lo.Ternary(p.Significant(), "yes", "no")
		t.Add(b.Rows[p.A].Label(), b.Rows[p.B].Label(), shown(b.By, p.Difference), pValue(p.P), pValue(p.Adjusted), render.Text(verdict))
	}
	return t
}

func pValue(p float64) render.Cell { return render.Float(p, lo.Ternary(p < 0.00009, 6, 4)) }
