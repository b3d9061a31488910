package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"earlymark/harness/task"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
	"earlymark/simulator/report/figure"
	"earlymark/simulator/result"
)

// provenance says where each run came from. A column that no run fills is left out.
func provenance(scene figure.Scene) table {
	s := newSheet(slices.DeleteFunc(slices.Clone(scene.Rows), func(r leaderboard.Row) bool { return r.Published != "" }))
	s.names(scene)
	add := func(heading string, of func(leaderboard.Row) (text, below string)) {
		if slices.ContainsFunc(s.rows, func(r leaderboard.Row) bool { text, below := of(r); return text+below != "" }) {
			s.column(column{Heading: heading, Class: "text", Order: ascending}, func(r leaderboard.Row) cell {
				text, below := of(r)
				return cell{Text: grid.Visible(text), Below: grid.Visible(below)}
			})
		}
	}
	add("Team", func(r leaderboard.Row) (string, string) { return r.Team, "" })
	add("Source", source)
	add("Schedule", scheduled)
	add("Digests", func(r leaderboard.Row) (string, string) {
		p := r.Provenance
		return digest("trace", r.TraceKey), strings.TrimSpace(digest("model", p.Model) + " " + digest("files", p.Files))
	})
	add("Made", func(r leaderboard.Row) (string, string) {
		if r.Provenance.Time.IsZero() {
			return "", ""
		}
		return r.Provenance.Time.UTC().Format("2006-01-02 15:04 UTC"), r.Provenance.Earlymark
	})
	return s.table
}

func source(r leaderboard.Row) (text, below string) {
	p := r.Provenance
	switch p.Source {
	case result.FromFile:
		return "a submitted file", ""
	case result.FromServer:
		return "played over HTTP", ""
	}
	settings := []string{fmt.Sprint("seed=", p.Seed)}
	for _, name := range slices.Sorted(maps.Keys(p.Options)) {
		if value := fmt.Sprint(p.Options[name]); p.Options[name] != nil && value != "" && value != "[]" {
			settings = append(settings, name+"="+value)
		}
	}
	return strings.TrimSpace(p.Plugin + " " + p.Version), strings.Join(settings, " ")
}

func scheduled(r leaderboard.Row) (text, below string) {
	if r.Schedule == nil {
		return "", ""
	}
	if t := r.Provenance.Tuning; t != nil {
		below = fmt.Sprintf("tuned for %s on the %s set, among %s", t.Measure, t.On, count(t.Schedules, "schedule", "schedules"))
	}
	return r.Schedule.String(), below
}

func digest(of, hex string) string {
	if hex == "" {
		return ""
	}
	return of + "\u00a0" + hex[:min(len(hex), 12)]
}

// facts are what it takes to get the same board again.
func facts(b *leaderboard.Board) []fact {
	list := []fact{{"Test set", cmp.Or(digest("Posts with the digest", b.Posts), "Only its truth is known") + "."}}
	if b.Task != task.Classify {
		cost := "the share of positives"
		if b.Params.FalseAlarmCost != nil {
			cost = fmt.Sprint(*b.Params.FalseAlarmCost)
		}
		list = append(list, fact{"Rules", fmt.Sprintf("The penalty for delay has p = %g, and ERDE's cost of a false positive is %s.", b.Params.P, cost)})
	}
	if b.Draws > 0 {
		list = append(list, fact{"Statistics", fmt.Sprintf("%s Seed %d.", render.Method(b), b.Seed)})
	}
	return list
}
