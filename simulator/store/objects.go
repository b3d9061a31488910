package store

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// TracePath is where the trace with a name lies.
func (s *Store) TracePath(name string) string {
	return filepath.Join(s.Dir, "traces", filepath.Base(name)+".trace")
}

// PutTrace stores a trace under a hash of its content, so that nothing can change what a name
// stands for. It needs no lock, and mends a damaged copy.
func (s *Store) PutTrace(t *trace.Trace) (name string, err error) {
	data := t.Encode()
	name = nameOf(data)
	if stored, _ := os.ReadFile(s.TracePath(name)); bytes.Equal(stored, data) {
		return name, nil
	}
	return name, Unwritten(renameio.WriteFile(s.TracePath(name), data, 0o666, renameio.WithTempDir(filepath.Dir(s.TracePath(name)))))
}

// PutJournal is PutTrace for a trace that is already in a finished file, which it moves.
func (s *Store) PutJournal(path string, t *trace.Trace) (name string, err error) {
	data, err := os.ReadFile(path)
	if name = nameOf(data); err != nil || os.Rename(path, s.TracePath(name)) != nil { // another attempt has cleared it away
		return s.PutTrace(t)
	}
	return name, nil
}

func nameOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// ReadTrace loads the trace with a name.
func (s *Store) ReadTrace(name string) (*trace.Trace, error) { return trace.Read(s.TracePath(name)) }

// LoadTraces gives a board's runs the traces that they lack. A run whose trace is missing or damaged has failed.
func (s *Store) LoadTraces(b result.Board) {
	users := map[string][]*result.Entry{}
	for i, e := range b.Runs {
		if e.Error == "" && e.Trace == nil {
			users[e.TraceKey] = append(users[e.TraceKey], &b.Runs[i])
		}
		for j, r := range e.Repeats {
			users[r.TraceKey] = append(users[r.TraceKey], &e.Repeats[j])
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for name, users := range users {
		group.Go(func() error {
			t, err := s.ReadTrace(name)
			for _, e := range users {
				switch {
				case errors.Is(err, fs.ErrNotExist):
					e.Error = fmt.Sprintf("has lost its trace: %s is missing; repeat the run", s.TracePath(name))
				case err != nil:
					e.Error = "has lost its trace: " + err.Error()
				case len(t.Subjects) != len(b.Truth.IDs) || !t.Finished && !e.Partial && e.Provenance.Source != result.FromServer:
					e.Error = fmt.Sprintf("has lost its trace: %s is damaged; repeat the run", s.TracePath(name))
				default:
					e.Trace = t
				}
			}
			return nil
		})
	}
	_ = group.Wait() // failures are in the entries
	for i, e := range b.Runs {
		for _, r := range e.Repeats {
			b.Runs[i].Error = cmp.Or(b.Runs[i].Error, r.Error)
		}
	}
}

// BoardTraces names the traces that any version of any run refers to. It fails if it cannot know them all.
func (s *Store) BoardTraces() (map[string]bool, error) {
	boards, err := s.readBoards()
	names := map[string]bool{}
	for _, b := range boards {
		for _, e := range b.Runs {
			if e.Provenance.Source == unreadable {
				return nil, errors.New(e.Error)
			}
			for _, r := range e.All() {
				if r.TraceKey != "" {
					names[r.TraceKey] = true
				}
			}
		}
	}
	return names, err
}
