package store

import (
	"os"
	"path/filepath"

	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// JournalPath is where a replay writes until its trace is finished.
func (s *Store) JournalPath(key string) string { return s.TracePath(key) + ".partial" }

func (s *Store) costPath(key string) string { return filepath.Join(s.Dir, "traces", key+".json") }

// Trace returns the finished trace with a key and what it cost. A trace that is missing or
// damaged is not found, so that it is made again.
func (s *Store) Trace(key string) (t *trace.Trace, cost result.Cost, found bool) {
	cost, err := ReadJSON[result.Cost](s.costPath(key))
	if err != nil {
		return nil, cost, false
	}
	t, err = trace.Read(s.TracePath(key))
	return t, cost, err == nil && t.Finished
}

// KeepTrace files a finished journal as the trace with its key.
func (s *Store) KeepTrace(key string, cost result.Cost) error {
	if err := WriteJSON(s.costPath(key), cost); err != nil {
		return err
	}
	return os.Rename(s.JournalPath(key), s.TracePath(key))
}

// PutStep files a finished trace under its key. It needs no lock: whoever else puts it leaves it whole.
func (s *Store) PutStep(key string, t *trace.Trace, cost result.Cost) error {
	if err := WriteJSON(s.costPath(key), cost); err != nil {
		return err
	}
	return trace.Write(s.TracePath(key), t)
}

// DropTrace removes a trace that no run refers to. One that stays costs only room.
func (s *Store) DropTrace(key string) {
	_ = os.Remove(s.costPath(key))
	_ = os.Remove(s.TracePath(key))
}
