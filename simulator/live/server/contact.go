package server

import (
	"errors"
	"io/fs"
	"reflect"
	"sync"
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

// A contactFile keeps a contact across restarts.
type contactFile struct {
	path        string
	mu          sync.Mutex
	now, stored contact
}

func (f *contactFile) open(path string) (err error) {
	if f.stored, err = store.ReadJSON[contact](path); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	f.path, f.now = path, f.stored
	return err
}

// hear stores the change at once if a refusal has come or gone. A later time alone waits for flush.
func (f *contactFile) hear(a attempt) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.now.Heard = time.Now().UTC().Truncate(time.Second); a.Reason != "" {
		f.now.Refused = &a
	} else if f.now.Refused != nil && a.mends(*f.now.Refused) {
		f.now.Refused = nil
	}
	if reflect.DeepEqual(f.now.Refused, f.stored.Refused) {
		return nil
	}
	return f.write()
}

func (f *contactFile) flush() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.write()
}

func (f *contactFile) write() (err error) {
	if f.now != f.stored {
		if err = store.WriteJSON(f.path, f.now); err == nil {
			f.stored = f.now
		}
	}
	return err
}

func (f *contactFile) read() contact {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.now
}
