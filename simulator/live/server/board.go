package server

import (
	_ "embed"
	"net/http"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/trace"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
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
	teams := lo.Map(s.teams, func(t *team, _ int) progress { return t.progress() })
	var boards []*leaderboard.Board
	var tables []render.Table
	if stored := s.storedBoard(); stored.Labelled() && len(stored.Runs) > 0 {
		b, err := leaderboard.Rank(stored, leaderboard.Options{NoStatistics: true})
		if err != nil {
			return err
		}
		boards, tables = append(boards, b), append(tables, b.Standings(render.Page))
	}
	if words[len(words)-1] == "board.json" {
		return render.Write(c.buffer, render.JSON, append(leaderboard.Document(boards, false), render.Members("teams", teams)...))
	}
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", render.Policy()+"; frame-ancestors 'none'")
	return writePage(c.buffer, map[string]any{"Name": s.Board.Name, "Tables": append(tables, progressTable(teams, s.test.rounds))})
}

// storedBoard is the board as any other command finds it in the folder, with its rules and with
// the runs that are not being played. Only those have their traces read from disk.
func (s *Server) storedBoard() result.Board {
	if err := s.save(s.teams...); err != nil {
		s.Log.Printf("cannot store the teams' times: %v", err)
	}
	playing := map[string]*trace.Trace{}
	for _, t := range s.teams {
		for n, r := range t.runs {
			playing[r.record.TraceKey] = t.snapshot(n)
		}
	}
	b, _ := s.store.Find(s.Board)
	result.TellApart(b.Runs)
	for i, e := range b.Runs {
		b.Runs[i].Trace = playing[e.TraceKey]
	}
	s.store.LoadTraces(b)
	slices.SortFunc(b.Runs, func(x, y result.Entry) int { return strings.Compare(x.Name, y.Name) })
	return b
}
