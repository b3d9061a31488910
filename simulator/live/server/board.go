package server

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"earlymark/harness/metrics"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/render"
)

var (
	//go:embed board.html
	pageSource string
	page       = template.Must(template.New("board").Parse(pageSource))
)

func isBoard(words []string) bool {
	return len(words) > 0 && (words[len(words)-1] == "board" || words[len(words)-1] == "board.json")
}

// showBoard takes the organiser's token as a password, which keeps it out of the address bar.
func (s *Server) showBoard(header http.Header, c *call, words []string) error {
	_, token, _ := c.BasicAuth()
	if team, known := s.byToken[hashToken(token)]; !known || team != nil {
		header.Set("WWW-Authenticate", `Basic realm="earlymark: any name, and the organiser's token as the password"`)
		return refuse(http.StatusUnauthorized, "the board is for the organiser alone")
	}
	stored := s.Board
	progress := grid.Grid{Title: "Teams", Header: []string{"Team", "Runs", "Rounds answered", "Elapsed", "Last heard (UTC)"}}
	for _, t := range s.teams {
		now := t.standing()
		for i, run := range now.runs {
			run.Trace = t.snapshot(now.numbers[i])
			stored.Runs = append(stored.Runs, run)
		}
		heard := "not yet"
		if now.clock.fetched > 0 {
			heard = now.clock.last.Format(time.DateTime)
		}
		progress.Add(grid.Text(t.name), grid.Int(len(t.runs)), grid.Figure(fmt.Sprintf("%d of %d", now.done, s.test.rounds)),
			render.Duration(now.clock.elapsed().Seconds()), grid.Text(heard))
	}
	var boards []*leaderboard.Board
	var grids []grid.Grid
	if stored.Truth.Classes != nil && len(stored.Runs) > 0 {
		b, err := leaderboard.Rank(stored, leaderboard.Options{NoStatistics: true})
		if err != nil {
			return err
		}
		boards, grids = append(boards, b), append(grids, standings(b))
	}
	if words[len(words)-1] == "board.json" {
		return render.Write(c.buffer, boards, render.Layout{Format: grid.JSON})
	}
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	return page.Execute(c.buffer, map[string]any{"Name": stored.Name, "Grids": append(grids, progress)})
}

func standings(b *leaderboard.Board) grid.Grid {
	g := grid.Grid{Title: "Ranked by " + b.By.Title, Header: []string{"Run", "Rank"}}
	_, g.Notes = render.Caveats(b)
	var measures []metrics.Measure
	for _, m := range b.Measures {
		if m.Ranking == nil || m.Name == b.By.Name {
			measures, g.Header = append(measures, m), append(g.Header, render.Heading(m))
		}
	}
	for _, r := range b.Rows {
		row := []grid.Cell{grid.Text(render.Label(r)), grid.Int(r.Rank)}
		for _, m := range measures {
			row = append(row, render.Value(m, r.Values[m.Name]))
		}
		g.Add(row...)
	}
	return g
}
