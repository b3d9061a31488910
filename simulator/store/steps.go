package store

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"earlymark/simulator/result"
)

// A Reference says what a step was made from, and where a replay's trace is.
type Reference struct {
	Inputs map[string]string `json:"inputs"`
	// Model is the digest of the model that gave the trace.
	Model string      `json:"model,omitempty"`
	Trace string      `json:"trace,omitempty"`
	Cost  result.Cost `json:"cost,omitzero"`
}

func (s *Store) path(folder, key string) string { return filepath.Join(s.Dir, folder, key+".json") }

func (s *Store) put(folder, key string, value any) error {
	return Unwritten(cmp.Or(os.MkdirAll(filepath.Join(s.Dir, folder), 0o777), WriteJSON(s.path(folder, key), value)))
}

// Reference reads that of the step with a key.
func (s *Store) Reference(key string) (Reference, error) {
	return ReadJSON[Reference](s.path("steps", key))
}

// PutReference publishes a step. It needs no lock: whoever else puts it leaves it whole.
func (s *Store) PutReference(key string, r Reference) error { return s.put("steps", key, r) }

// DropStep removes a step's reference and, unless it is the one to keep, its trace. What stays costs only room.
func (s *Store) DropStep(key, trace, keep string) {
	if _ = os.Remove(s.path("steps", key)); trace != keep {
		_ = os.Remove(s.TracePath(trace))
	}
}

// ReadDescription reads what a plugin said of itself in the view with a key.
func ReadDescription[T any](s *Store, key string) (T, error) {
	return ReadJSON[T](s.path("descriptions", key))
}

// PutDescription stores what ReadDescription reads.
func (s *Store) PutDescription(key string, d any) error { return s.put("descriptions", key, d) }

// A Ledger holds the keys of a campaign's steps.
type Ledger struct {
	Origin string `json:"origin"`
	// Runs gives, by run and name of step, the present key and then the last other one that was done.
	Runs map[string]map[string][]string `json:"runs"`
}

// Ledger reads that of the campaign at a path. It is empty if there is none.
func (s *Store) Ledger(campaign string) Ledger {
	l, _ := ReadJSON[Ledger](s.path("ledgers", Key(s.origin(campaign)))) // a lost one costs only explanations
	return l
}

// UpdateLedger enters the present keys of some of a campaign's runs, and drops the runs that are not named.
func (s *Store) UpdateLedger(campaign string, names []string, keys map[string]map[string]string, lock bool) error {
	now := Ledger{Origin: s.origin(campaign), Runs: map[string]map[string][]string{}}
	if lock {
		unlock, err := s.Lock(context.Background(), "ledgers", func() {})
		if err != nil {
			return Unwritten(err)
		}
		defer unlock()
	}
	before := s.Ledger(campaign)
	for _, run := range names {
		if now.Runs[run] = before.Runs[run]; keys[run] != nil {
			now.Runs[run] = map[string][]string{}
		}
		for step, key := range keys[run] {
			done := slices.DeleteFunc(slices.Clone(before.Runs[run][step]), func(other string) bool {
				_, err := os.Stat(s.path("steps", other))
				return other == key || err != nil
			})
			now.Runs[run][step] = append([]string{key}, done[:min(1, len(done))]...)
		}
	}
	if Key(now) == Key(before) {
		return nil
	}
	return s.put("ledgers", Key(now.Origin), now)
}
