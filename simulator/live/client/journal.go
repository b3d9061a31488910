package client

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"earlymark/harness/trace"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/store"
)

// A journal is a folder that only its owner can enter. journal.json has the format's version and
// the entry, rounds/N.json is each round as the server sent it, run-N.trace a run's scores, and
// run-N.M.trace those of its member M.
type journal struct {
	entry
	dir    string
	rounds int
	lock   *flock.Flock
}

const entryVersion = 2

// An entry is what a team went into the campaign with.
type entry struct {
	// Version 1, which left this field out, identified systems in a way that cannot be compared.
	Version int        `json:"version"`
	Feed    erisk.Feed `json:"feed"`
	Runs    []Run      `json:"runs"`
}

func openJournal(dir string) (*journal, error) {
	j := &journal{dir: dir, lock: flock.New(filepath.Join(dir, "lock"))}
	if err := os.MkdirAll(filepath.Join(dir, "rounds"), 0o700); err != nil {
		return nil, err
	}
	locked, err := j.lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another command is playing from %s; stop it first", dir)
	}
	if err != nil {
		return nil, err
	}
	if err := j.read(); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

// read counts the rounds. It lets the user delete an entry that is damaged: the rounds tell their feed.
func (j *journal) read() error {
	_, err := os.Stat(j.roundPath(0))
	for err == nil {
		j.rounds++
		_, err = os.Stat(j.roundPath(j.rounds))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if j.rounds == 0 {
		return nil
	}
	if j.entry, err = store.ReadJSON[entry](j.entryPath()); j.Version > entryVersion {
		return fmt.Errorf("%s: written by a newer earlymark; upgrade to read it", j.entryPath())
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, j.Feed = range []erisk.Feed{erisk.Writings, erisk.Discussions} {
		if _, err = j.round(0); err == nil {
			break
		}
	}
	return err
}

func (j *journal) close() { _ = j.lock.Unlock() } // the lock goes with the process at the latest

func (j *journal) entryPath() string { return filepath.Join(j.dir, "journal.json") }

func (j *journal) roundPath(number int) string {
	return filepath.Join(j.dir, "rounds", fmt.Sprintf("%05d.json", number))
}

// enter returns the runs to go on with. A run keeps the schedule that it began with, since another
// would contradict the alerts already sent.
func (j *journal) enter(runs []Run, changed bool, notef func(string, ...any)) ([]Run, error) {
	runs = slices.Clone(runs)
	for n, before := range j.Runs[:min(len(j.Runs), len(runs))] {
		run := &runs[n]
		rescheduled := run.Schedule.String() != before.Schedule.String()
		if !changed && (rescheduled || !sameScores(*run, before)) {
			return nil, fmt.Errorf("run %q is not the plugin, model and schedule with which run number %d (%q) began; "+
				"put that back or, to go on with the new plugin's scores under the old schedule, add --changed", run.Name, n, before.Name)
		}
		if !slices.Equal(horizons(*run), horizons(before)) {
			return nil, fmt.Errorf("run %q cannot go on under another horizon or other checkpoints than it began with; put those back", run.Name)
		}
		if run.Schedule = before.Schedule; rescheduled {
			notef("run %q keeps the schedule that it began with: %v", run.Name, run.Schedule)
		}
	}
	j.Runs = slices.Concat(runs, j.Runs[min(len(j.Runs), len(runs)):])
	if j.rounds == 0 {
		return runs, nil
	}
	return runs, j.use(j.Feed)
}

// horizons lists those of a run and its members, which decide the rounds that their stored scores are of.
func horizons(r Run) (all []string) {
	if r.Horizon.Posts > 0 {
		all = []string{r.Horizon.String()}
	}
	for _, member := range r.Members {
		all = append(all, horizons(member)...)
	}
	return all
}

// sameScores reports whether two runs get their scores in the same way.
func sameScores(a, b Run) bool {
	// A run of version 1 that has not been played since has no System.
	return b.System == "" && b.Combiner == nil || a.System == b.System && store.Key(a.Combiner) == store.Key(b.Combiner) &&
		slices.EqualFunc(a.Members, b.Members, func(a, b Run) bool { return a.Schedule.String() == b.Schedule.String() && sameScores(a, b) })
}

// use stores the entry with the feed that the server has.
func (j *journal) use(feed erisk.Feed) error {
	j.Version, j.Feed = entryVersion, feed
	if err := store.WriteJSON(j.entryPath(), j.entry); err != nil {
		return err
	}
	above := filepath.Dir(j.dir)
	return errors.Join(store.SyncDir(j.dir), store.SyncDir(above), store.SyncDir(filepath.Dir(above)))
}

// add stores the next round, durably.
func (j *journal) add(body []byte) error {
	path := j.roundPath(j.rounds)
	if err := renameio.WriteFile(path, body, 0o600, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return err
	}
	j.rounds++
	return store.SyncDir(filepath.Dir(path))
}

func (j *journal) round(number int) (erisk.Round, error) {
	path := j.roundPath(number)
	body, err := os.ReadFile(path)
	if err != nil {
		return erisk.Round{}, err
	}
	round, err := j.Feed.Read(body)
	if err != nil || round.Number != number || len(round.Posts) == 0 {
		return round, fmt.Errorf("%s is damaged; restore it from a copy", path)
	}
	return round, nil
}

func (j *journal) openTrace(name string, subjects int) (*trace.Journal, error) {
	scores, err := trace.OpenJournal(filepath.Join(j.dir, name+".trace"), subjects, nil)
	if err != nil {
		return nil, err
	}
	return scores, store.SyncDir(j.dir)
}
