package store

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"earlymark/simulator/result"
)

// A Draft is where one attempt at a step works: a folder for a model, a file for a trace.
//
// On a cluster a lock may hold on one machine only, and a task that was given up for dead may still be
// writing. So each attempt has a draft of its own, which to resume starts as a copy of the latest.
type Draft struct {
	Path string
	// Cost is that of the earlier attempts whose work the draft holds.
	Cost result.Cost
}

func attempt() string { return rand.Text()[:10] }

func (s *Store) draftPrefix(model bool, key string) string {
	if model {
		return s.ModelDir(key) + ".partial-"
	}
	return s.TracePath(key) + ".partial-"
}

// withPrefix lists the paths that begin alike, in one folder.
func withPrefix(prefix string) (paths []string) {
	dir, start := filepath.Split(prefix)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), start) {
			paths = append(paths, dir+entry.Name())
		}
	}
	return paths
}

// LatestDraft finds the last attempt at a key under a stamp. Its Path is empty if there is none.
func (s *Store) LatestDraft(model bool, key, stamp string) (d Draft) {
	var latest time.Time
	for _, path := range withPrefix(s.draftPrefix(model, key) + stamp) {
		if info, err := os.Lstat(path); err == nil && filepath.Ext(path) != ".cost" && info.ModTime().After(latest) {
			d.Path, latest = path, info.ModTime()
		}
	}
	if d.Path != "" {
		text, _ := os.ReadFile(d.Path + ".cost")
		_ = json.Unmarshal(text, &d.Cost) // an attempt that has none had hardly begun
	}
	return d
}

// Draft starts an attempt. It can resume only one with the same stamp. A caller that is alone with the
// key has the earlier drafts removed.
func (s *Store) Draft(model bool, key, stamp string, resume, alone bool) Draft {
	own, latest := Draft{Path: s.draftPrefix(model, key) + stamp + attempt()}, s.LatestDraft(model, key, stamp)
	if resume && latest.Path != "" {
		copied := filepath.Join(filepath.Dir(own.Path), "."+filepath.Base(own.Path)) // half a copy is no attempt
		if copyDraft(copied, latest.Path, model) != nil || os.Rename(copied, own.Path) != nil {
			_ = os.RemoveAll(copied)
			return own // with too little room for a copy, the work starts anew and the earlier draft stays
		}
		own.Cost = latest.Cost
		own.Spent(own.Cost)
	}
	if alone {
		s.dropDrafts(key, own.Path)
	}
	return own
}

func copyDraft(to, from string, folder bool) error {
	if folder {
		return os.CopyFS(to, os.DirFS(from))
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}

// Spent notes what the draft has cost so far.
func (d Draft) Spent(cost result.Cost) {
	text, _ := json.Marshal(cost)
	if next := d.Path + ".next.cost"; os.WriteFile(next, text, 0o666) == nil {
		_ = os.Rename(next, d.Path+".cost") // on a full disk the work fails too, and says so
	}
}

// Drop removes the draft.
func (d Draft) Drop() { removeAll(d.Path, "") }

// DropDrafts removes all attempts at work that is now finished.
func (s *Store) DropDrafts(key string) { s.dropDrafts(key, "") }

func (s *Store) dropDrafts(key, but string) {
	removeAll(s.draftPrefix(true, key), but)
	removeAll(s.draftPrefix(false, key), but)
}

// removeAll removes the paths with one prefix and without another. One that stays costs only room.
func removeAll(prefix, but string) {
	for _, path := range withPrefix(prefix) {
		if but == "" || !strings.HasPrefix(path, but) {
			_ = os.RemoveAll(path)
		}
	}
}
