package server

import (
	"cmp"
	"errors"
	"io/fs"
	"reflect"
	"time"

	"earlymark/simulator/live/erisk"
	"earlymark/simulator/store"
)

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
	if t.contact.Heard = time.Now().UTC().Truncate(time.Second); reason != "" {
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
