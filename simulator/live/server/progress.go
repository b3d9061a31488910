package server

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"earlymark/simulator/render"
)

// A progress is a team's line on the live board.
type progress struct {
	Name string `json:"name"`
	Runs int    `json:"runs"`
	// State is "not started", "playing", "waiting", "refused" or "finished".
	State    string  `json:"state"`
	Answered int     `json:"rounds_answered"`
	Elapsed  float64 `json:"elapsed_seconds"`
	// WaitsFor are the runs that lack a round which the others have answered.
	WaitsFor []int     `json:"waits_for,omitempty"`
	Heard    time.Time `json:"last_request,omitzero"`
	Refused  *attempt  `json:"refused,omitempty"`
}

func (t *team) progress() progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := progress{
		Name: t.name, Runs: len(t.runs), State: "playing", Answered: t.done(), Elapsed: t.clock.elapsed().Seconds(),
		WaitsFor: t.behind(), Heard: t.contact.Heard, Refused: t.contact.Refused,
	}
	if t.clock.last.After(p.Heard) { // after a crash
		p.Heard = t.clock.last.Truncate(time.Second)
	}
	switch {
	case p.Answered == t.test.rounds:
		p.State = "finished"
	case p.Refused != nil:
		p.State = "refused"
	case p.WaitsFor != nil:
		p.State = "waiting"
	case t.clock.fetched == 0:
		p.State = "not started"
	}
	return p
}

func progressTable(teams []progress, rounds int) render.Table {
	table := render.NewTable("Teams", "Team", "State", "Runs", "Rounds answered", "Elapsed", "Last request")
	table.Keys = 1
	for _, p := range teams {
		state, heard := render.Text(p.State), render.Text("not yet")
		if p.WaitsFor != nil {
			state.Detail = fmt.Sprintf("Round %d waits for %s. ", p.Answered, runNames(p.WaitsFor))
		}
		if r := p.Refused; r != nil {
			request := r.Endpoint
			if r.Run != nil {
				request += fmt.Sprint(" for run ", *r.Run)
			}
			state.Detail += fmt.Sprintf("In round %d, %s was refused: %s.", r.Round, request, r.Reason)
		}
		if !p.Heard.IsZero() {
			heard = render.Figure(humanize.Time(p.Heard), time.Since(p.Heard).Seconds())
		}
		table.Add(render.Text(p.Name), state, render.Int(p.Runs),
			render.Figure(fmt.Sprintf("%d of %d", p.Answered, rounds), float64(p.Answered)), render.Duration(p.Elapsed), heard)
	}
	return table
}
