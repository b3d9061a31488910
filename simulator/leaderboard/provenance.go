package leaderboard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// Provenance says where each run came from.
func (b *Board) Provenance() render.Table {
	t := view("Where each run came from", filter(b.lines(), func(l line) bool { return l.source == "" }),
		nameColumn, teamsColumn, newColumn("origin", "Source", origin), trainedOnColumn, overlapColumn, scheduleColumn,
		newColumn("digests", "Digests", func(l line) render.Cell {
			return detailed(Digest("trace", l.TraceKey), Digest("model", l.Provenance.Model)+" "+Digest("files", l.Provenance.Files))
		}),
		newColumn("made", "Made", func(l line) render.Cell {
			if l.Provenance.Time.IsZero() {
				return render.Cell{}
			}
			return detailed(l.Provenance.Time.UTC().Format("2006-01-02 15:04 UTC"), l.Provenance.Earlymark)
		}))
	t.Notes = hints(t)
	return t
}

func (b *Board) tuned() render.Table {
	lines := filter(linesOf(b.Rows...), func(l line) bool { return l.Schedule != nil && l.Provenance.Tuning != nil })
	return view("Tuned schedules", lines, nameColumn, words("tuned_for", "For", func(l line) string { return l.Provenance.Tuning.Measure }), scheduleColumn)
}

func (b *Board) training() render.Table {
	t := view("Training", linesOf(b.Rows...), nameColumn, trainedOnColumn, overlapColumn)
	t.Notes = hints(t)
	return t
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

func scheduled(l line) render.Cell {
	if l.Schedule == nil {
		return render.Cell{}
	}
	cell := render.Text(l.Schedule.String())
	if t := l.Provenance.Tuning; t != nil {
		cell.Detail = fmt.Sprintf("tuned for %s on the %s set, among %s", t.Measure, t.On, english.Plural(t.Schedules, "schedule", ""))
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
