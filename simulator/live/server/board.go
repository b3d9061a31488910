package server

import (
	_ "embed"
	"fmt"
	"net/http"
	"time"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

var (
	//go:embed board.html
	pageSource string
	writePage  = render.NewPage(pageSource)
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
	progress := render.NewTable("Teams", "Team", "Runs", "Rounds answered", "Elapsed", "Last heard (UTC)")
	progress.Keys = 1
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
		progress.Add(render.Text(t.name), render.Int(len(t.runs)), render.Figure(fmt.Sprintf("%d of %d", now.done, s.test.rounds), float64(now.done)),
			render.Duration(now.clock.elapsed().Seconds()), render.Text(heard))
	}
	var boards []*leaderboard.Board
	var tables []render.Table
	if stored.Truth.Classes != nil && len(stored.Runs) > 0 {
		b, err := leaderboard.Rank(stored, leaderboard.Options{NoStatistics: true})
		if err != nil {
			return err
		}
		boards, tables = append(boards, b), append(tables, b.Standings(render.Page))
	}
	if words[len(words)-1] == "board.json" {
		return leaderboard.Write(c.buffer, boards, leaderboard.Layout{Format: render.JSON})
	}
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", render.Policy()+"; frame-ancestors 'none'")
	return writePage(c.buffer, map[string]any{"Name": stored.Name, "Tables": append(tables, progress)})
}
