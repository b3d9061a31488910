package runner

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// draft returns where to do the unfinished work that belongs at path.
//
// On a cluster a lock may hold on one machine only, and a task that was given up for dead may still
// be writing. So there each attempt has a place of its own, which to resume starts as a copy of the
// latest attempt's, and what is finished is published by a rename.
func (r *Runner) draft(path string, resume bool) string {
	if !r.Cluster {
		return path
	}
	own := path + "-" + rand.Text()[:10]
	earlier := drafts(path)
	if !resume || len(earlier) == 0 {
		return own
	}
	latest := slices.MaxFunc(earlier, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	// Half a copy must not be taken for an attempt. If there is none, the work starts anew.
	copied := filepath.Join(filepath.Dir(own), "."+filepath.Base(own))
	if copyDraft(copied, filepath.Join(filepath.Dir(path), latest.Name()), latest.IsDir()) != nil || os.Rename(copied, own) != nil {
		_ = os.RemoveAll(copied)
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

func drafts(path string) []fs.FileInfo {
	var found []fs.FileInfo
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), filepath.Base(path)) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			found = append(found, info)
		}
	}
	return found
}

// dropDrafts removes all attempts at work that is now finished. One that stays costs only room.
func dropDrafts(path string) {
	for _, draft := range drafts(path) {
		_ = os.RemoveAll(filepath.Join(filepath.Dir(path), draft.Name()))
	}
}

func (r *Runner) publish(key string, t *trace.Trace, cost result.Cost) error {
	if err := r.Store.PutStep(key, t, cost); err != nil {
		return err
	}
	dropDrafts(r.Store.JournalPath(key))
	return nil
}
