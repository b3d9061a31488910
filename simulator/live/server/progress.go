package server

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"time"

	"github.com/dustin/go-humanize"

	"earlymark/harness/textfile"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/render"
	"earlymark/simulator/store"
)

// A progress is a team's line on the live board.
type progress struct {
	Name string `json:"name"`
	Runs int    `json:"runs"`
	// State is "not started", "playing", "waiting", "refused", "finished" or "withdrawn".
	State    string  `json:"state"`
	Answered int     `json:"rounds_answered"`
	Elapsed  float64 `json:"elapsed_seconds"`
	Resets   int     `json:"resets,omitempty"`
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
		Resets: t.resets, WaitsFor: t.behind(), Heard: t.contact.Heard, Refused: t.contact.Refused,
	}
	if t.clock.last.After(p.Heard) { // after a crash
		p.Heard = t.clock.last.Truncate(time.Second)
	}
	switch {
	case t.withdrawn:
		p.State = "withdrawn"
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
		if p.Resets > 0 {
			state.Detail = fmt.Sprintf("It was reset %s. ", textfile.Count(p.Resets, "time"))
		}
		if p.WaitsFor != nil {
			state.Detail += fmt.Sprintf("Round %d waits for %s. ", p.Answered, runNames(p.WaitsFor))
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

// A contact is what the organiser is told of a team's requests.
type contact struct {
	Heard time.Time `json:"heard"`
	// Refused is the last refusal, until the team has got past it.
	Refused *attempt `json:"refused,omitempty"`
}

// An attempt is a request, and the round that the team had yet to answer once it was over.
type attempt struct {
	Endpoint string `json:"endpoint"`
	Run      *int   `json:"run,omitempty"`
	Round    int    `json:"round"`
	// Reason is why it was refused, if it was.
	Reason string `json:"reason"`
}

// mends reports whether an attempt that went well shows that the team has got past a refusal. To
// fetch a round again does not make up for an answer that was refused.
func (a attempt) mends(refused attempt) bool {
	fetches := func(a attempt) bool {
		return a.Endpoint == string(erisk.Writings) || a.Endpoint == string(erisk.Discussions)
	}
	return a.Round > refused.Round || fetches(a) && fetches(refused) || a.Endpoint == refused.Endpoint && reflect.DeepEqual(a.Run, refused.Run)
}

func (t *team) readContact() (err error) {
	if t.contact, err = store.ReadJSON[contact](t.path + ".contact.json"); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	t.storedContact = t.contact
	return err
}

// hear notes a request that is over, with the reason if it was refused. A refusal that comes or goes
// is stored at once, while a later time alone can wait.
func (t *team) hear(c *call, reason string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := attempt{Endpoint: cmp.Or(c.endpoint.name, "a request"), Round: t.done(), Reason: reason}
	if len(c.numbers) > 0 {
		a.Run = &c.numbers[0]
	}
	if t.contact.Heard = time.Now().UTC().Truncate(time.Second); c.barred {
		return nil
	}
	if reason != "" {
		t.contact.Refused = &a
	} else if t.contact.Refused != nil && a.mends(*t.contact.Refused) {
		t.contact.Refused = nil
	}
	if reflect.DeepEqual(t.contact.Refused, t.storedContact.Refused) {
		return nil
	}
	return t.storeContact()
}

// storeContact needs the team's lock.
func (t *team) storeContact() (err error) {
	if t.contact != t.storedContact {
		if err = store.WriteJSON(t.path+".contact.json", t.contact); err == nil {
			t.storedContact = t.contact
		}
	}
	return err
}
